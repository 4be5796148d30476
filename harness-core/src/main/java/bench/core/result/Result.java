package bench.core.result;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One fork. docs/result.schema.json describes the JSON form, in which the fields of the parts stand side by side. */
public sealed interface Result permits LatencyResult, CapacityResult, ThroughputResult, ObservedResult {
    int FORMAT_VERSION = 1;
    String LATENCY = "latency";
    String THROUGHPUT = "throughput";
    String CAPACITY = "capacity";

    /** An objective of {@code --expect}, and how the fork did. */
    record Judged(String objective, boolean met, @Nullable Double value, String detail) {}

    Origin origin();

    Verdict verdict();

    List<Judged> objectives();

    Totals totals();

    default String kind() {
        return LATENCY;
    }

    default Latencies latencies() {
        return Latencies.NONE;
    }

    default Details details() {
        return Details.NONE;
    }

    default Counts counts() {
        return totals().counts();
    }

    default double achievedRate() {
        return totals().rate().achieved();
    }

    default Map<String, SpanStats> spans() {
        return latencies().spans();
    }

    /** Such as {@code flink-2}. */
    default String name() {
        return origin().framework() + "-" + origin().fork();
    }

    /** Such as {@code flink-2 partitions=6}. */
    default String title() {
        return (name() + " " + new Point(origin().point()).label()).strip();
    }

    default <R extends Result> Optional<R> as(Class<R> kind) {
        return Optional.of(this).filter(kind::isInstance).map(kind::cast);
    }
}
