package bench.pekko;

import bench.api.Age;
import bench.api.Codec;
import bench.api.Feed;
import bench.api.Job;
import bench.api.Message;
import bench.api.OffsetCommit;
import bench.api.Probe;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.pekko.Done;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.kafka.CommitterSettings;
import org.apache.pekko.kafka.ConsumerMessage.Committable;
import org.apache.pekko.kafka.ConsumerSettings;
import org.apache.pekko.kafka.ProducerMessage;
import org.apache.pekko.kafka.ProducerSettings;
import org.apache.pekko.kafka.Subscription;
import org.apache.pekko.kafka.Subscriptions;
import org.apache.pekko.kafka.javadsl.Committer;
import org.apache.pekko.kafka.javadsl.Consumer;
import org.apache.pekko.kafka.javadsl.Producer;
import org.apache.pekko.kafka.javadsl.Transactional;
import org.apache.pekko.stream.javadsl.Source;
import org.jspecify.annotations.Nullable;

/** The stream of each workload. Each method runs one, and returns its end. */
final class Streams {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Codec CODEC = new Codec(JSON.readerFor(Message.class)::readValue, JSON::writeValueAsBytes);

    private final Job job;
    private final ActorSystem actors;
    private final Probe probe;

    private final ProducerSettings<byte[], byte[]> producer;

    Streams(Job job, ActorSystem actors) {
        this.job = job;
        this.actors = actors;
        this.probe = job.probes().open();
        this.producer = ProducerSettings.create(actors, new ByteArraySerializer(), new ByteArraySerializer())
                .withProperties(job.producerProperties());
    }

    CompletionStage<Done> read(int reader) {
        var consumer = consumer(reader);
        Subscription partitions = partitionsOf(reader);
        // A plain source keeps no place to go on from.
        return switch (job.recovers() ? OffsetCommit.BATCH : job.offsetCommit()) {
            case DEFAULT, NONE -> Consumer.plainSource(consumer, partitions).runForeach(this::receive, actors);
            case EACH -> Consumer.atMostOnceSource(consumer, partitions).runForeach(this::receive, actors);
            case BATCH ->
                Consumer.committableSource(consumer, partitions)
                        .map(message -> {
                            receive(message.record());
                            return message.committableOffset();
                        })
                        .runWith(Committer.sink(CommitterSettings.create(actors)), actors);
        };
    }

    CompletionStage<Done> pipeline(int reader) {
        String topic = job.outputTopic();
        if (job.exactlyOnce()) {
            return Transactional.source(consumer(reader), partitionsOf(reader))
                    .map(message -> ageOf(message.record(), topic, message.partitionOffset()))
                    .runWith(Transactional.sink(producer, job.uniqueName() + "-" + reader), actors);
        }
        return Consumer.committableSource(consumer(reader), partitionsOf(reader))
                .map(message -> ageOf(message.record(), topic, (Committable) message.committableOffset()))
                .runWith(Producer.committableSink(producer, CommitterSettings.create(actors)), actors);
    }

    CompletionStage<Done> produce() {
        Feed feed = job.feed();
        String topic = job.topic();
        return Source.fromIterator(() -> feed)
                .map(item -> ProducerMessage.single(
                        new ProducerRecord<>(topic, item.partition(), item.key(), item.value()), item.partition()))
                .via(Producer.flexiFlow(producer.withParallelism(feed.inFlight())))
                .runForeach(result -> feed.acked(result.passThrough()), actors);
    }

    private ConsumerSettings<byte[], byte[]> consumer(int reader) {
        return ConsumerSettings.create(actors, new ByteArrayDeserializer(), new ByteArrayDeserializer())
                .withProperties(job.consumerProperties(reader))
                .withGroupId(job.groupId())
                .withProperty(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, job.offsetReset());
    }

    private Subscription partitionsOf(int reader) {
        if (job.subscription() != bench.api.Subscription.ASSIGN) {
            return Subscriptions.topics(Set.copyOf(job.topics()));
        }
        return Subscriptions.assignment(Set.copyOf(job.partitionsOf(reader, TopicPartition::new)));
    }

    private @Nullable Message receive(ConsumerRecord<byte[], byte[]> record) {
        return probe.receive(CODEC.parser(), record.value(), record.partition(), record.offset(), record.timestamp());
    }

    private <P> ProducerMessage.Envelope<byte[], byte[], P> ageOf(
            ConsumerRecord<byte[], byte[]> record, String topic, P offset) {
        Message person = receive(record);
        if (person == null) {
            return ProducerMessage.passThrough(offset);
        }
        Age age = Age.of(person);
        return ProducerMessage.single(new ProducerRecord<>(topic, age.key(), CODEC.print(age)), offset);
    }
}
