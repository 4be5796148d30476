package bench.core.explain;

import bench.core.result.Explanation;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The time that a rule accounts for in a window, and what it advises. The methods that return it are for the rule. */
final class Claim {
    final CauseKind kind;
    final Library library;

    /** For each trace. */
    final long[] micros;

    private final String evidence;
    private String advice;
    private Optional<String> spelling;
    private Optional<String> vary;
    private String price;
    private long value;
    private double remainingMicros;

    /** Takes the library whose setting it is. */
    Claim(CauseKind kind, Library library, String evidence, long[]... parts) {
        this.kind = kind;
        this.library = library;
        this.evidence = evidence;
        this.advice = library.advice().getOrDefault(kind.code(), kind.advice);
        this.spelling = Optional.ofNullable(library.settings().get(kind.code()));
        this.vary = Optional.ofNullable(library.vary().get(kind.code()));
        this.price = kind.price;
        this.micros = new long[parts[0].length];
        Arrays.setAll(
                micros, index -> Stream.of(parts).mapToLong(part -> part[index]).sum());
    }

    /** Takes the value to set, and how much of the mean cost that leaves. */
    Claim setting(long newValue, double leavesMicros) {
        value = newValue;
        remainingMicros = leavesMicros;
        return this;
    }

    /** In place of a value for the library's setting. Takes the option of bench that applies it. */
    Claim advising(String instead, String option) {
        advice = instead;
        spelling = Optional.empty();
        vary = Optional.of(option);
        return this;
    }

    Claim costing(String inReturn) {
        price = inReturn;
        return this;
    }

    double meanMicros() {
        return LongStream.of(micros).average().orElse(0);
    }

    /** Takes its costs and the mean wait over the whole measurement, in milliseconds, and whether bench can apply settings. */
    Explanation.Cause cause(double cost, double tailCost, double mean, boolean applies) {
        Optional<String> spelt = spelling.map(this::filled);
        String remedy = filled(advice).replace(" 0 or less", " 0")
                + spelt.filter(any -> library.known())
                        .map(own -> " (" + library.client().describe() + ": " + own + ")")
                        .orElse("")
                + ".";
        double gain = Math.max(0, cost - remainingMicros / 1000);
        return new Explanation.Cause(
                kind.code(),
                cost,
                tailCost,
                spelt.map(Library::nameIn).orElse(null),
                kind.what,
                evidence,
                remedy,
                Math.round((mean - gain) * 1000) / 1000.0,
                price,
                vary.filter(any -> applies).map(this::filled).orElse(null));
    }

    private String filled(String template) {
        return template.replace("{}", Long.toString(value));
    }

    /** For evidence. */
    static String millis(double micros) {
        return Explanation.rounded(micros / 1000) + " ms";
    }
}
