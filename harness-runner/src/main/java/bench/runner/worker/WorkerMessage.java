package bench.runner.worker;

import bench.core.Text;
import bench.core.ledger.Bounds;
import bench.core.ledger.distributed.LoadLedger;
import bench.core.ledger.distributed.MergedLedger;
import bench.core.ledger.distributed.ReadLedger;
import bench.core.ledger.distributed.SecondSummary;
import bench.core.result.Finding;
import bench.core.result.Phase;
import bench.core.spec.Load;
import bench.core.summary.Vitals;
import bench.core.value.Rate;
import bench.runner.kafka.GroupDescriber;
import bench.runner.kafka.Topics;
import bench.runner.process.RunFailure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What passes between the coordinator and a worker, over the worker's standard input and output. Each request has one answer. */
public sealed interface WorkerMessage {
    /** A piece of the {@link SettingsBundle}, which comes before all else. */
    record BundleChunk(String base64) implements WorkerMessage {
        @Override
        public String toString() {
            return "a chunk";
        }
    }

    /**
     * The first request after the chunks.
     *
     * @param ready null for the worker that is to make it
     */
    record Assignment(
            String version, Role role, int index, @Nullable TopicReady ready) implements WorkerMessage {}

    /** The answer of the admin worker to its assignment. */
    record TopicReady(String name, String run, Topics.Topic topic, MergedLedger.Setup setup) implements WorkerMessage {}

    /** The answer of the others, with facts for the result's environment. */
    record Started(Map<String, Object> facts) implements WorkerMessage {}

    /** The requests that need no more than their name. */
    enum Kind {
        /** How far the worker's clock is ahead of the broker's. */
        BROKER_CLOCK,
        GROUPS,
        REBALANCES,
        FORGET_MARKERS,
        MARKERS,
        /** The measured load has ended. */
        END,
        /** A load worker stops first. */
        ACCOUNT,
        FINAL_ACCOUNT,
        QUIT
    }

    /** One of those. */
    record Request(Kind ask) implements WorkerMessage {}

    /** From now on the worker takes this offset off its times, and reports every second. */
    record SetClock(long offsetMicros, long brokerMicros, long firstSecond) implements WorkerMessage {}

    /** A measurement will start at this time. */
    record Begin(long startMicros) implements WorkerMessage {}

    /** A whole load, of which each load worker sends its part. */
    record ScheduledLoad(
            Phase phase, Rate rate, Load.Arrivals arrivals, long messages, long durationMicros, long startMicros) {
        public static ScheduledLoad of(Load load, long startMicros) {
            return new ScheduledLoad(
                    load.phase(), load.rate(), load.arrivals(), load.messages(), load.durationMicros(), startMicros);
        }

        /** What was due while the request was on its way is not made up for, since the load before it went on until now. */
        Load partOf(int worker, int workers, long nowMicros) {
            long late = startMicros == Load.AT_ONCE ? 0 : Math.max(0, nowMicros - startMicros);
            if (late > 0 && phase == Phase.MEASURE) {
                throw RunFailure.of("The request to measure came " + Text.millis(late / 1000.0)
                        + " ms after its time. Run bench on a quicker connection to its workers");
            }
            long own = messages == Load.UNLIMITED ? messages : (messages + workers - 1 - worker) / workers;
            return new Load(
                    phase,
                    rate,
                    arrivals,
                    own,
                    durationMicros - late,
                    startMicros + late,
                    Optional.empty(),
                    Optional.empty());
        }
    }

    /** These loads in turn, in place of what is being sent. */
    record Apply(List<ScheduledLoad> loads) implements WorkerMessage {}

    /** What did the worker's JVMs use between these whole seconds? */
    record Usage(long originMicros, long fromMicros, long toMicros) implements WorkerMessage {}

    /** For the flight recorder of a reader's engine, on the coordinator's machine. */
    record Recording(String command, String file) implements WorkerMessage {}

    /** The answer to a request that needs none. */
    record Done() implements WorkerMessage {}

    /** How far the worker's clock is ahead. */
    record Ahead(Bounds bounds) implements WorkerMessage {}

    /** Empty while the cluster does not know the group. */
    record Groups(List<GroupDescriber.Assignments> groups) implements WorkerMessage {}

    /** By the consumers' own count. */
    record Rebalances(String count) implements WorkerMessage {}

    /** The partitions from which a marker has been read. */
    record Marked(Set<Integer> partitions) implements WorkerMessage {}

    /** A load worker's account. */
    record Sends(LoadLedger.Account account) implements WorkerMessage {}

    /** A reader's account. */
    record Reads(ReadLedger.Account account) implements WorkerMessage {}

    /** The answer to {@link Usage}. */
    record Used(Vitals vitals) implements WorkerMessage {}

    /**
     * A worker's second, sent unasked.
     *
     * @param compileShare of the JVM that sends or reads
     * @param lagMicros how late the last send was
     * @param readOffsets the highest in each partition, for a coordinator that keeps its own broker's disk small
     */
    record Report(
            SecondSummary summary,
            double compileShare,
            long lagMicros,
            long cooledDownAtMicros,
            Map<Integer, Long> readOffsets)
            implements WorkerMessage {}

    /** For the user. */
    record Warning(String message) implements WorkerMessage {}

    /** With no kind, it is the user's mistake. */
    record Failed(Finding.@Nullable Kind kind, boolean ofTheEngine, String message) implements WorkerMessage {}

    /**
     * A sign of life, and a reading of the clocks.
     *
     * @param left how many more follow at once; below zero for one that is only a sign of life
     */
    record Ping(long askedMicros, int left) implements WorkerMessage {}

    /** The answer, which does not wait for the request at hand. */
    record Pong(Ping ping, long atMicros) implements WorkerMessage {}
}
