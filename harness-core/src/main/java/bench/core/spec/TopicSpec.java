package bench.core.spec;

import bench.core.setting.LoadSettings;
import bench.core.setting.Scenario;
import bench.core.setting.SubjectSettings;
import bench.core.setting.TopicSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A fork's topics and groups.
 *
 * @param partitions of each topic
 * @param inputs how many topics are sent the load
 * @param replicas nothing for the cluster's default
 *
 * @param existing whether those that are named are there already
 * @param group the {@code group.id} that the user's file names
 * @param transactional whether the job may leave a transaction open
 * @param internalTopics whether the engine may make topics of its own
 * @param openLogs how many partitions are written to at once
 */
public record TopicSpec(
        int partitions,
        int inputs,
        Optional<Integer> replicas,
        Map<String, String> properties,
        String namePrefix,
        TopicRoles named,
        boolean existing,
        Optional<String> group,
        int groups,
        boolean transactional,
        boolean internalTopics,
        long openLogs) {
    static TopicSpec of(Scenario scenario) {
        int partitions = scenario.get(TopicSettings.PARTITIONS);
        TopicRoles named = TopicRoles.of(scenario);
        int inputs = Math.max(
                named.inputs().size(), scenario.find(TopicSettings.TOPICS).orElse(1));
        return new TopicSpec(
                partitions,
                inputs,
                scenario.find(TopicSettings.REPLICAS),
                scenario.get(TopicSettings.TOPIC_PROPERTY),
                scenario.get(TopicSettings.NAME_PREFIX),
                named,
                scenario.get(TopicSettings.EXISTING),
                scenario.find(TopicSettings.GROUP_ID),
                scenario.find(SubjectSettings.GROUPS).orElse(1),
                SubjectSettings.exactlyOnce(scenario),
                SubjectSettings.workload(scenario).stateful().isPresent(),
                Math.max(1L + inputs, named.all().size()) * partitions
                        + scenario.find(LoadSettings.BACKGROUND_PARTITIONS).orElse(0));
    }

    /** Of all the input topics. */
    public int allPartitions() {
        return inputs * partitions;
    }

    /** Those that the user's cluster has already, of the input topics. */
    public List<String> borrowedInputs() {
        return existing ? named.inputs() : List.of();
    }

    /** The first of those. */
    public Optional<String> borrowed() {
        return borrowedInputs().stream().findFirst();
    }

    /** Whether the outputs go to a topic of the user's cluster, to which others may write. */
    public boolean borrowsOutput() {
        return existing && !named.outputs().isEmpty();
    }

    /** Whether they are made under the user's names, so that two forks cannot share a broker. */
    public boolean fixedNames() {
        return !existing && !named.all().isEmpty();
    }
}
