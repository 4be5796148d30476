package bench.core.spec;

import bench.core.setting.JobSettings;
import bench.core.setting.JobTopicSettings;
import bench.core.setting.Scenario;
import bench.core.value.UsersJob;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The user's own command, what it is sent, and how its outputs are matched.
 *
 * @param schemas of the topics that it writes, by their names
 * @param payloadTopic where its inputs come from, if from a topic
 * @param timedByCommits whether it writes nothing to Kafka but the commits of its offsets
 */
public record JobSpec(
        UsersJob job,
        Map<String, String> variables,
        String inputKey,
        String outputKey,
        List<TopicPayload> inputs,
        List<TopicPayload> tables,
        Map<String, String> schemas,
        Optional<String> payloadTopic,
        Optional<URI> registry,
        Optional<Integer> registryPort,
        boolean timedByCommits) {

    static JobSpec of(Scenario scenario) {
        Map<String, String> schemas = new TreeMap<>(scenario.get(JobTopicSettings.TOPIC_SCHEMA));
        TopicRoles roles = TopicRoles.of(scenario);
        schemas.keySet()
                .removeIf(topic ->
                        roles.inputs().contains(topic) || roles.tables().contains(topic));
        return new JobSpec(
                JobSettings.jobs(scenario).get(0),
                scenario.get(JobSettings.JOB_ENV),
                scenario.find(JobSettings.INPUT_KEY).orElse("key"),
                scenario.find(JobSettings.OUTPUT_KEY).orElse("key"),
                TopicPayload.ofInputs(scenario),
                TopicPayload.ofTables(scenario),
                schemas,
                scenario.find(JobSettings.PAYLOAD_TOPIC),
                scenario.find(JobTopicSettings.SCHEMA_REGISTRY),
                scenario.find(JobTopicSettings.SCHEMA_REGISTRY_PORT),
                JobSettings.timedByCommits(scenario));
    }

    /** Its command, variables and registry may hold secrets. */
    @Override
    public String toString() {
        return job.name();
    }
}
