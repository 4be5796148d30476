package bench.runner.worker;

import bench.api.Subscription;
import bench.core.ledger.MergedLedger;
import bench.core.ledger.Numbering;
import bench.core.spec.Scenario;
import bench.core.spec.Settings;
import bench.runner.engine.EngineDescriptor;
import bench.runner.engine.Subscriptions;
import bench.runner.kafka.Cluster;
import bench.runner.kafka.ClusterView;
import bench.runner.kafka.Handshake;
import bench.runner.kafka.Rosters;
import bench.runner.kafka.Topics;
import bench.runner.kafka.UsersCluster;
import bench.runner.process.Supervisor;
import java.util.List;
import java.util.Optional;

/** Does with the cluster what a coordinator without workers does itself. */
final class AdminDuty implements Duty {
    private final Desk desk;
    private Optional<Rosters> rosters = Optional.empty();

    AdminDuty(Desk desk) {
        this.desk = desk;
    }

    @Override
    public Letter start() {
        Scenario scenario = desk.scenario();
        Supervisor supervisor = desk.supervisor();
        Cluster cluster = UsersCluster.connect(scenario, supervisor);
        EngineDescriptor engine = desk.engine();
        Optional<Subscription> subscription = Subscriptions.of(scenario, engine);
        subscription.ifPresent(
                asked -> Rosters.refuseIfLacking(() -> new ClusterView(cluster, supervisor, scenario), asked));
        Topics topics = new Topics(cluster, supervisor, scenario);
        desk.onClose().accept(topics);
        rosters = subscription.map(topics::rosters);
        Topics.Topic made = topics.createTopic("");
        Topics.Topic topic = Handshake.with(
                made,
                cluster,
                supervisor,
                desk.marker(made.name(), topics.run()),
                scenario.get(Settings.START_TIMEOUT));
        return new Letter.Site(
                topics.name(),
                topics.run(),
                topic,
                new MergedLedger.Setup(
                        new Numbering(Role.LOAD.count(scenario), topic.partitions()),
                        Role.READER.count(scenario),
                        topic.appendTimes(),
                        scenario.get(Settings.RATE).scheduled(),
                        Subscriptions.shared(scenario, engine),
                        scenario.get(Settings.PRODUCERS) == 1));
    }

    @Override
    public Letter obey(Letter order) {
        if (!order.equals(new Letter.Order(Letter.Ask.ROSTERS))) {
            throw Duty.unknown(order);
        }
        return new Letter.Groups(rosters.map(Rosters::now).orElse(List.of()));
    }
}
