package bench.runner.fork;

import bench.api.internal.Causes;
import bench.core.result.Finding;
import bench.producers.Records;
import bench.producers.Sender;
import bench.producers.Sends;
import bench.runner.process.Advice;
import bench.runner.process.RunFailure;
import bench.runner.process.Supervisor;
import org.apache.kafka.common.KafkaException;

/** Turns a sender's troubles into a fork's failures. */
final class Senders {
    private Senders() {}

    static Sender open(Sender.Target target, Records records, Sends sends) {
        try {
            return new Sender(target, records, sends);
        } catch (KafkaException e) {
            throw new RunFailure(Finding.Kind.FAILED, "The producer could not start: " + Causes.describe(e), e);
        }
    }

    static void check(Sender sender, Supervisor supervisor, String what) {
        sender.failure().ifPresent(cause -> {
            throw supervisor.failure(Finding.Kind.SEND_FAILED, what, ": " + Advice.explain(cause));
        });
    }
}
