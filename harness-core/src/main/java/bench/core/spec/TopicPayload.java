package bench.core.spec;

import bench.core.setting.JobSettings;
import bench.core.setting.JobTopicSettings;
import bench.core.setting.PayloadSettings;
import bench.core.setting.Scenario;
import bench.core.setting.TopicSettings;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * What a job is sent in one topic.
 *
 * @param topic nothing where bench names it
 * @param share its weight in the rate; 0 for a table that gets no updates
 * @param schema a file, and for Protobuf perhaps {@code #Message}
 */
public record TopicPayload(
        Optional<String> topic, Optional<Path> file, int share, Optional<String> keyField, Optional<String> schema) {
    static List<TopicPayload> ofInputs(Scenario scenario) {
        List<Optional<String>> named =
                TopicRoles.of(scenario).inputs().stream().map(Optional::of).toList();
        return (named.isEmpty()
                        ? Collections.nCopies(
                                scenario.find(TopicSettings.TOPICS).orElse(1), Optional.<String>empty())
                        : named)
                .stream()
                        .map(topic -> new TopicPayload(
                                topic,
                                topic.map(scenario.get(JobTopicSettings.TOPIC_PAYLOAD)::get)
                                        .or(() -> scenario.find(PayloadSettings.PAYLOAD_FILE)),
                                topic.map(scenario.get(JobTopicSettings.TOPIC_SHARE)::get)
                                        .orElse(1),
                                topic.map(scenario.get(JobTopicSettings.TOPIC_KEY)::get)
                                        .or(() -> scenario.find(JobSettings.KEY_FIELD)),
                                topic.map(scenario.get(JobTopicSettings.TOPIC_SCHEMA)::get)
                                        .or(() -> scenario.find(JobTopicSettings.PAYLOAD_SCHEMA))))
                        .toList();
    }

    static List<TopicPayload> ofTables(Scenario scenario) {
        List<String> updated = scenario.find(TopicSettings.TOPIC).orElse(List.of());
        return scenario.get(JobTopicSettings.PRELOAD).entrySet().stream()
                .map(table -> new TopicPayload(
                        Optional.of(table.getKey()),
                        Optional.of(table.getValue()),
                        updated.contains(table.getKey())
                                ? scenario.get(JobTopicSettings.TOPIC_SHARE).getOrDefault(table.getKey(), 1)
                                : 0,
                        Optional.ofNullable(
                                scenario.get(JobTopicSettings.TOPIC_KEY).get(table.getKey())),
                        Optional.ofNullable(
                                scenario.get(JobTopicSettings.TOPIC_SCHEMA).get(table.getKey()))))
                .toList();
    }
}
