package bench.runner.kafka;

import bench.api.internal.Causes;
import bench.core.Clock;
import bench.core.result.Finding;
import bench.producers.Records;
import bench.producers.Sender;
import bench.producers.Sends;
import bench.producers.Source;
import bench.runner.process.Advice;
import bench.runner.process.RunFailure;
import bench.runner.process.Supervisor;
import java.time.Duration;
import java.util.HashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Turns a sender's troubles into a fork's failures. */
public final class Senders {
    private Senders() {}

    /** Returns once the broker has them all. */
    static void sendAll(
            Cluster cluster, Stream<ProducerRecord<byte[], byte[]>> records, Supervisor supervisor, Duration limit) {
        AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
        var producer = new KafkaProducer<>(
                new HashMap<String, Object>(cluster.clientProperties()),
                new ByteArraySerializer(),
                new ByteArraySerializer());
        try {
            supervisor.call(
                    () -> {
                        records.forEach(record -> {
                            var unused = producer.send(record, (written, cause) -> failure.compareAndSet(null, cause));
                        });
                        producer.flush();
                        Exception cause = failure.get();
                        if (cause != null) {
                            throw cause;
                        }
                        return true;
                    },
                    limit,
                    "The broker");
        } catch (ExecutionException e) {
            throw RunFailure.of("Cannot write the records of --preload: " + Advice.explain(e), e);
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    public static Sender open(Sender.Target target, Records records, Sends sends) {
        return open(target, records, sends, Clock.SYSTEM);
    }

    public static Sender open(Sender.Target target, Records records, Sends sends, Clock clock) {
        try {
            return new Sender(target, records, sends, clock);
        } catch (KafkaException e) {
            throw RunFailure.of("The producer could not start: " + Causes.describe(e), e);
        }
    }

    public static void check(Source sender, Supervisor supervisor, String what) {
        sender.failure().ifPresent(cause -> {
            throw supervisor.failure(Finding.Kind.SEND_FAILED, what, ": " + Advice.explain(cause));
        });
    }
}
