package bench.spark;

import static java.util.Objects.requireNonNull;

import bench.api.Probe;
import bench.api.ProbeHandle;
import org.apache.spark.sql.ForeachWriter;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Parses each row of value, partition, offset and timestamp. */
final class ReceiveWriter extends ForeachWriter<Row> {
    private static final long serialVersionUID = 1;

    private final ProbeHandle probes;
    private transient @Nullable Probe probe;

    ReceiveWriter(ProbeHandle probes) {
        this.probes = probes;
    }

    @Override
    public boolean open(long partitionId, long epochId) {
        probe = probes.open();
        return true;
    }

    @Override
    public void process(Row row) {
        requireNonNull(probe).receive(Json.PARSER, (byte[]) row.get(0), row.getInt(1), row.getLong(2), row.getLong(3));
    }

    @Override
    public void close(@Nullable Throwable failure) {
        // A failure reaches the driver by itself.
    }
}
