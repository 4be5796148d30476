package bench.core.ledger;

import bench.core.ledger.fault.FaultTimeline;
import bench.core.result.Phase;
import bench.core.summary.Stretch;
import bench.core.summary.Timeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A fork's steps, and which of them each message belongs to. */
public final class Steps {
    private record Segment(long firstSeq, Step step) {}

    final Timeline timeline;

    /** Only with faults. */
    public final Optional<FaultTimeline> ticks;

    private final LedgerSetup setup;
    private final Recorder recorder;
    private final List<Step> steps = new ArrayList<>();
    private final List<Segment> segments = new ArrayList<>();
    private boolean sliced;
    private OptionalLong sliceFromMicros = OptionalLong.empty();

    Steps(LedgerSetup setup, Recorder recorder) {
        this.setup = setup;
        this.recorder = recorder;
        this.ticks = setup.faults()
                ? Optional.of(new FaultTimeline(
                        setup.partitions() * setup.groups(),
                        !setup.workload().tracking().probed()
                                && setup.workload().hasOutputs()))
                : Optional.empty();
        this.timeline = new Timeline(setup.groups());
    }

    void begin(Phase phase, long startMicros, long firstSeq) {
        sliceFromMicros.ifPresent(from -> last(Phase.MEASURE).orElseThrow().endSlice(startMicros - from));
        sliceFromMicros = phase == Phase.SLICE ? OptionalLong.of(startMicros) : OptionalLong.empty();
        if (phase == Phase.FILLER && steps.isEmpty()) {
            timeline.beginStep(Phase.WARMUP, startMicros);
        }
        Step step = switch (phase) {
            case SLICE -> last(Phase.MEASURE).orElseGet(() -> newStep(Phase.MEASURE, startMicros, timeline));
            case FILLER -> last(phase).orElseGet(() -> newStep(phase, startMicros, new Timeline(setup.groups())));
            default -> newStep(phase, startMicros, timeline);
        };
        if (phase == Phase.SLICE) {
            sliced = true;
            step.beginSlice();
        }

        segments.add(new Segment(firstSeq, step));
    }

    private Step newStep(Phase phase, long startMicros, Timeline seconds) {
        Step step = new Step(phase, startMicros, setup, seconds, phase == Phase.MEASURE ? recorder : Recorder.NONE);
        steps.add(step);
        if (phase == Phase.MEASURE) {
            ticks.ifPresent(fine -> fine.begin(startMicros));
        }
        return step;
    }

    Step of(long seq) {
        int index = segments.size() - 1;
        while (segments.get(index).firstSeq() > seq) {
            index--;
        }
        return segments.get(index).step();
    }

    /** All but the latest have had their last message. A sliced step may go on at any time. */
    void closeEarlier() {
        steps.subList(0, sliced ? 0 : Math.max(0, steps.size() - 1)).forEach(Step::closeIfAccounted);
    }

    /** State runs through every step, so a bad output of the warm-up or the cool-down counts against the measurement too. */
    void chargeMeasurement(long moreWrong) {
        last(Phase.MEASURE).ifPresent(measured -> {
            measured.outputsWrong += moreWrong;
            steps.stream().filter(step -> step.phase() != Phase.MEASURE).forEach(other -> {
                measured.outputsWrong += other.outputsWrong;
                measured.outputsMissing += other.outputsMissing;
                other.outputsWrong = 0;
                other.outputsMissing = 0;
            });
        });
    }

    /** For when sending has stopped, so that the latest step has had its last message too. */
    public void close() {
        steps.forEach(Step::closeIfAccounted);
    }

    public Optional<Step> first(Phase phase) {
        return steps.stream().filter(step -> step.phase() == phase).findFirst();
    }

    /** The latest step of a phase. */
    public Optional<Step> last(Phase phase) {
        return steps.stream().filter(step -> step.phase() == phase).reduce((earlier, later) -> later);
    }

    /** The time in which the last measured step was sent, and the messages that were read meanwhile. Between slices an engine's costs are no message's. */
    Stretch measuredStretch() {
        return last(Phase.MEASURE)
                .map(step -> sliced
                        ? new Stretch(step.startMicros(), step.endMicros(), 0)
                        : timeline.reads(step.startMicros(), step.endMicros()))
                .orElse(Stretch.NONE);
    }
}
