package bench.producers;

import static java.nio.charset.StandardCharsets.US_ASCII;

import bench.core.spec.Scenario;
import bench.core.spec.Settings;
import bench.core.spec.ShapeSettings;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.apache.commons.rng.sampling.distribution.RejectionInversionZipfSampler;

/** Draws the keys of a load, and spells them. Key 0 is the most frequent. */
public final class Keys {
    private final IntSupplier next;
    private final int bytes;

    Keys(Scenario scenario) {
        this.bytes = scenario.get(Settings.KEY_SIZE);
        int keys = scenario.find(ShapeSettings.KEYS).orElse(1);
        // The content is drawn from the seed itself, and must not go in step with the keys.
        SplittableRandom random = new SplittableRandom(scenario.get(Settings.SEED)).split();
        this.next = ShapeSettings.zipfExponent(scenario)
                .map(exponent -> RejectionInversionZipfSampler.of(random::nextLong, keys, exponent))
                .<IntSupplier>map(ranks -> () -> ranks.sample() - 1)
                .orElse(() -> random.nextInt(keys));
    }

    /** Whether no partition is left without a key. */
    public static boolean reachEveryPartition(Scenario scenario) {
        Keys keys = new Keys(scenario);
        int partitions = scenario.get(Settings.PARTITIONS);
        return IntStream.range(0, scenario.get(ShapeSettings.KEYS))
                        .map(key -> Records.partitionOf(keys.spell(key), partitions))
                        .distinct()
                        .limit(partitions)
                        .count()
                == partitions;
    }

    int draw() {
        return next.getAsInt();
    }

    /** Its digits, after as many zeros as fill the size of a key. */
    byte[] spell(long key) {
        byte[] digits = Long.toString(key).getBytes(US_ASCII);
        byte[] spelt = new byte[Math.max(bytes, digits.length)];
        Arrays.fill(spelt, (byte) '0');
        System.arraycopy(digits, 0, spelt, spelt.length - digits.length, digits.length);
        return spelt;
    }
}
