package bench.core.stats;

import static java.util.Objects.requireNonNull;

import bench.core.Text;
import bench.core.result.Statistic;
import bench.core.result.VersusResult;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The evidence of paired rounds. Each round gives one sample for a pair of arms, since the slices of one JVM share its
 * luck. The chance that any interval ever misses is 5%, however many arms, metrics and looks there are.
 */
public final class Contest {
    /** Histograms have three digits, and no time is under a microsecond. */
    private static final double RESOLUTION = 0.001;

    private final List<String> arms;
    private final List<Statistic> metrics;
    private final List<Gate> gates;
    private final double alpha;
    private final Map<String, List<Map<Statistic, Double>>> figures = new HashMap<>();
    private final Map<String, String> out = new LinkedHashMap<>();
    private final Set<String> doubtful = new HashSet<>();

    /** The first arm is the baseline, and the first metric ranks. The metrics include those of the gates. */
    public Contest(List<String> arms, List<Statistic> metrics, List<Gate> gates) {
        this.arms = arms;
        this.metrics = metrics;
        this.gates = gates;
        this.alpha = RankTest.ALPHA
                / (arms.size() - 1)
                / (metrics.size()
                        + gates.stream().filter(gate -> !gate.relative()).count());
    }

    /** Takes the figures of every arm that is still in. */
    public void add(Map<String, Map<Statistic, Double>> round) {
        round.forEach((arm, values) ->
                figures.computeIfAbsent(arm, unused -> new ArrayList<>()).add(values));
    }

    /** Takes an arm out for good. The reason reads on from its name. */
    public void disqualify(String arm, String reason) {
        out.putIfAbsent(arm, reason);
    }

    /** The same, for a fault that may have been the machine's. A gate then neither passes nor fails the arm. */
    public void setAside(String arm, String reason) {
        disqualify(arm, reason);
        doubtful.add(arm);
    }

    public Map<String, String> disqualified() {
        return out;
    }

    public List<Double> figures(String arm, Statistic metric) {
        return figures.getOrDefault(arm, List.of()).stream()
                .map(values -> requireNonNull(values.get(metric)))
                .toList();
    }

    private double[] paired(String arm, String other, Statistic metric, DoubleBinaryOperator contrast) {
        List<Double> own = figures(arm, metric);
        List<Double> theirs = figures(other, metric);
        return IntStream.range(0, Math.min(own.size(), theirs.size()))
                .mapToDouble(round -> contrast.applyAsDouble(own.get(round), theirs.get(round)))
                .toArray();
    }

    public VersusResult.Ratio ratio(String arm, String other, Statistic metric) {
        double[] logs = paired(
                arm,
                other,
                metric,
                (own, theirs) -> Math.log(Math.max(RESOLUTION, own) / Math.max(RESOLUTION, theirs)));
        // Beyond a millionfold, an interval says nothing.
        Optional<ConfidenceSequence.Bounds> bounds =
                ConfidenceSequence.of(logs, alpha, RESOLUTION).filter(found -> found.high() - found.low() < 28);
        return new VersusResult.Ratio(
                arm,
                other,
                metric.label(),
                Math.exp(Arrays.stream(logs).average().orElse(0)),
                bounds.map(found -> Math.exp(found.low())).orElse(null),
                bounds.map(found -> Math.exp(found.high())).orElse(null));
    }

    private List<String> ranked() {
        return arms.stream()
                .filter(arm -> !out.containsKey(arm) && figures.containsKey(arm))
                .toList();
    }

    /** Of each arm that is still in, to the baseline. */
    public List<VersusResult.Ratio> ratios() {
        return ranked().stream()
                .filter(arm -> !arm.equals(arms.get(0)) && !out.containsKey(arms.get(0)))
                .flatMap(arm -> metrics.stream().map(metric -> ratio(arm, arms.get(0), metric)))
                .toList();
    }

    public List<List<String>> tiers() {
        Statistic metric = metrics.get(0);
        List<String> ranked = ranked();
        int sign = metric == Statistic.RATE ? -1 : 1;
        return Tiers.of(
                ranked.stream()
                        .sorted(Comparator.comparingDouble(
                                arm -> sign * ratio(arm, ranked.get(0), metric).ratio()))
                        .toList(),
                (better, worse) -> ratio(worse, better, metric).shown());
    }

    public List<VersusResult.Ruling> rulings() {
        return arms.stream()
                .skip(1)
                .flatMap(arm -> gates.stream().map(gate -> rule(gate, arm)))
                .toList();
    }

    private VersusResult.Ruling rule(Gate gate, String arm) {
        String baseline = arms.get(0);
        BiFunction<String, String, VersusResult.Ruling> ruling =
                (outcome, detail) -> new VersusResult.Ruling(arm, gate.text().strip(), outcome, detail);
        if (out.containsKey(baseline)) {
            return ruling.apply(VersusResult.Ruling.UNDECIDED, "the baseline " + out.get(baseline));
        } else if (out.containsKey(arm)) {
            return ruling.apply(
                    doubtful.contains(arm) ? VersusResult.Ruling.UNDECIDED : VersusResult.Ruling.REGRESSION,
                    "it " + out.get(arm));
        }
        VersusResult.Ratio ratio = ratio(arm, baseline, gate.metric());
        Optional<ConfidenceSequence.Bounds> harm = !gate.relative()
                ? ConfidenceSequence.of(
                        paired(arm, baseline, gate.metric(), (own, theirs) -> own - theirs), alpha, RESOLUTION)
                : ratio.low() == null || ratio.high() == null
                        ? Optional.empty()
                        : Optional.of(
                                gate.metric() == Statistic.RATE
                                        ? new ConfidenceSequence.Bounds(1 - ratio.high(), 1 - ratio.low())
                                        : new ConfidenceSequence.Bounds(ratio.low() - 1, ratio.high() - 1));
        return harm.map(bounds -> ruling.apply(
                        bounds.low() > gate.limit()
                                ? VersusResult.Ruling.REGRESSION
                                : bounds.high() <= gate.limit()
                                        ? VersusResult.Ruling.PASSED
                                        : VersusResult.Ruling.UNDECIDED,
                        "it is from "
                                + (gate.relative()
                                        ? Wording.range(
                                                        requireNonNull(ratio.low()),
                                                        requireNonNull(ratio.high()),
                                                        gate.metric())
                                                + " than "
                                        : Text.format("%+.3f to %+.3f ms off ", bounds.low(), bounds.high()))
                                + baseline))
                .orElseGet(() -> ruling.apply(VersusResult.Ruling.UNDECIDED, "the rounds are too few for an interval"));
    }

    /** Why no more rounds are needed. A gate goes on past the precision, until it can rule. */
    public Optional<String> settled(double precision) {
        Set<String> outcomes =
                rulings().stream().map(VersusResult.Ruling::outcome).collect(Collectors.toSet());
        if (outcomes.contains(VersusResult.Ruling.REGRESSION) || outcomes.equals(Set.of(VersusResult.Ruling.PASSED))) {
            return Optional.of("gate");
        } else if (out.containsKey(arms.get(0)) || arms.size() - out.size() < 2) {
            return Optional.of("unranked");
        }
        List<VersusResult.Ratio> ratios = ratios();
        return gates.isEmpty()
                        && !ratios.isEmpty()
                        && ratios.stream()
                                .allMatch(
                                        ratio -> ratio.high() != null && ratio.high() / ratio.ratio() <= 1 + precision)
                ? Optional.of("precision")
                : Optional.empty();
    }

    /** An arm can differ from the baseline and still share its tier, if a third lies between them. */
    private Optional<String> shownAgainstBaseline(Statistic metric) {
        List<String> changes = ratios().stream()
                .filter(ratio -> ratio.metric().equals(metric.label()) && ratio.shown())
                .map(ratio -> ratio.arm() + " is " + Wording.change(ratio.ratio(), metric))
                .toList();
        return changes.isEmpty()
                ? Optional.empty()
                : Optional.of(Wording.names(changes) + " than " + arms.get(0) + " in " + metric.label());
    }

    /** One sentence, for a ticket. Takes the arms that have a finding. */
    public String conclusion(String span, int rounds, List<String> suspect) {
        Statistic metric = metrics.get(0);
        List<String> ranked = ranked();
        List<String> clauses = new ArrayList<>();
        if (ranked.size() > 1) {
            VersusResult.Ratio pair = ratio(ranked.get(1), ranked.get(0), metric);
            String range =
                    pair.low() == null || pair.high() == null ? "" : Wording.range(pair.low(), pair.high(), metric);
            clauses.add(
                    range.isEmpty()
                            ? "the rounds are too few to tell " + Wording.names(ranked) + " apart"
                            : ranked.size() > 2
                                    ? Wording.ranking(
                                            tiers(),
                                            metric,
                                            (arm, other) ->
                                                    ratio(arm, other, metric).ratio())
                                    : pair.shown()
                                            ? pair.arm() + " is " + Wording.change(pair.ratio(), metric) + " than "
                                                    + pair.baseline() + " (" + range + ")"
                                            : "no difference is shown between " + Wording.names(ranked) + " ("
                                                    + pair.arm() + " is from " + range + ")");
        }
        if (ranked.size() > 2 && tiers().size() == 1) {
            metrics.stream()
                    .flatMap(each -> shownAgainstBaseline(each).stream())
                    .findFirst()
                    .ifPresent(clauses::add);
        }
        List<String> doubted = ranked.stream().filter(suspect::contains).toList();
        if (ranked.size() > 1 && !doubted.isEmpty()) {
            clauses.add("the figures of " + Wording.names(doubted) + " are suspect");
        }
        out.forEach((arm, reason) -> clauses.add(arm + " " + reason + ", and is not ranked"));
        return clauses.isEmpty()
                ? "No round was finished, so nothing is known."
                : Wording.opening(span, metric) + ", over " + rounds + " paired round" + (rounds == 1 ? "" : "s") + ", "
                        + String.join("; ", clauses) + ".";
    }
}
