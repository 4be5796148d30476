package bench.runner.plan;

import bench.core.Text;
import bench.core.UsageError;
import bench.core.setting.JobTopicSettings;
import bench.core.setting.Scenario;
import bench.core.setting.Setting;
import bench.core.setting.TopicSettings;
import bench.core.spec.TopicRoles;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Checks that each topic has one role, and that each option for a topic is for one that there is. */
final class TopicNames {
    private static final int MAX_PARTITIONS = 10_000;

    private static final int MAX_TOPICS_OF_A_JOB = 500;

    private TopicNames() {}

    static void check(Combination asked) {
        TopicRoles named = asked.spec().topics().named();
        for (String topic : named.all()) {
            if (Collections.frequency(named.all(), topic) > 1) {
                throw named.inputs().contains(topic) && named.outputs().contains(topic)
                        ? UsageError.must("--output-topic", "differ from --topic", topic)
                        : UsageError.must(
                                "A topic",
                                "be named once among --topic, --output-topic, --dead-letter-topic and --via",
                                topic + " twice");
            }
        }
        long partitions =
                (long) asked.spec().topics().inputs() * asked.spec().topics().partitions();
        if (partitions > MAX_PARTITIONS) {
            throw UsageError.must(
                    "--partitions times the number of topics",
                    "be at most " + Text.count(MAX_PARTITIONS),
                    Text.count(partitions));
        }
        if (asked.spec().job().isPresent() && asked.spec().topics().inputs() > MAX_TOPICS_OF_A_JOB) {
            throw UsageError.must(
                    "--topics",
                    "be at most " + MAX_TOPICS_OF_A_JOB + " for a --job, which is given their names in a variable",
                    asked.spec().topics().inputs());
        }
        Scenario scenario = asked.scenario();
        among(scenario, JobTopicSettings.TOPIC_PAYLOAD, named.inputs(), "a --topic that is not preloaded");
        among(
                scenario,
                JobTopicSettings.TOPIC_SHARE,
                scenario.find(TopicSettings.TOPIC).orElse(List.of()),
                "a --topic");
        among(
                scenario,
                JobTopicSettings.TOPIC_KEY,
                Stream.concat(named.inputs().stream(), named.tables().stream()).toList(),
                "a --topic or a --preload");
        among(scenario, JobTopicSettings.TOPIC_SCHEMA, named.all(), "a topic that another option names");
        asked.spec().job().stream()
                .filter(job -> job.payloadTopic().isEmpty())
                .flatMap(job -> job.inputs().stream())
                .filter(input -> input.schema().isPresent() && input.file().isEmpty())
                .forEach(input -> {
                    throw UsageError.must(
                            "The schema " + input.schema().orElseThrow(),
                            "go with --payload-file or --topic-payload, whose JSON it encodes",
                            "neither");
                });
    }

    private static void among(
            Scenario scenario, Setting<? extends Map<String, ?>> setting, List<String> topics, String which) {
        for (String topic : scenario.get(setting).keySet()) {
            if (!topics.contains(topic)) {
                throw UsageError.must(setting.flag(), "be for " + which, topic + Text.didYouMean(topic, topics));
            }
        }
    }
}
