package bench.runner.load;

import bench.api.internal.WallClock;
import bench.core.explain.Tracer;
import bench.core.ledger.Ledger;
import bench.core.ledger.LedgerSetup;
import bench.core.ledger.Recorder;
import bench.core.spec.InputTopics;
import bench.core.spec.RelaySpec;
import bench.core.spec.RunSpec;
import bench.core.spec.Timing;
import bench.producers.Records;
import bench.producers.Sender;
import bench.producers.Source;
import bench.producers.WorkerSlots;
import bench.runner.engine.Subscriptions;
import bench.runner.fault.FaultInjector;
import bench.runner.kafka.Cluster;
import bench.runner.kafka.Handshake;
import bench.runner.kafka.Senders;
import bench.runner.kafka.Topics;
import bench.runner.plan.Plan;
import bench.runner.scope.ForkScope;
import bench.runner.subject.Subject;
import bench.runner.subject.SubjectPlan;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Chooses and wires the driver for a plan. */
public final class LoadDrivers {
    private LoadDrivers() {}

    /** Takes the topic that a throughput fork is to drain. */
    public static LoadDriver open(ForkScope scope, Plan plan, Optional<PreloadedTopic> preloaded) {
        RunSpec spec = plan.spec();
        return spec.observe()
                .<LoadDriver>map(observed -> new ObservingDriver(scope, spec, observed))
                .or(() -> spec.throughput().map(counted -> new CountingDriver(scope, plan, counted, preloaded)))
                .or(() -> spec.workers().map(workers -> new WorkerDriver(scope, plan, workers)))
                .orElseGet(() -> local(scope, plan));
    }

    public static LocalDriver local(ForkScope scope, Plan plan) {
        RunSpec spec = plan.spec();
        Cluster cluster = scope.cluster();
        scope.enter("preparing the topic");
        Topics topics = plan.subject().openTopics(scope);
        List<Topics.Topic> made = topics.inputs();
        InputTopics inputs = new InputTopics(
                made.stream().map(Topics.Topic::name).toList(), made.get(0).partitions());
        SubjectPlan.Prepared prepared = plan.subject().prepare(scope, topics, inputs);
        List<Topics.Topic> each = greeted(scope, made, inputs, prepared.records(), spec);
        Optional<RelayedRoute> relayed = spec.relay().map(own -> new RelayedRoute(scope, spec, own));
        Optional<ThrottleWatch> throttle = spec.cpuLimit().map(cores -> new ThrottleWatch(scope, cores));
        Optional<TracedFork> traced = spec.relay()
                .filter(RelaySpec::traces)
                .map(any -> new TracedFork(
                        scope,
                        spec,
                        inputs,
                        stretch -> throttle.map(own -> own.stopsIn(stretch)).orElse(Tracer.Stops.NONE)));
        Recorder recorder = scope.files().and(prepared.recorder());
        Ledger ledger = new Ledger(
                new LedgerSetup(
                        inputs.partitions(),
                        spec.output().blockSize(),
                        cluster.reportsCommits(),
                        each.stream().allMatch(Topics.Topic::appendTimes),
                        spec.load().rate().scheduled(),
                        spec.workload(),
                        spec.topics().groups(),
                        Subscriptions.shared(spec, plan.engine()),
                        spec.faults().outage(),
                        plan.load().profile()),
                traced.map(own -> recorder.and(own.tracers)).orElse(recorder));
        Supplier<String> disk = cluster.process().isPresent()
                ? plan.disk()
                        .guard(
                                plan.bytesOnDisk(),
                                () -> ledger.sends() - ledger.outstanding().answeredSends())
                : () -> "";
        for (Topics.Topic topic : each) {
            int first = inputs.numberOf(topic.name(), 0);
            scope.onClose(cluster.watchCommits(topic, ledger.numberedFrom(first)));
            // Through a fault a job may go back to any record.
            if (!spec.faults().any()) {
                scope.watch(topics.trimmer(
                        topic,
                        plan.bytesOnDisk(),
                        partition -> ledger.outstanding().doneOffset(first + partition)));
            }
        }
        Subject.Wiring wiring = new Subject.Wiring(topics, each.get(0), ledger);
        Subject subject = prepared.wire().apply(wiring);
        WorkerSlots slots = new WorkerSlots(0, 1, inputs.partitions());
        Sender.Target target = Sender.Target.of(
                spec.load(),
                relayed.map(own -> own.producerProperties).orElse(cluster.clientProperties()),
                inputs.nameOf(0),
                slots);
        Source sender = Senders.open(target, prepared.records(), subject.sends());
        scope.onClose(sender::close);
        LocalDriver driver = new LocalDriver(scope, spec, ledger, sender, subject, disk);
        driver.listeners()
                .add(new FaultInjector(
                        scope,
                        spec.faults(),
                        spec.timing().startTimeout(),
                        subject::instances,
                        FaultInjector.Wiring.of(wiring)));
        relayed.ifPresent(own -> driver.listeners().add(own.following(ledger)));
        throttle.ifPresent(own -> driver.listeners().add(own.of(subject::instances)));
        traced.ifPresent(own -> driver.listeners().add(own.following(ledger)));
        return driver;
    }

    /** Those that bench has made are alike, so the first speaks for all. */
    private static List<Topics.Topic> greeted(
            ForkScope scope, List<Topics.Topic> topics, InputTopics inputs, Records records, RunSpec spec) {
        List<Topics.Topic> asked = topics.stream()
                .limit(Math.max(1, spec.topics().named().inputs().size()))
                .map(own -> scope.adopt(greeted(scope, own, inputs, records, spec.timing()), true))
                .toList();
        return Stream.concat(asked.stream(), topics.stream().skip(asked.size())).toList();
    }

    private static Topics.Topic greeted(
            ForkScope scope, Topics.Topic topic, InputTopics inputs, Records records, Timing timing) {
        if (!scope.cluster().shared()) {
            return topic;
        }
        var marker = records.marker(topic.name(), inputs.numberOf(topic.name(), 0));
        records.stamp(marker.value(), WallClock.micros());
        return Handshake.with(topic, scope.cluster(), scope.supervisor(), marker, timing.startTimeout());
    }
}
