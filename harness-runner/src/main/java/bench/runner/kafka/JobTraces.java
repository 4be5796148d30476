package bench.runner.kafka;

import bench.api.Subscription;
import bench.core.spec.TopicSpec;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the cluster shows of a job that keeps to names of its own: its group, and the topics that it asks for. */
public final class JobTraces {
    private final Cluster cluster;
    private final ClusterView view;
    private final TopicSpec spec;
    private final String group;

    JobTraces(Cluster cluster, ClusterView view, TopicSpec spec, String group) {
        this.cluster = cluster;
        this.view = view;
        this.spec = spec;
        this.group = group;
    }

    /** The members of its group, while they agree on who reads what. On a broker of ours, that may be a group of a fixed name. */
    public Set<String> members() {
        List<String> groups = Stream.concat(
                        Stream.of(group),
                        spec.existing() ? Stream.empty() : view.foreignGroup(spec.namePrefix()).stream())
                .toList();
        return groups.stream()
                .flatMap(name -> new GroupDescriber(view, List.of(name), Subscription.CLASSIC).now().stream())
                .filter(GroupDescriber.Assignments::agreed)
                .map(own -> own.partitions().keySet())
                .findFirst()
                .orElse(Set.of());
    }

    /**
     * Those that it has asked for and bench was not told of. It does not wait through the supervisor, since it is asked when the job has died.
     *
     * @param orMade whether those count that the job has made for itself
     */
    public List<String> unknownTopics(boolean orMade) {
        Pattern ours = Pattern.compile(
                "__.*|.*" + Pattern.quote(spec.namePrefix()) + "\\p{XDigit}{8}-.*|.*-(changelog|repartition)");
        List<String> untold = cluster.askedTopics().stream()
                .filter(topic -> !spec.named().all().contains(topic)
                        && !ours.matcher(topic).matches()
                        && topic.matches("[\\w.-]+"))
                .distinct()
                .toList();
        try {
            Set<String> existing = untold.isEmpty() || orMade
                    ? Set.of()
                    : ClusterCleanup.finish(view.admin.listTopics().names());
            return untold.stream()
                    .filter(topic -> !existing.contains(topic))
                    .limit(5)
                    .toList();
        } catch (ExecutionException | TimeoutException e) {
            return List.of();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return List.of();
        }
    }
}
