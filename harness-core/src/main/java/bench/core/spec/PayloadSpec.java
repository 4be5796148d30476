package bench.core.spec;

import bench.api.internal.Payloads;
import bench.core.setting.JobSettings;
import bench.core.setting.LoadSettings;
import bench.core.setting.PayloadSettings;
import bench.core.setting.Scenario;
import bench.core.setting.SubjectSettings;
import bench.core.value.SizeDistribution;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What the messages hold.
 *
 * @param bytes nothing where they come from a file or a topic, and the least where they vary
 * @param sizes how they vary, unless a recording says that
 * @param keys how many there are to draw from; 0 if none is drawn
 * @param partitionedByKey whether each message has a key that chooses its partition
 * @param zipfExponent nothing for keys that are equally likely
 */
public record PayloadSpec(
        Optional<Integer> bytes,
        Optional<SizeDistribution> sizes,
        Optional<Path> file,
        Optional<String> separator,
        int keyBytes,
        int keys,
        boolean partitionedByKey,
        Optional<Double> zipfExponent,
        long seed) {
    private static final String ZIPF = "zipf:";

    static PayloadSpec of(Scenario scenario) {
        Optional<String> distribution = scenario.find(PayloadSettings.KEY_DISTRIBUTION);
        return new PayloadSpec(
                scenario.find(PayloadSettings.MESSAGE_SIZE)
                        .or(() -> scenario.find(PayloadSettings.MESSAGE_SIZES)
                                .map(sizes -> Math.max(
                                        sizes.least(), JobSettings.any(scenario) ? Payloads.MIN_BYTES_WITH_PERSON : 0)))
                        .or(() -> Optional.of(
                                        JobSettings.any(scenario)
                                                        || SubjectSettings.workload(scenario)
                                                                .oracle()
                                                                .isPresent()
                                                ? Payloads.MIN_BYTES_WITH_PERSON
                                                : PayloadSettings.MIN_MESSAGE_BYTES)
                                .filter(any -> scenario.has(LoadSettings.REPLAY)
                                        && !scenario.has(PayloadSettings.PAYLOAD_FILE)
                                        && !scenario.has(JobSettings.PAYLOAD_TOPIC))),
                scenario.find(PayloadSettings.MESSAGE_SIZES),
                scenario.find(PayloadSettings.PAYLOAD_FILE),
                scenario.find(PayloadSettings.PAYLOAD_SEPARATOR),
                scenario.get(PayloadSettings.KEY_SIZE),
                scenario.find(PayloadSettings.KEYS).orElse(0),
                distribution.isPresent(),
                distribution
                        .filter(text -> text.startsWith(ZIPF))
                        .map(text -> Double.valueOf(text.substring(ZIPF.length()))),
                scenario.get(PayloadSettings.SEED));
    }

    /** Takes those of the file, and the mark of a fork's records. */
    public Payloads payloads(List<byte[]> documents, String run) {
        return new Payloads(run, bytes.orElse(0), documents, keyBytes, seed);
    }
}
