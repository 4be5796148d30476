package bench.producers;

import static java.nio.charset.StandardCharsets.US_ASCII;

import bench.api.internal.Payloads;
import bench.core.spec.Scenario;
import bench.core.spec.Settings;
import bench.core.spec.ShapeSettings;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import org.apache.commons.rng.sampling.distribution.RejectionInversionZipfSampler;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The engines' messages, each with a key that is drawn at random and chooses its partition. Key 0 is the most frequent. */
final class KeyedRecords implements Records {
    private final Payloads payloads;
    private final Records plain;
    private final IntSupplier nextKey;
    private final int keyBytes;

    KeyedRecords(Payloads payloads, Scenario scenario) {
        this.payloads = payloads;
        this.plain = Records.of(payloads);
        this.keyBytes = scenario.get(Settings.KEY_SIZE);
        int keys = scenario.get(ShapeSettings.KEYS);
        // The content is drawn from the seed itself, and must not go in step with the keys.
        SplittableRandom random = new SplittableRandom(scenario.get(Settings.SEED)).split();
        this.nextKey = ShapeSettings.zipfExponent(scenario)
                .map(exponent -> RejectionInversionZipfSampler.of(random::nextLong, keys, exponent))
                .<IntSupplier>map(ranks -> () -> ranks.sample() - 1)
                .orElse(() -> random.nextInt(keys));
    }

    @Override
    public ProducerRecord<byte[], byte[]> message(String topic, int partitions, long seq) {
        byte[] digits = Integer.toString(nextKey.getAsInt()).getBytes(US_ASCII);
        byte[] key = new byte[Math.max(keyBytes, digits.length)];
        Arrays.fill(key, (byte) '0');
        System.arraycopy(digits, 0, key, key.length - digits.length, digits.length);
        return new ProducerRecord<>(topic, Records.partitionOf(key, partitions), key, payloads.value(seq));
    }

    @Override
    public ProducerRecord<byte[], byte[]> marker(String topic, int partition) {
        return plain.marker(topic, partition);
    }

    @Override
    public void stamp(byte[] value, long sentMicros) {
        plain.stamp(value, sentMicros);
    }
}
