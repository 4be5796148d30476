package bench.runner.kafka;

import bench.core.UsageError;
import bench.core.result.Finding;
import bench.core.spec.ClusterSpec;
import bench.core.spec.TopicSpec;
import bench.runner.kafka.Topics.Topic;
import bench.runner.process.Supervisor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;

/** Creates topics with the settings that the cluster takes, and remembers which, so that they can be removed. */
final class TopicCreator {
    private static final int BATCH_PARTITIONS = 1000;

    /** A controller writes at most 10,000 records for a request, of which a topic and its settings take some. */
    private static final int MAX_PARTITIONS_AT_ONCE = 9000;

    /** Where the disk is ours to keep small. It is set for each topic, since a broker serves many scenarios. */
    final OptionalLong segmentBytes;

    private final ClusterView view;
    private final Supervisor supervisor;
    private final TopicSpec spec;
    private final ClusterSpec.Brokers brokers;
    private final List<String> created = new ArrayList<>();

    TopicCreator(
            ClusterView view,
            Supervisor supervisor,
            TopicSpec spec,
            ClusterSpec.Brokers brokers,
            OptionalLong segmentBytes) {
        this.brokers = brokers;
        this.view = view;
        this.supervisor = supervisor;
        this.spec = spec;
        this.segmentBytes = segmentBytes;
    }

    List<String> created() {
        return List.copyOf(created);
    }

    /** The first shows which settings the cluster takes. The others follow in batches, which a controller limits. */
    List<Topic> createMany(String name) {
        Topic first = create(name + "-1", spec.partitions());
        List<String> rest = IntStream.rangeClosed(2, spec.inputs())
                .mapToObj(number -> name + "-" + number)
                .toList();
        int each = Math.max(1, BATCH_PARTITIONS / spec.partitions());
        for (int from = 0; from < rest.size(); from += each) {
            List<String> batch = rest.subList(from, Math.min(rest.size(), from + each));
            try {
                var unused = request(batch, spec.partitions(), first.appendTimes() ? ownConfig() : spec.properties());
            } catch (ExecutionException e) {
                throw view.cannot("create the topic " + batch.get(0) + " and those after it", e);
            }
        }
        return Stream.concat(
                        Stream.of(first),
                        rest.stream()
                                .map(topic ->
                                        new Topic(topic, first.partitions(), first.replicas(), first.appendTimes())))
                .toList();
    }

    private Map<String, String> ownConfig() {
        Map<String, String> config = new HashMap<>(Map.of(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime"));
        segmentBytes.ifPresent(bytes -> config.put(TopicConfig.SEGMENT_BYTES_CONFIG, Long.toString(bytes)));
        config.putAll(spec.properties());
        return config;
    }

    Topic create(String topic, int partitions) {
        Map<String, String> asked = spec.properties();
        Map<String, String> config = ownConfig();
        if (spec.named().tables().contains(topic)) {
            config.put(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT);
        }
        try {
            try {
                return request(List.of(topic), partitions, config);
            } catch (ExecutionException e) {
                // A managed cluster may allow no topic settings at all.
                if (!(e.getCause() instanceof PolicyViolationException
                                || e.getCause() instanceof InvalidConfigurationException)
                        || e.getCause() instanceof AuthorizationException
                        || config.equals(asked)) {
                    throw e;
                }
                return request(List.of(topic), partitions, asked);
            }
        } catch (ExecutionException e) {
            if (e.getCause() instanceof InvalidReplicationFactorException refusal) {
                throw new UsageError("--replicas was refused by the cluster: " + refusal.getMessage());
            } else if (e.getCause() instanceof InvalidConfigurationException refusal
                    && !(refusal instanceof AuthorizationException)
                    && !asked.isEmpty()) {
                throw new UsageError("--topic-property was refused by the cluster: " + refusal.getMessage());
            }
            throw view.cannot("create the topic " + topic, e);
        }
    }

    /** Returns the last. */
    private Topic request(List<String> topics, int partitions, Map<String, String> config) throws ExecutionException {
        String topic = topics.get(topics.size() - 1);
        int before = created.size();
        // Noted first: an interrupted request may still make the topic.
        created.addAll(topics);
        int atFirst = Math.min(partitions, MAX_PARTITIONS_AT_ONCE);
        try {
            view.answer(view.admin
                    .createTopics(IntStream.range(0, topics.size())
                            .mapToObj(index -> placed(topics.get(index), (before + index) * partitions, atFirst)
                                    .configs(config))
                            .toList())
                    .all());
        } catch (ExecutionException e) {
            // Nobody else has this name, so a topic that exists was made by a first try whose answer was lost.
            if (!(e.getCause() instanceof TopicExistsException)) {
                if (!(e.getCause() instanceof RetriableException) && topics.size() == 1) {
                    created.remove(topic);
                }
                throw e;
            }
        }
        if (atFirst < partitions) {
            view.answer(view.admin
                    .createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions)))
                    .all());
        }
        // The controller has it; the broker that is asked next may not, yet, even after another has answered.
        List<TopicDescription> found = new ArrayList<>();
        if (!supervisor.within(
                view.deadline,
                () -> view.find(topic)
                        .filter(own -> atFirst == partitions || own.partitions().size() == partitions)
                        .map(found::add)
                        .isPresent())) {
            throw supervisor.failure(Finding.Kind.HUNG, "The new topic " + topic + " did not appear", ".");
        }
        return Topic.of(found.get(0), "LogAppendTime".equals(config.get(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG)));
    }

    /** Takes the number of its first partition among those of all the fork's topics. */
    private NewTopic placed(String topic, int first, int partitions) {
        return brokers.zones()
                .map(zones -> new NewTopic(
                        topic,
                        IntStream.range(0, partitions)
                                .boxed()
                                .collect(Collectors.toMap(
                                        partition -> partition,
                                        partition -> zones.replicasOf(
                                                first + partition,
                                                spec.replicas().orElseThrow(),
                                                brokers.count())))))
                .orElseGet(() -> new NewTopic(
                        topic, Optional.of(partitions), spec.replicas().map(Integer::shortValue)));
    }
}
