package bench.core.verdict;

import bench.core.Text;
import bench.core.result.Answers;
import bench.core.result.Counts;
import bench.core.result.Details;
import bench.core.result.FaultFigures;
import bench.core.result.Finding;
import bench.core.result.Finding.Kind;
import bench.core.result.TopicFigures;
import bench.core.result.Verdict;
import bench.core.result.WorkerFigures;
import bench.core.summary.Measurement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The findings about messages that were lost, repeated, garbled or held up by a fault. */
final class DeliveryDiagnosis {
    private final Measurement measured;
    private final List<Finding> findings = new ArrayList<>();

    private DeliveryDiagnosis(Measurement measured) {
        this.measured = measured;
    }

    static List<Finding> of(Measurement measured) {
        DeliveryDiagnosis diagnosis = new DeliveryDiagnosis(measured);
        Details details = measured.details();
        if (details.has(Answers.class) && details.has(Details.OutputCounts.class)) {
            diagnosis.answers(details.find(Answers.class).orElseThrow());
        } else {
            diagnosis.reads(measured.counts());
            details.find(Details.OutputCounts.class).ifPresent(diagnosis::outputs);
            diagnosis.readByTwo(details.all(WorkerFigures.class));
        }
        if (details.has(FaultFigures.class)) {
            diagnosis.faults(details.all(FaultFigures.class));
        }
        return diagnosis.findings;
    }

    private void reads(Counts counts) {
        if (counts.missing() > 0) {
            add(
                    Kind.MISSING,
                    Text.count(counts.missing()) + " of "
                            + Text.count(counts.read() + counts.unread() + counts.missing())
                            + " messages were passed over by the engine. Look at its log, and at the topic's retention.");
        }
        if (counts.duplicate() > 0) {
            add(
                    Kind.DUPLICATES,
                    Text.count(counts.duplicate())
                            + " reads were of a message read before; the first read counts. Look for a rebalance or a retried task in the engine's log.");
        }
        if (counts.reordered() > 0 && !measured.terms().anyOrder()) {
            add(
                    Kind.REORDERED,
                    Text.count(counts.reordered())
                            + " messages were read after a later one of their partition, so catchUp is unreliable. Use one task for each partition.");
        }
    }

    /** A worker knows only the repeats among its own reads. */
    private void readByTwo(List<WorkerFigures> workers) {
        Stream<WorkerFigures> readers = workers.stream().filter(worker -> !worker.sends());
        long twice =
                readers.mapToLong(WorkerFigures::read).sum() - measured.counts().read();
        if (twice > 0 && findings.removeIf(finding -> finding.is(Kind.DUPLICATES))) {
            add(
                    Kind.DUPLICATES,
                    Text.count(measured.counts().duplicate()) + " reads were of a message read before. "
                            + Text.count(twice)
                            + " of them were by another instance, and those are in the figures beside the first read. Look for a rebalance in the readers' logs.");
        }
    }

    /** The user's job may well write several outputs for an input. */
    private void answers(Answers answers) {
        Counts counts = measured.counts();
        long deadLetters = TopicFigures.deadLetters(measured.details());
        if (deadLetters > answers.answered()) {
            add(
                    answers.answered() == 0 ? Kind.NO_MATCHES : Kind.DEAD_LETTERS,
                    Text.count(deadLetters) + " of " + Text.count(counts.sent())
                            + " inputs went to the dead-letter topic, and are not in the figures. Look at the job's log, and send payloads that it accepts.");
        }
        if (counts.missing() > 0) {
            add(
                    Kind.MISSING,
                    Text.count(counts.missing()) + " of " + Text.count(counts.sent())
                            + " inputs got no output. Look at the job's log. For a filter give --outputs some, and for a job that holds some inputs back raise --match-timeout.");
        } else if (answers.answered() + deadLetters + counts.unread() == 0) {
            add(
                    Kind.NO_MATCHES,
                    "None of the " + Text.count(counts.sent())
                            + " measured inputs got an output in time. Measure for longer, or send payloads that the job answers.");
        }
    }

    private void outputs(Details.OutputCounts outputs) {
        if (outputs.wrong() > 0) {
            add(
                    Kind.WRONG_OUTPUT,
                    Text.count(outputs.wrong()) + " outputs did not say what their inputs called for. Check the job.");
        } else if (outputs.seen() + outputs.missing() + measured.leftOut() == 0
                && measured.counts().read() > 0) {
            findings.add(Kind.NO_MATCHES.saying(
                    "No window ended, and no pair was complete, within the measurement. Raise --duration."));
        }
        if (outputs.missing() > 0) {
            add(
                    Kind.MISSING,
                    Text.count(outputs.missing())
                            + " messages were read, but their outputs never came. Look at the engine's log.");
        }

        List<FaultFigures> faults = measured.details().all(FaultFigures.class);
        long ofFaults = faults.stream().mapToLong(FaultFigures::duplicates).sum();
        long repeated = Math.max(outputs.duplicate(), ofFaults);
        if (repeated > 0 && measured.terms().exactlyOnce()) {
            add(
                    Kind.NOT_EXACTLY_ONCE,
                    Text.count(repeated)
                            + " outputs came again, although the pipeline was to deliver exactly once. Look at the engine's log.");
        } else if (outputs.duplicate() > 0) {
            add(
                    Kind.DUPLICATES,
                    Text.count(outputs.duplicate())
                            + " outputs came again; the first counts. Look for a retry in the engine's log.");
        }
    }

    /** A job that starts again repeats its work by right, and its faults' figures count that. */
    private void faults(List<FaultFigures> faults) {
        findings.removeIf(finding -> finding.is(Kind.DUPLICATES));
        long lost = faults.stream().mapToLong(FaultFigures::lost).sum();
        if (lost > 0 && !Verdict.of(findings).has(Kind.MISSING)) {
            add(
                    Kind.MISSING,
                    Text.count(lost) + " messages from before the measurement were lost. Look at the engine's log.");
        }
        faults.stream()
                .filter(fault -> fault.recovery() == null)
                .findFirst()
                .ifPresent(fault -> add(
                        Kind.UNRECOVERED,
                        Text.format(
                                "After %s at %.1f s, latency was not seen back at its earlier level for 3 s. Raise --duration, and leave more time before each fault.",
                                fault.kind(), fault.at() / 1000)));
    }

    private void add(Kind kind, String message) {
        findings.add(kind.invalidates() ? kind.ofTheJob(message) : kind.saying(message));
    }
}
