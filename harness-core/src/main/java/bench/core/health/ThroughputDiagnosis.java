package bench.core.health;

import bench.core.Text;
import bench.core.ledger.ProgressCurve;
import bench.core.result.Counts;
import bench.core.result.Finding;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The findings about a throughput run. Busy cores are its purpose, and no finding. */
public final class ThroughputDiagnosis {
    private static final double MIN_SECONDS = 1;
    private static final double MAX_SPEED_UP = 0.25;

    private ThroughputDiagnosis() {}

    public static boolean settled(ProgressCurve curve) {
        return curve.halves().get(1).rate()
                <= (1 + MAX_SPEED_UP) * curve.halves().get(0).rate();
    }

    /** Takes the offsets that the group should have committed, and those that it has, if the job was told either way. */
    public static List<Finding> of(
            ProgressCurve curve, Counts counts, long expectedOffsets, @Nullable Long committedOffsets) {
        List<Finding> findings = new ArrayList<>(Diagnosis.delivery(counts));
        if (committedOffsets != null && committedOffsets != expectedOffsets) {
            findings.add(Finding.Kind.FAILED.saying("The group has committed " + Text.count(committedOffsets)
                    + " offsets, and not " + Text.count(expectedOffsets) + ". Look at the engine's log."));
        }
        if (curve.measured().seconds() < MIN_SECONDS) {
            findings.add(Finding.Kind.FEW_SAMPLES.saying(Text.format(
                    "The measurement took %.2f s, which one fetch or pause can sway. Raise --messages.",
                    curve.measured().seconds())));
        } else if (!settled(curve)) {
            findings.add(Finding.Kind.UNSETTLED.saying(
                    "The rate rose from " + Text.count(curve.halves().get(0).rate()) + "/s in the first half to "
                            + Text.count(curve.halves().get(1).rate()) + "/s in the second. Raise --warmup-messages."));
        }
        return findings;
    }
}
