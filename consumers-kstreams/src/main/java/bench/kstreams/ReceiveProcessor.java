package bench.kstreams;

import bench.api.Age;
import bench.api.Codec;
import bench.api.Message;
import bench.api.Probe;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;

/** Parses each record, and in a pipeline passes its age on. A processor and not a mapper, because only that sees partition and offset. */
final class ReceiveProcessor extends ContextualProcessor<byte[], byte[], byte[], byte[]> {
    private static final ObjectMapper JSON = new ObjectMapper();
    static final Codec CODEC = new Codec(JSON.readerFor(Message.class)::readValue, JSON::writeValueAsBytes);

    private final Probe probe;
    private final boolean pipeline;

    ReceiveProcessor(Probe probe, boolean pipeline) {
        this.probe = probe;
        this.pipeline = pipeline;
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        RecordMetadata source = context().recordMetadata().orElseThrow();
        Message person =
                probe.receive(CODEC.parser(), record.value(), source.partition(), source.offset(), record.timestamp());
        if (pipeline && person != null) {
            Age age = Age.of(person);
            context().forward(new Record<>(age.key(), CODEC.print(age), record.timestamp()));
        }
    }
}
