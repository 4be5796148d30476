package bench.runner.worker;

import bench.core.ledger.Bounds;
import bench.core.result.Finding;
import bench.core.spec.Timing;
import bench.core.verdict.WorkerClocks;
import bench.runner.kafka.GroupDescriber;
import bench.runner.process.Installation;
import bench.runner.scope.ForkScope;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The workers of one fork: started, assigned and set to one clock, and stopped when the fork closes. */
public final class WorkerPool {
    /** Both, with the removal of the Jobs, fit into the time that Ctrl-C allows. */
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(9);

    private static final Duration TIME_TO_CLEAN_UP = Duration.ofSeconds(18);

    public final Hosts hosts;
    private final List<Worker> admin;
    public final List<Worker> loads;
    public final List<Worker> readers;
    /** The load workers and then the readers, as the ledger numbers them. */
    public final List<Worker> timed;

    public final WorkerMessage.TopicReady ready;
    public final WorkerClocks clocks;
    /** About the pods of the timed workers. */
    public final Set<Finding> findings = new LinkedHashSet<>();

    private final Map<String, Map<String, String>> pods = new TreeMap<>();
    private final ForkScope scope;
    private final Map<Role, SortedMap<Integer, Worker>> arrived = new EnumMap<>(Role.class);
    /** What the admin worker is to remove. */
    private String made = "";

    public WorkerPool(ForkScope scope, Timing timing, Supplier<Hosts> where, SettingsBundle bundle) {
        this.scope = scope;
        scope.enter("starting the workers");
        hosts = where.get();
        scope.onClose(hosts::close);
        scope.onClose(this::stop);
        hosts.start((role, index, connection) -> {
            Path log = scope.files().logOf(role.nameOf(index));
            arrived.computeIfAbsent(role, first -> new TreeMap<>())
                    .put(index, new Worker(role, index, connection, scope.supervisor(), timing, scope.secrets(), log));
            if (role != Role.ADMIN) {
                notePod(role, connection);
            }
        });
        admin = of(Role.ADMIN);
        loads = of(Role.LOAD);
        readers = of(Role.READER);
        timed = Stream.concat(loads.stream(), readers.stream()).toList();

        scope.enter("preparing the topic");

        Worker.deliver(loads, bundle);
        List<Worker> others = Stream.concat(admin.stream(), readers.stream()).toList();
        Worker.deliver(others, bundle.withoutDocuments());
        String version = Installation.version();
        var first = new WorkerMessage.Assignment(version, Role.ADMIN, 0, null);
        ready = Worker.ask(admin, index -> first, WorkerMessage.TopicReady.class)
                .get(0);
        String topic = scope.adopt(ready.topic(), true).name();
        made = (topic.equals(ready.name()) || ready.outputs() != null
                        ? "Topics and groups that begin with "
                        : "The group ")
                + ready.name();

        scope.enter(readers.isEmpty() ? "preparing the load" : "starting the engine");
        List<WorkerMessage.Started> started = Worker.ask(
                timed,
                index -> index < loads.size()
                        ? new WorkerMessage.Assignment(version, Role.LOAD, index, ready)
                        : new WorkerMessage.Assignment(version, Role.READER, index - loads.size(), ready),
                WorkerMessage.Started.class);
        started.get(readers.isEmpty() ? 0 : loads.size()).facts().forEach(scope::note);

        scope.enter("comparing the clocks");
        clocks = new WorkerClocks(aheadOfUs(), aheadOfBroker());
    }

    /** A finding is told at once too, since the user may not want to wait for such a result. */
    private void notePod(Role role, Hosts.Connection connection) {
        for (Finding finding : connection.findings()) {
            if (findings.add(finding)) {
                scope.supervisor().progress().warn(finding.message());
            }
        }
        if (!connection.pod().isEmpty()) {
            pods.putIfAbsent(role.word(), connection.pod());
            scope.note("pods", pods);
        }
    }

    private List<Worker> of(Role role) {
        return List.copyOf(
                arrived.getOrDefault(role, Collections.emptySortedMap()).values());
    }

    private List<Bounds> aheadOfUs() {
        return Worker.ask(timed, index -> Worker.pings(), WorkerMessage.Ahead.class).stream()
                .map(WorkerMessage.Ahead::bounds)
                .toList();
    }

    private List<Bounds> aheadOfBroker() {
        List<Worker> asked = ready.clockTopic().isPresent() ? timed : List.of();
        return Worker.ask(asked, WorkerMessage.Kind.BROKER_CLOCK, WorkerMessage.Ahead.class).stream()
                .map(WorkerMessage.Ahead::bounds)
                .toList();
    }

    /** Empty while the cluster does not know the group. */
    public List<GroupDescriber.Assignments> groups() {
        return Worker.ask(admin, WorkerMessage.Kind.GROUPS, WorkerMessage.Groups.class)
                .get(0)
                .groups();
    }

    /** By the consumers' own count. */
    public String rebalances() {
        return Worker.ask(readers, WorkerMessage.Kind.REBALANCES, WorkerMessage.Rebalances.class)
                .toString();
    }

    public WorkerMessage.JobSeen jobSeen() {
        return Worker.ask(admin, WorkerMessage.Kind.JOB, WorkerMessage.JobSeen.class)
                .get(0);
    }

    /** For each load worker, what is equal for those that have one clock. */
    public List<String> clocksOfLoads() {
        return IntStream.range(0, loads.size())
                .mapToObj(index -> loads.get(index).node() + " " + clocks.offsetMicros(index))
                .toList();
    }

    /** While no load is being sent. */
    public void recheckClocks() {
        clocks.recheck(aheadOfUs(), aheadOfBroker());
    }

    public static void tell(List<Worker> workers, WorkerMessage.Kind order) {
        tell(workers, new WorkerMessage.Request(order));
    }

    public static void tell(List<Worker> workers, WorkerMessage request) {
        var unused = Worker.ask(workers, index -> request, WorkerMessage.Done.class);
    }

    /** The admin worker goes last, since a client that is still running could bring the topic or the group back. */
    private void stop() {
        List<Worker> others =
                Stream.concat(of(Role.LOAD).stream(), of(Role.READER).stream()).toList();
        var unused = Worker.stop(others, TIME_TO_STOP);
        boolean cleanedUp = Worker.stop(of(Role.ADMIN), TIME_TO_CLEAN_UP);
        if (!cleanedUp && !made.isEmpty() && scope.cluster().shared()) {
            String why = "since the admin worker did not say that it had cleaned up.";
            scope.supervisor().progress().warn(made + " may be left, " + why);
        }
    }
}
