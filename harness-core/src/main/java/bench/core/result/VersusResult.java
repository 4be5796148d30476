package bench.core.result;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of {@code bench versus}. docs/versus.md describes the JSON form.
 *
 * @param stopped why no more rounds were run
 * @param tiers from the fastest down, by the first of the metrics
 * @param gates each limit of {@code --fail-if-worse}, for each arm but the baseline
 */
public record VersusResult(
        int formatVersion,
        String kind,
        String conclusion,
        String span,
        List<String> metrics,
        int rounds,
        double seconds,
        String stopped,
        List<Ratio> ratios,
        List<List<String>> tiers,
        List<Arm> arms,
        List<Ruling> gates,
        List<String> notes) {
    public static final String KIND = "versus";
    public static final String FILE = "versus.json";

    /** The trimmed geometric mean over rounds of an arm's figure over the baseline's. It has no interval until there are rounds enough. */
    public record Ratio(
            String arm,
            String baseline,
            String metric,
            double ratio,
            @Nullable Double low,
            @Nullable Double high) {
        public boolean shown() {
            return low != null && high != null && (low > 1 || high < 1);
        }

        /** Whether its interval is absent, or reaches so far to both sides that it is not worth printing. */
        public boolean vague() {
            return low == null || high == null || (high / low > 4 && Math.min(high, 1 / low) > 1.5);
        }
    }

    /**
     * One arm.
     *
     * @param figures by metric, one for each round
     * @param results the ids of its forks
     * @param slice milliseconds, in its last round
     * @param idleCores what its engine used while it had nothing to read
     * @param cpuMicros what its engine used while the arms were measured, for each of its messages
     * @param runsAlone why it is not measured beside the others
     * @param differingFields those in which its outputs are not the baseline's; null where none were compared
     * @param unranked why it has no place in the tiers
     */
    public record Arm(
            String name,
            Map<String, List<Double>> figures,
            List<String> results,
            double slice,
            @Nullable Double idleCores,
            @Nullable Double cpuMicros,
            @Nullable String runsAlone,
            @Nullable List<String> differingFields,
            String verdict,
            @Nullable String unranked) {}

    public record Ruling(String arm, String limit, String outcome, String detail) {
        /** How the JSON spells a failure. */
        private static final String REGRESSION = "regression";

        public static Ruling of(String arm, String limit, Decision decision, String detail) {
            return new Ruling(arm, limit, decision == Decision.FAILED ? REGRESSION : decision.label(), detail);
        }

        public Decision decision() {
            return outcome.equals(REGRESSION)
                    ? Decision.FAILED
                    : outcome.equals(Decision.PASSED.label()) ? Decision.PASSED : Decision.UNDECIDED;
        }

        public String describe() {
            return "Gate " + limit + " on " + arm + ": " + decision().label() + ", as " + detail;
        }
    }

    public VersusResult noting(List<String> more) {
        return new VersusResult(
                formatVersion,
                kind,
                conclusion,
                span,
                metrics,
                rounds,
                seconds,
                stopped,
                ratios,
                tiers,
                arms,
                gates,
                Stream.concat(notes.stream(), more.stream()).toList());
    }

    public List<Statistic> statistics() {
        return metrics.stream()
                .map(metric -> Statistic.named(metric).orElseThrow())
                .toList();
    }

    public Decision decision() {
        return Decision.ofAll(gates.stream().map(Ruling::decision));
    }
}
