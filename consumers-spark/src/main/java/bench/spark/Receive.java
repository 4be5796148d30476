package bench.spark;

import bench.api.Age;
import bench.api.Message;
import bench.api.Probe;
import bench.api.ProbeHandle;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.ForeachWriter;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Parses each row of value, partition, offset and timestamp: as a sink, or as the map to an age's key and value. */
final class Receive extends ForeachWriter<Row> implements MapFunction<Row, Tuple2<byte[], byte[]>> {
    private static final long serialVersionUID = 1;

    private final ProbeHandle probes;
    private transient @Nullable Probe probe;

    Receive(ProbeHandle probes) {
        this.probes = probes;
    }

    @Override
    public boolean open(long partitionId, long epochId) {
        return true;
    }

    @Override
    public void process(Row row) {
        receive(row);
    }

    @Override
    public void close(@Nullable Throwable failure) {
        // A failure reaches the driver by itself.
    }

    /** Someone else's record gives an empty value. */
    @Override
    public Tuple2<byte[], byte[]> call(Row row) {
        Message person = receive(row);
        Age age = person == null ? null : Age.of(person);
        return age == null ? new Tuple2<>(new byte[0], new byte[0]) : new Tuple2<>(age.key(), Json.CODEC.print(age));
    }

    @Nullable
    Message receive(Row row) {
        if (probe == null) {
            probe = probes.open();
            // In continuous mode it warns once for each record, and a remote executor does not have our log settings.
            Configurator.setLevel(
                    "org.apache.spark.sql.kafka010.consumer.KafkaDataConsumer", org.apache.logging.log4j.Level.ERROR);
        }
        return probe.receive(Json.CODEC.parser(), (byte[]) row.get(0), row.getInt(1), row.getLong(2), row.getLong(3));
    }
}
