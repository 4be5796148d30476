package bench.runner.subject;

import bench.core.ledger.Ledger;
import bench.core.ledger.Recorder;
import bench.core.stats.OutputFields;
import bench.producers.SendLog;
import bench.runner.process.FailureSource;
import bench.runner.scope.StepListener;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The way in which the user's job shows that it has an input. */
interface JobAnswers extends Recorder, StepListener {
    /** The variables that tell the job where to answer. */
    Map<String, String> variables();

    /** What the sender's acks are needed for. */
    default SendLog.Offsets offsets() {
        return SendLog.Offsets.NOBODY;
    }

    /** Gives the ledger and the trials what has come. */
    void drainTo(Ledger ledger, SendLog sends, Markers markers, FailureSource job);

    /** Those of bench's own that read the answers. */
    default List<StepListener> readers() {
        return List.of();
    }

    default Map<Integer, List<OutputFields>> sample() {
        return Map.of();
    }

    /** How its answers were wrong, if any were. */
    Optional<Trials.Mismatch> mismatch();

    /** What is amiss with a job that reads and does not answer. */
    String silence();
}
