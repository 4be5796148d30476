package bench.kstreams;

import bench.api.Message;
import bench.api.Parser;
import bench.api.Probe;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import org.apache.kafka.streams.processor.api.ContextualFixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.processor.api.RecordMetadata;

/** Parses each record. A processor and not a mapper, because only a processor sees partition and offset. */
final class ReceiveProcessor extends ContextualFixedKeyProcessor<byte[], byte[], byte[]> {
    private static final ObjectReader JSON = new ObjectMapper().readerFor(Message.class);
    private static final Parser PARSER = JSON::readValue;

    private final Probe probe;

    ReceiveProcessor(Probe probe) {
        this.probe = probe;
    }

    @Override
    public void process(FixedKeyRecord<byte[], byte[]> record) {
        RecordMetadata source = context().recordMetadata().orElseThrow();
        probe.receive(PARSER, record.value(), source.partition(), source.offset(), record.timestamp());
    }
}
