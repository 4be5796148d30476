package bench.runner;

import bench.core.Text;
import bench.core.result.Finding;
import bench.core.scenario.ClusterSettings;
import bench.core.scenario.Settings;
import bench.core.scenario.WorkloadSettings;
import bench.producers.Preload;
import bench.runner.cluster.Advice;
import bench.runner.cluster.Cluster;
import bench.runner.cluster.Lease;
import java.util.List;
import java.util.stream.Stream;

/** A full topic that every fork of a plan drains, each with a group of its own. */
record PreloadedTopic(Lease lease, Lease.Topic topic) implements AutoCloseable {
    /** Plans with the same key can drain the same topic. */
    static List<?> key(Plan plan) {
        return Stream.of(
                        Settings.MESSAGES,
                        WorkloadSettings.WARMUP_MESSAGES,
                        Settings.PARTITIONS,
                        Settings.REPLICAS,
                        Settings.MESSAGE_SIZE,
                        Settings.PAYLOAD_FILE,
                        Settings.KEY_SIZE,
                        Settings.SEED,
                        Settings.PRODUCER_PROPERTY,
                        Settings.TOPIC_PROPERTY,
                        ClusterSettings.NAME_PREFIX)
                .map(plan.scenario()::find)
                .toList();
    }

    static PreloadedTopic fill(Workshop workshop, Cluster cluster, Plan plan) {
        long messages = plan.counting().messages();
        workshop.enter("kafka", "preloading " + Text.count(messages) + " messages");
        Lease lease = new Lease(cluster, workshop, plan.scenario());
        try {
            Lease.Topic topic = lease.createTopic("");
            try (Preload preload =
                    new Preload(plan.target(cluster, topic.name()), plan.payloads(lease.run()), messages)) {
                Stall acks = new Stall(plan.scenario().get(Settings.STALL_TIMEOUT));
                Pace pace = new Pace(workshop.progress(), messages);
                workshop.supervisor().until(() -> {
                    preload.failure().ifPresent(cause -> {
                        throw workshop.supervisor()
                                .failure(Finding.Kind.SEND_FAILED, "A send failed", ": " + Advice.explain(cause));
                    });
                    if (acks.stalled(preload.acked(), true)) {
                        throw workshop.supervisor()
                                .failure(Finding.Kind.HUNG, "The broker hung", ": no ack " + acks.forHowLong() + ".");
                    }
                    pace.show(preload.acked());
                    return preload.acked() == messages;
                });
            }
            return new PreloadedTopic(lease, topic);
        } catch (RuntimeException e) {
            lease.close();
            throw e;
        }
    }

    @Override
    public void close() {
        lease.close();
    }
}
