package bench.flink;

import static java.util.Objects.requireNonNull;

import bench.api.Message;
import bench.api.Parser;
import bench.api.Probe;
import bench.api.ProbeHandle;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Parses each record. */
final class Receive extends RichFlatMapFunction<RawRecord, byte[]> {
    private static final long serialVersionUID = 1;
    private static final ObjectReader JSON = new ObjectMapper().readerFor(Message.class);
    private static final Parser PARSER = JSON::readValue;

    private final ProbeHandle probes;
    private transient @Nullable Probe probe;

    Receive(ProbeHandle probes) {
        this.probes = probes;
    }

    @Override
    public void open(OpenContext context) {
        probe = probes.open();
    }

    @Override
    public void flatMap(RawRecord record, Collector<byte[]> out) {
        requireNonNull(probe).receive(PARSER, record.value(), record.partition(), record.offset(), record.timestamp());
    }
}
