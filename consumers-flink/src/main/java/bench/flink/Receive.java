package bench.flink;

import static java.util.Objects.requireNonNull;

import bench.api.Age;
import bench.api.Codec;
import bench.api.Message;
import bench.api.Probe;
import bench.api.ProbeHandle;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Parses each record, and in a pipeline passes its age on. */
final class Receive extends RichFlatMapFunction<RawRecord, Age> {
    private static final long serialVersionUID = 1;
    private static final ObjectMapper JSON = new ObjectMapper();
    static final Codec CODEC = new Codec(JSON.readerFor(Message.class)::readValue, JSON::writeValueAsBytes);

    private final ProbeHandle probes;
    private final boolean pipeline;
    private transient @Nullable Probe probe;

    Receive(ProbeHandle probes, boolean pipeline) {
        this.pipeline = pipeline;
        this.probes = probes;
    }

    @Override
    public void open(OpenContext context) {
        probe = probes.open();
        EndWithBench.arrange(probes, getRuntimeContext());
    }

    @Override
    public void flatMap(RawRecord record, Collector<Age> out) {
        Message person = requireNonNull(probe)
                .receive(CODEC.parser(), record.value(), record.partition(), record.offset(), record.timestamp());
        if (pipeline && person != null) {
            out.collect(Age.of(person));
        }
    }
}
