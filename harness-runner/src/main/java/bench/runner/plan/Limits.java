package bench.runner.plan;

import static java.util.Objects.requireNonNull;

import bench.api.internal.Payloads;
import bench.core.Text;
import bench.core.UsageError;
import bench.core.ledger.Outstanding;
import bench.core.setting.WorkerSettings;
import bench.core.spec.ClusterSpec;
import bench.core.spec.Load;
import bench.core.spec.Objective;
import bench.core.spec.PayloadSpec;
import bench.core.spec.RelaySpec;
import bench.core.spec.RunSpec;
import bench.core.spec.TopicSpec;
import bench.core.value.Durations;
import bench.core.value.Fault;
import bench.core.value.FaultPlan;
import bench.core.value.Rate;
import bench.core.value.RateProfile;
import bench.core.workload.Stateful;
import bench.producers.Keys;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The limits on a number that depend on other settings. */
public final class Limits {
    private static final int MAX_LOCAL_PROCESSES = 16;
    private static final int MAX_IN_ALL_GROUPS = 10_000;
    private static final long MAX_BLOCKS = 1_000_000;
    private static final Duration MAX_WITH_FAULTS = Duration.ofHours(1);

    /** Each load worker numbers its messages to each partition by themselves. */
    private static final int MAX_SEQUENCES = 250_000;

    private Limits() {}

    static void check(Combination asked) {
        RunSpec spec = asked.spec();
        topics(spec);
        TopicNames.check(asked);
        load(spec);
        faults(spec);
        network(spec);
        spec.workload().stateful().filter(Stateful::inEventTime).ifPresent(workload -> windows(spec));
        spec.workers().ifPresent(workers -> {
            require(
                    workers.pods().isPresent() || workers.loadWorkers() <= MAX_LOCAL_PROCESSES,
                    "--load-workers",
                    "be at most " + MAX_LOCAL_PROCESSES + " on one machine",
                    workers.loadWorkers());
            long sequences = (long) workers.loadWorkers() * spec.topics().partitions();
            atMost("--load-workers times --partitions", sequences, MAX_SEQUENCES, "");
        });
        spec.capacity().ifPresent(search -> {
            Rate rate = spec.load().rate();
            long most = search.maxPerSecond();
            require(rate.perSecond() <= most, "--rate", "be a number up to --max-rate (" + most + ")", rate);
            Duration step = search.step();
            boolean fits = step.toMillis() >= 1000 && step.compareTo(Duration.ofHours(6)) <= 0;
            require(fits, "--duration", "be from 1s to 6h for a step", step);
            Duration hold = search.hold();
            require(
                    hold.compareTo(step) >= 0,
                    "--hold",
                    "be at least --duration (" + Durations.format(step) + ")",
                    hold);
        });
        spec.observe().ifPresent(observed -> {
            String output = observed.outputTopic();
            require(!observed.inputTopic().equals(output), "--output-topic", "differ from --input-topic", output);
        });
        for (Objective objective : spec.output().onLatency()) {
            spec.whyAbsent(requireNonNull(objective.span()))
                    .ifPresent(why ->
                            require(false, "--expect", "be on a span that this run has, and " + why, objective.text()));
        }
    }

    private static void topics(RunSpec spec) {
        TopicSpec topics = spec.topics();
        ClusterSpec.Brokers brokers = spec.cluster().brokers();

        atMost(
                "--groups times --partitions",
                (long) topics.groups() * Math.min(MAX_IN_ALL_GROUPS, topics.allPartitions()),
                MAX_IN_ALL_GROUPS,
                "");
        long readers = (long) topics.groups() * spec.engine().parallelism();
        atMost("--groups times --parallelism", readers, MAX_IN_ALL_GROUPS, "");
        // Kafka lowers the minimum to the replicas that there are, and says nothing.
        String key = "min.insync.replicas";
        String minimum = topics.properties()
                .getOrDefault(key, brokers.properties().getOrDefault(key, "1"))
                .strip();
        topics.replicas().ifPresent(replicas -> {
            boolean fit = topics.existing() || replicas <= brokers.count();
            require(fit, "--replicas", "be at most --broker-count (" + brokers.count() + ")", replicas);
            require(
                    !minimum.matches("\\d{1,9}") || Integer.parseInt(minimum) <= replicas,
                    "--replicas",
                    "be at least " + key + " (" + minimum + "), or too few are ever in sync",
                    replicas);
        });
    }

    private static void load(RunSpec spec) {
        PayloadSpec payload = spec.payload();
        long messages = spec.load().measured().messages();
        int partitions = spec.topics().partitions();
        if (spec.throughput().isPresent()) {
            String limit = "be at least twice --partitions (" + partitions + ")";
            require(messages >= 2L * partitions, "--messages", limit, messages);
        } else if (messages != Load.UNLIMITED && spec.workers().isEmpty()) {
            long smallest = (messages + MAX_BLOCKS - 1) / MAX_BLOCKS;
            int size = spec.output().blockSize();
            require(size >= smallest, "--block-size", "be at least " + smallest + " for this many messages", size);
        }
        long room = Outstanding.MAX_ENTRIES * 3 / 4 / spec.topics().groups();
        atMost("--backlog", spec.load().backlog(), room, " to fit in the coordinator's heap (BENCH_OPTS=-Xmx...)");
        payload.bytes()
                .ifPresent(bytes -> require(
                        spec.workload().oracle().isEmpty() || bytes >= Payloads.MIN_BYTES_WITH_PERSON,
                        "--message-size",
                        "be at least " + Payloads.MIN_BYTES_WITH_PERSON + " to hold "
                                + (spec.workload().stateful().isPresent() ? "an event" : "a person"),
                        bytes));
        int digits = Integer.toString(payload.keys() - 1).length();
        boolean spelt = payload.keys() > 0
                && spec.workload().stateful().map(Stateful::inEventTime).orElse(true);
        String limit = "be at least " + digits + " to hold " + Text.count(payload.keys()) + " keys";
        int keyBytes = payload.keyBytes();
        require(!spelt || keyBytes == 0 || keyBytes >= digits, "--key-size", limit, keyBytes);
    }

    private static void faults(RunSpec spec) {
        FaultPlan plan = spec.faults();
        boolean fit = !spec.cluster().reachable() || plan.instances() <= MAX_LOCAL_PROCESSES;
        require(fit, "--instances", "be at most " + MAX_LOCAL_PROCESSES + " on one machine", plan.instances());
        Map<Fault.Target, Fault> latest = new EnumMap<>(Fault.Target.class);
        for (int index = 0; index < plan.faults().size(); index++) {
            Fault fault = plan.faults().get(index);
            Duration length = spec.load().length().orElseThrow();
            int instances = plan.instancesAfter(index + 1);
            int most = spec.cluster().reachable() ? MAX_LOCAL_PROCESSES : WorkerSettings.MAX_WORKERS;
            String range = "leave from 1 to " + most + " instances (see --instances)";
            require(instances >= 1 && instances <= most, "--fault " + fault.text(), range, instances);
            String longest = "last at most " + Durations.format(MAX_WITH_FAULTS);
            require(length.compareTo(MAX_WITH_FAULTS) <= 0, "A measurement with --fault", longest, length);
            String inTime = "be over before the measurement is, after " + Durations.format(length);
            require(fault.end().compareTo(length) < 0, "--fault", inTime, fault.text());
            Fault before = latest.put(fault.kind().target(), fault);
            if (before != null && before.end().compareTo(fault.at()) > 0) {
                throw UsageError.must("--fault", "begin after " + before.text() + " is over", fault.text());
            }
        }
    }

    private static void network(RunSpec spec) {
        spec.relay()
                .map(RelaySpec::network)
                .ifPresent(own -> require(
                        own.jitter().compareTo(own.rtt()) <= 0,
                        "--jitter",
                        "be at most --rtt (" + Durations.format(own.rtt()) + ")",
                        own.jitter()));
        ClusterSpec.Brokers brokers = spec.cluster().brokers();
        brokers.zones().ifPresent(zones -> {
            require(
                    zones.count() <= brokers.count(),
                    "--zones",
                    "be at most --broker-count (" + brokers.count() + ")",
                    zones.count());
            int replicas = spec.topics().replicas().orElse(1);
            require(
                    spec.clientRack().isEmpty() || replicas > 1,
                    "--replicas",
                    "be at least 2 for --fetch-from closest, or there is no follower",
                    replicas);
        });
    }

    private static void windows(RunSpec spec) {
        Duration window = spec.workload().window();
        Duration typed = spec.engine().window();
        require(Durations.micros(typed) % 1000 == 0, "--window", "be whole milliseconds", typed);
        String twoWindows = "hold at least two windows of " + Durations.format(window);
        Optional<Duration> duration = spec.load().duration();
        duration.ifPresent(
                length -> require(length.compareTo(window.multipliedBy(2)) >= 0, "--duration", twoWindows, length));
        Optional<RateProfile> stages = spec.load().measured().profile();
        stages.ifPresent(profile -> require(
                Stream.of(profile.first(), profile.last())
                        .allMatch(stage -> stage.length().compareTo(window.multipliedBy(3)) >= 0),
                "--rate-profile",
                "hold three windows in its first and in its last stage, or a backlog would not show",
                profile));
        int partitions = spec.topics().partitions();
        String enough = "be enough to reach every partition, since a window ends only when all have passed it";
        boolean reached = window.isZero() || Keys.reachEveryPartition(spec.payload(), partitions);
        require(reached, "--keys", enough, spec.payload().keys());
    }

    private static void atMost(String subject, long value, long most, String why) {
        require(value <= most, subject, "be at most " + Text.count(most) + why, Text.count(value));
    }

    private static void require(boolean holds, String subject, String limit, Object value) {
        if (!holds) {
            throw UsageError.must(subject, limit, value instanceof Duration time ? Durations.format(time) : value);
        }
    }
}
