package bench.broker;

import bench.api.internal.WallClock;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import kafka.cluster.Partition;
import kafka.server.BrokerServer;
import kafka.server.KafkaRaftServer;
import kafka.server.ReplicaManager;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.server.partition.PartitionListener;

/** Reports the moment when a leader's high watermark moves. The only class that touches the broker's insides. */
final class CommitHook {
    /** Called on the broker's hot path, under the log's lock. */
    interface Listener {
        void committed(int partition, long highWatermark, long atMicros);
    }

    private static final Duration REPLICA_DEADLINE = Duration.ofMinutes(2);

    private final List<ReplicaManager> brokers = new ArrayList<>();

    CommitHook(List<KafkaRaftServer> servers) throws ReflectiveOperationException {
        Field broker = KafkaRaftServer.class.getDeclaredField("broker");
        broker.setAccessible(true);
        for (KafkaRaftServer server : servers) {
            brokers.add(((BrokerServer) ((scala.Option<?>) broker.get(server)).get()).replicaManager());
        }
    }

    /** Returns once every replica of the topic is watched. The watch ends when the topic is deleted. */
    void watch(String topic, int partitions, int replicas, Listener listener)
            throws InterruptedException, TimeoutException {
        long deadline = System.nanoTime() + REPLICA_DEADLINE.toNanos();
        for (int partition = 0; partition < partitions; partition++) {
            TopicPartition name = new TopicPartition(topic, partition);
            List<ReplicaManager> unwatched = new ArrayList<>(brokers);
            while (true) {
                unwatched.removeIf(broker -> listen(broker, name, listener));
                if (brokers.size() - unwatched.size() >= replicas) {
                    break;
                }
                if (System.nanoTime() - deadline > 0) {
                    throw new TimeoutException("the replicas of " + name + " did not come online");
                }
                Thread.sleep(10);
            }
        }
    }

    private static boolean listen(ReplicaManager broker, TopicPartition name, Listener listener) {
        scala.Option<Partition> online = broker.onlinePartition(name);
        if (online.isEmpty()) {
            return false;
        }
        Partition replica = online.get();
        return broker.maybeAddListener(name, new PartitionListener() {
            @Override
            public void onHighWatermarkUpdated(TopicPartition updated, long highWatermark) {
                // A follower hears late. Asking each time also follows a change of leader.
                if (replica.isLeader()) {
                    listener.committed(updated.partition(), highWatermark, WallClock.micros());
                }
            }
        });
    }
}
