package bench.runner.worker;

import bench.api.internal.WallClock;
import bench.core.Clock;
import bench.core.ledger.Bounds;
import bench.core.ledger.ClockBounds;
import bench.core.result.Finding;
import bench.producers.Records;
import bench.runner.process.Advice;
import bench.runner.process.RunFailure;
import bench.runner.process.Stopwatch;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Reads the clock of one broker, the leader of partition 0, from the timestamps that it gives to markers. */
final class BrokerClock {
    /** A timestamp is in whole milliseconds, so only those markers tell much that fall close to a tick. */
    private static final int MARKERS = 400;

    private static final Duration LONGEST = Duration.ofSeconds(2);

    private BrokerClock() {}

    /** How far it is ahead of this machine's. */
    static Bounds measure(WorkerContext context) {
        Map<String, Object> config = new HashMap<>(context.connection());
        config.putAll(Map.of(ProducerConfig.ACKS_CONFIG, "1", ProducerConfig.LINGER_MS_CONFIG, 0));
        String topic = context.ready().clockTopic().orElseThrow();
        var marker = context.ready().outputs() == null
                ? WorkerContext.marker(
                        Records.of(context.payloads(context.ready().run())), topic)
                : Sightings.none(topic);
        try {
            return context.supervisor()
                    .call(() -> measure(config, marker), context.spec().timing().startTimeout(), "The cluster");
        } catch (ExecutionException e) {
            String message = "Cannot write to the topic " + marker.topic() + ": " + Advice.explain(e);
            throw new RunFailure(Finding.Kind.SEND_FAILED, message, e);
        }
    }

    private static Bounds measure(Map<String, Object> config, ProducerRecord<byte[], byte[]> marker)
            throws ExecutionException, InterruptedException {
        ClockBounds clock = new ClockBounds();
        var producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
        try {
            producer.send(marker).get();
            Stopwatch elapsed = new Stopwatch(Clock.SYSTEM);
            for (int count = 0; count < MARKERS && (count == 0 || !elapsed.passed(LONGEST)); count++) {
                long sentMicros = WallClock.micros();
                long appendMillis = producer.send(marker).get().timestamp();
                clock.observe(sentMicros, appendMillis, WallClock.micros());
            }
        } finally {
            producer.close(Duration.ZERO);
        }
        return clock.bounds().orElseThrow();
    }
}
