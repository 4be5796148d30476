package bench.core.result;

import static java.util.stream.Collectors.joining;

import bench.core.Text;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where the time of an input went, and why. Times are in milliseconds.
 *
 * @param span what the parts add up to
 * @param tail the mean of the slowest 1% of the inputs
 * @param floor the share of the mean that no setting of the job can change
 * @param causes by falling cost
 * @param hop in a chain, the topic from which the slowest hop reads. All the figures are then of that hop
 * @param hops in a chain, the mean of each hop, by the topic that it reads
 */
@Detail.Saved(as = "explanation")
public record Explanation(
        String span,
        double mean,
        double tail,
        double floor,
        List<Client> clients,
        List<Part> parts,
        List<Cause> causes,
        List<String> notes,
        @Nullable String hop,
        @Nullable Map<String, Double> hops)
        implements Detail {
    /** A broker that keeps up takes far less. */
    private static final double USUAL_FLOOR_MILLIS = 50;

    public record Client(String library, @Nullable String version) {
        public String describe() {
            return version == null ? library : library + " " + version;
        }
    }

    /** Its name is the label of a {@link TracePart}, or several joined by a plus where they cannot be told apart. */
    public record Part(String part, double mean, double tail) {
        public String meaning() {
            return Stream.of(part.split("\\+", -1)).map(TracePart::meaningOf).collect(joining(", or "));
        }
    }

    /**
     * One reason for the wait.
     *
     * @param cost its share of the mean
     * @param tailCost its share of the tail
     * @param setting as the job's library spells it
     * @param expected the mean once the remedy is applied
     * @param price what the remedy costs in return
     * @param vary the option of bench that applies the remedy, as {@code NAME=VALUE}
     */
    public record Cause(
            String code,
            double cost,
            double tailCost,
            @Nullable String setting,
            String what,
            String evidence,
            String remedy,
            double expected,
            String price,
            @Nullable String vary) {
        public String advice() {
            return remedy + " Expect about " + rounded(expected) + " ms, and " + price + ".";
        }
    }

    public Explanation ofHop(String topic, Map<String, Double> means, List<String> moreNotes) {
        List<String> all = Stream.concat(notes.stream(), moreNotes.stream()).toList();
        return new Explanation(span, mean, tail, floor, clients, parts, causes, all, topic, means);
    }

    /** The first sentences of the answer. */
    public String conclusion() {
        String wait = (hop == null ? "An" : "The slowest hop is the one that reads " + hop + ". There an")
                + " input waits " + rounded(mean) + " ms. ";
        if (causes.isEmpty() && floor > USUAL_FLOOR_MILLIS && mean < 2 * floor) {
            return wait + "There is nothing to mend in the job, but the broker alone takes " + rounded(floor)
                    + " ms, so look at the broker's load.";
        } else if (causes.isEmpty()) {
            return wait + (mean - floor < Math.max(1, floor) ? "There is nothing to mend" : "No one cause stands out")
                    + ", and the broker alone takes " + rounded(floor) + " ms.";
        }
        Cause first = causes.get(0);
        return first.cost() >= mean / 10
                ? wait + rounded(first.cost()) + " ms of that is " + first.what() + "."
                : wait + "The slowest 1% wait " + rounded(tail) + " ms, and " + rounded(first.tailCost())
                        + " ms of that is " + first.what() + ".";
    }

    /** To two digits, or to the millisecond. */
    public static String rounded(double millis) {
        return Text.format(millis >= 9.95 ? "%,.0f" : millis >= 0.995 ? "%.1f" : "%.2f", millis);
    }
}
