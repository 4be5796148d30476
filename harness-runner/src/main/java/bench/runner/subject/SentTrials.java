package bench.runner.subject;

import bench.producers.Source;
import bench.runner.process.Supervisor;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** Trials, in the process that sends them. Its pace takes their rate, or zero for the usual one. */
public record SentTrials(
        Supervisor supervisor,
        Source sender,
        LongConsumer pace,
        Markers markers,
        Supplier<Optional<Mismatch>> wrongAnswers)
        implements Trials {
    @Override
    public void send() {
        markers.begin();
        sender.sendMarkers();
    }

    @Override
    public void stop() {
        sender.apply();
        pace.accept(0);
        supervisor.until(sender::finished);
    }

    @Override
    public void hurry(long perSecond) {
        pace.accept(perSecond);
    }

    @Override
    public Answered answered() {
        return markers.answered();
    }

    @Override
    public Optional<Mismatch> mismatch() {
        return wrongAnswers.get();
    }
}
