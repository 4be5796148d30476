package bench.runner.subject;

import bench.core.ledger.Ledger;
import bench.core.result.Finding;
import bench.core.summary.Summary;
import bench.core.workload.Oracle;
import bench.producers.SendLog;
import bench.runner.kafka.ReaderLag;
import bench.runner.kafka.Topics;
import bench.runner.scope.ForkScope;
import bench.runner.scope.StepListener;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;

/** The topics that the subject writes, as the process that sends its load reads them. */
final class Outputs implements StepListener {
    final List<Topics.Topic> topics;
    private final ForkScope scope;
    private final OutputTap tap;

    /** Empty until the step ends, which a round of slices does not tell. */
    private Optional<ReaderLag> lag = Optional.empty();

    /** Returns once every record from now on will be seen. */
    Outputs(ForkScope scope, List<Topics.Topic> topics, Duration startTimeout, OutputTap.Reader reader) {
        this.topics = topics;
        this.scope = scope;
        this.tap =
                new OutputTap(scope.cluster().clientProperties(), OutputTap.partitionsOf(topics), startTimeout, reader);
        scope.onClose(tap::close);
        tap.awaitPosition(scope.supervisor());
    }

    /** For topics that nobody else reads: what has been read is deleted. */
    Outputs trimming(Topics owner, int recordBytes) {
        topics.forEach(topic -> scope.watch(owner.trimmer(
                topic,
                recordBytes,
                partition -> tap.offsets().getOrDefault(new TopicPartition(topic.name(), partition), 0L))));
        return this;
    }

    @Override
    public void beforeStep() {
        tap.beginStep();
        lag = Optional.empty();
    }

    @Override
    public void stepStarted(long startMicros) {
        tap.beginStep();
    }

    @Override
    public void stepEnded() {
        lag = Optional.of(tap.lag());
    }

    @Override
    public void addTo(Summary step) {
        lag.orElseGet(tap::lag)
                .finding("bench's own reader", "Lower --rate, or share the reading out with --load-workers.")
                .ifPresent(step.findings::add);
    }

    /** The sends come first, since an output may be seen before its send has reached the ledger. */
    void drainTo(Ledger ledger, SendLog sends, Consumer<OutputTap.Seen> messages, Consumer<Oracle.Output> markers) {
        List<OutputTap.Seen> taken = tap.take(scope.supervisor());
        sends.drainTo(ledger);
        for (OutputTap.Seen seen : taken) {
            long seq = seen.output().seq();
            if (seq >= ledger.sends() * ledger.setup().groups()) {
                throw scope.failureOfSubject(
                        Finding.Kind.WRONG_OUTPUT, "An output named message " + seq + ", which was never sent,", ".");
            } else if (seq >= 0) {
                scope.route().seen(seen.sighting());
                messages.accept(seen);
            } else {
                markers.accept(seen.output());
            }
        }
    }
}
