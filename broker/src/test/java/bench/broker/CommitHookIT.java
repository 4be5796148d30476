package bench.broker;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitHookIT {
    @Test
    void eachCommitIsReportedOnceByWhoeverLeads(@TempDir Path folder) throws Exception {
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "off");
        Layout layout = new Layout(
                2, 0, false, Map.of("controlled.shutdown.enable", "false"), ListenerSecurity.of("plaintext", folder));
        EmbeddedKafka kafka = new EmbeddedKafka(
                layout.brokers(),
                folder,
                org.apache.kafka.common.Uuid.randomUuid().toString(),
                List.of());
        kafka.start();
        Map<String, Object> config = Map.of("bootstrap.servers", layout.bootstrapServers());
        TopicPartition partition = new TopicPartition("t", 0);
        List<Long> watermarks = new CopyOnWriteArrayList<>();
        try (Admin admin = Admin.create(config);
                var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
            admin.createTopics(List.of(new NewTopic("t", Map.of(0, List.of(1, 2)))))
                    .all()
                    .get();
            new CommitHook(kafka.servers())
                    .watch("t", List.of(0), 2, (index, watermark, micros) -> watermarks.add(watermark));
            for (int i = 0; i < 6; i++) {
                if (i == 3) {
                    // A follower that has not yet heard of a commit would announce it again as leader; the ledger keeps
                    // the first.
                    Thread.sleep(1500);
                    admin.alterPartitionReassignments(
                                    Map.of(partition, Optional.of(new NewPartitionReassignment(List.of(2, 1)))))
                            .all()
                            .get();
                    admin.electLeaders(ElectionType.PREFERRED, Set.of(partition))
                            .all()
                            .get();
                    Thread.sleep(1000);
                }
                producer.send(new ProducerRecord<>("t", "x")).get();
            }
            // Long enough for a follower to hear of the last commit, and to report it if it were going to.
            Thread.sleep(1000);
            assertThat(admin.describeTopics(List.of("t"))
                            .allTopicNames()
                            .get()
                            .get("t")
                            .partitions()
                            .get(0)
                            .leader()
                            .id())
                    .isEqualTo(2);
            assertThat(watermarks).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
        } finally {
            List<KafkaRaftServer> servers = kafka.servers();
            servers.get(1).shutdown();
            servers.get(0).shutdown();
        }
    }
}
