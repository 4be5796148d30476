package bench.producers;

import bench.api.internal.Payloads;
import bench.core.spec.InputTopics;
import bench.core.spec.PayloadSpec;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The engines' messages, to several topics in turn. A probe tells the topic by the {@code seq}, so no engine need report it. */
final class SpreadRecords extends PlainRecords {
    private final Records one;
    private final InputTopics topics;
    private final boolean keyed;

    /** Takes the records of one topic, and the payloads that those are made from. */
    SpreadRecords(Records one, Payloads payloads, InputTopics topics, PayloadSpec spec) {
        super(payloads);
        this.one = one;
        this.topics = topics;
        this.keyed = spec.partitionedByKey();
    }

    @Override
    public ProducerRecord<byte[], byte[]> message(String topic, int partitions, long seq) {
        int count = topics.names().size();
        var record = one.message(topics.names().get((int) (seq % count)), topics.partitionsEach(), seq);
        return keyed
                ? record
                : new ProducerRecord<>(
                        record.topic(),
                        Payloads.partitionOf(seq / count, topics.partitionsEach()),
                        record.key(),
                        record.value());
    }

    @Override
    public ProducerRecord<byte[], byte[]> marker(String topic, int partition) {
        return new ProducerRecord<>(
                topics.nameOf(partition),
                partition % topics.partitionsEach(),
                new byte[] {'m'},
                payloads.marker(topics.topicOf(partition)));
    }

    @Override
    public int partitionOf(ProducerRecord<byte[], byte[]> record) {
        return topics.numberOf(record.topic(), record.partition());
    }

    @Override
    public int topicCount() {
        return topics.names().size();
    }
}
