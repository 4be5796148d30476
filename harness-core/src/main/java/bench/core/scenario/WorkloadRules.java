package bench.core.scenario;

import bench.api.Workload;
import bench.api.internal.Payloads;
import bench.core.UsageError;
import java.util.List;

/** The checks and defaults of {@code throughput}, {@code observe} and the pipeline workload. */
public final class WorkloadRules {
    private WorkloadRules() {}

    /** The workload as engines' descriptors name it. */
    public static Workload of(Scenario scenario) {
        if (scenario.offers(WorkloadSettings.SIDE)) {
            return scenario.get(WorkloadSettings.SIDE).equals("produce") ? Workload.PRODUCE : Workload.READ;
        }
        return scenario.get(Settings.WORKLOAD).equals("pipeline") ? Workload.PIPELINE : Workload.READ;
    }

    public static boolean producesOnly(Scenario scenario) {
        return of(scenario) == Workload.PRODUCE;
    }

    static Scenario pipeline(Scenario scenario) {
        if (of(scenario) != Workload.PIPELINE) {
            onlyWith(scenario, "--workload pipeline", Settings.DELIVERY);
            return scenario;
        } else if (scenario.has(Settings.PAYLOAD_FILE)) {
            throw UsageError.must(
                    "--payload-file",
                    "not be given with --workload pipeline, which needs persons",
                    scenario.get(Settings.PAYLOAD_FILE));
        } else if (scenario.get(Settings.MESSAGE_SIZE) < Payloads.MIN_BYTES_WITH_PERSON) {
            throw UsageError.must(
                    "--message-size",
                    "be at least " + Payloads.MIN_BYTES_WITH_PERSON + " to hold a person",
                    scenario.get(Settings.MESSAGE_SIZE));
        }
        return scenario.withDefault(Settings.DELIVERY, "at-least-once");
    }

    static Scenario throughput(Scenario given) {
        Scenario scenario = of(given) == Workload.PRODUCE ? producing(given) : consuming(given);
        boolean slow = scenario.find(WorkloadSettings.OFFSET_COMMIT).orElse("").equals("each")
                || scenario.find(WorkloadSettings.IN_FLIGHT).orElse(0) == 1;
        scenario = scenario.withDefault(Settings.MESSAGES, slow ? 20_000 : 5_000_000);
        if (scenario.get(Settings.MESSAGES) < 2L * scenario.get(Settings.PARTITIONS)) {
            throw UsageError.must(
                    "--messages",
                    "be at least twice --partitions (" + scenario.get(Settings.PARTITIONS) + ")",
                    scenario.get(Settings.MESSAGES));
        }
        return scenario.withDefault(WorkloadSettings.WARMUP_MESSAGES, scenario.get(Settings.MESSAGES));
    }

    private static Scenario consuming(Scenario scenario) {
        onlyWith(scenario, "--side produce", Settings.RATE, WorkloadSettings.IN_FLIGHT);
        return scenario.withDefault(WorkloadSettings.PARSE, "json");
    }

    private static Scenario producing(Scenario given) {
        onlyWith(
                given,
                "--side consume",
                WorkloadSettings.OFFSET_COMMIT,
                WorkloadSettings.PARSE,
                Settings.CONSUMER_PROPERTY,
                Settings.PARALLELISM);
        Scenario scenario = given.withDefault(Settings.RATE, "max");
        Rate rate = scenario.get(Settings.RATE);
        if (rate.scheduled()) {
            throw UsageError.must("--rate", "be sync or max for throughput", rate);
        } else if (rate.equals(Rate.SYNC)
                && scenario.find(WorkloadSettings.IN_FLIGHT).orElse(1) != 1) {
            throw UsageError.must("--in-flight", "be 1 with --rate sync", scenario.get(WorkloadSettings.IN_FLIGHT));
        } else if (!scenario.get(Settings.PROCESSING_TIME).isZero()) {
            throw UsageError.must(
                    "--processing-time",
                    "go with --side consume",
                    scenario.texts(Settings.PROCESSING_TIME).get(0));
        }
        return scenario.withDefault(
                WorkloadSettings.IN_FLIGHT, rate.equals(Rate.SYNC) ? 1 : WorkloadSettings.DEFAULT_IN_FLIGHT);
    }

    /** Checks the settings of {@code observe}. */
    public static Scenario observing(Scenario scenario) {
        for (Setting<?> required :
                List.of(Settings.BOOTSTRAP_SERVER, WorkloadSettings.INPUT_TOPIC, WorkloadSettings.OUTPUT_TOPIC)) {
            if (!scenario.has(required)) {
                throw UsageError.must(required.flag(), "be given", "none");
            }
        }
        if (scenario.get(WorkloadSettings.INPUT_TOPIC).equals(scenario.get(WorkloadSettings.OUTPUT_TOPIC))) {
            throw UsageError.must(
                    "--output-topic", "differ from --input-topic", scenario.get(WorkloadSettings.OUTPUT_TOPIC));
        }
        Objective.of(scenario).forEach(objective -> objective.check(scenario));
        return scenario;
    }

    private static void onlyWith(Scenario scenario, String condition, Setting<?>... settings) {
        for (Setting<?> setting : settings) {
            if (scenario.has(setting)) {
                throw UsageError.must(setting.flag(), "go with " + condition, "it without");
            }
        }
    }
}
