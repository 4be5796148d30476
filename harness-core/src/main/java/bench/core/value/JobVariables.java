package bench.core.value;

import static java.util.Objects.requireNonNullElse;

import bench.core.Harmless;
import bench.core.Text;
import bench.core.UsageError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The environment variables through which a job learns where to work. */
public final class JobVariables {
    public static final String BOOTSTRAP_SERVERS = "BENCH_BOOTSTRAP_SERVERS";
    public static final String INPUT_TOPIC = "BENCH_INPUT_TOPIC";
    public static final String OUTPUT_TOPIC = "BENCH_OUTPUT_TOPIC";
    public static final String GROUP_ID = "BENCH_GROUP_ID";
    public static final String PARTITIONS = "BENCH_PARTITIONS";
    public static final String INSTANCE = "BENCH_INSTANCE";
    public static final String CLIENT_CONFIG = "BENCH_CLIENT_CONFIG";
    public static final String LIBRDKAFKA_CONFIG = "BENCH_LIBRDKAFKA_CONFIG";
    public static final String SCHEMA_REGISTRY_URL = "BENCH_SCHEMA_REGISTRY_URL";
    public static final String INPUT_TOPICS = "BENCH_INPUT_TOPICS";
    public static final String CLIENT_RACK = "BENCH_CLIENT_RACK";
    public static final String PROBE = "BENCH_PROBE";

    public static final List<String> ALL = List.of(
            BOOTSTRAP_SERVERS,
            INPUT_TOPIC,
            OUTPUT_TOPIC,
            GROUP_ID,
            PARTITIONS,
            INSTANCE,
            CLIENT_CONFIG,
            LIBRDKAFKA_CONFIG,
            SCHEMA_REGISTRY_URL,
            INPUT_TOPICS,
            CLIENT_RACK,
            PROBE);

    private static final Pattern REFERENCE = Pattern.compile("\\$(?:\\{(BENCH_\\w+)}|(BENCH_\\w+))");

    private JobVariables() {}

    /** Those that say what a job reads. */
    public static Map<String, String> ofInputs(List<String> topics, int partitions, String group) {
        return new HashMap<>(Map.of(
                INPUT_TOPIC,
                topics.get(0),
                INPUT_TOPICS,
                String.join(",", topics),
                GROUP_ID,
                group,
                PARTITIONS,
                Integer.toString(partitions)));
    }

    public static void check(Map<String, String> users, List<UsersJob> jobs) {
        String flag = "--job-env";
        users.forEach((key, value) -> {
            int colon = key.indexOf(':');
            String name = key.substring(colon + 1);
            if (colon >= 0 && jobs.stream().noneMatch(job -> job.name().equals(key.substring(0, colon)))) {
                throw UsageError.must(flag, "be for a job that this command runs", key);
            } else if (!name.matches("[A-Za-z_]\\w*") || ALL.contains(name)) {
                throw UsageError.must(
                        flag, "have a name of letters, digits and underscores, which bench does not set itself", name);
            } else if (value.isEmpty() || value.contains("\0")) {
                throw UsageError.must(
                        flag + " " + name,
                        "have a value; put one with a $ in single quotes, or your shell empties it",
                        "none");
            }
            for (Matcher reference = REFERENCE.matcher(value); reference.find(); ) {
                String wanted = nameIn(reference);
                if (!ALL.contains(wanted)) {
                    String got = wanted + Text.didYouMean(wanted, ALL);
                    throw UsageError.must(flag + " " + name, "name a variable that bench sets", got);
                }
            }
        });
    }

    /** Ours, and the user's with ours filled in. Nothing else in a value is expanded. */
    public static Map<String, String> with(Map<String, String> ours, Map<String, String> users) {
        Map<String, String> all = new HashMap<>(ours);
        Function<MatchResult, String> valueOf = match -> Matcher.quoteReplacement(ours.getOrDefault(nameIn(match), ""));
        users.forEach((name, value) -> all.put(name, REFERENCE.matcher(value).replaceAll(valueOf)));
        return all;
    }

    /** The value with {@link Harmless#VARIABLE} for each of ours. */
    public static String marked(String value) {
        return REFERENCE.matcher(value).replaceAll(Harmless.VARIABLE);
    }

    private static String nameIn(MatchResult reference) {
        return requireNonNullElse(reference.group(1), reference.group(2));
    }
}
