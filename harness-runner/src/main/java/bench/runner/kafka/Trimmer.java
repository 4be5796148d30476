package bench.runner.kafka;

import java.util.Map;
import java.util.function.IntToLongFunction;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;

/** Bounds our own broker's disk: deletes a partition's records, a segment's worth at a time, once they have been read. */
final class Trimmer implements Runnable {
    private final Admin admin;
    private final String topic;
    private final long recordsPerSegment;
    private final IntToLongFunction doneOffset;
    private final long[] trimmed;

    Trimmer(Admin admin, String topic, int partitions, long recordsPerSegment, IntToLongFunction doneOffset) {
        this.admin = admin;
        this.topic = topic;
        this.recordsPerSegment = recordsPerSegment;
        this.doneOffset = doneOffset;
        this.trimmed = new long[partitions];
    }

    @Override
    public void run() {
        for (int partition = 0; partition < trimmed.length; partition++) {
            long offset = doneOffset.applyAsLong(partition);
            // Half a segment, so that a segment goes soon after its last record is read.
            if (offset - trimmed[partition] > recordsPerSegment / 2) {
                trimmed[partition] = offset;
                admin.deleteRecords(Map.of(new TopicPartition(topic, partition), RecordsToDelete.beforeOffset(offset)));
            }
        }
    }
}
