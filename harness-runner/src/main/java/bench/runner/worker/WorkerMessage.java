package bench.runner.worker;

import static java.util.Objects.requireNonNull;

import bench.core.Text;
import bench.core.ledger.Bounds;
import bench.core.ledger.TopicBook;
import bench.core.ledger.distributed.LoadLedger;
import bench.core.ledger.distributed.MergedLedger;
import bench.core.ledger.distributed.OutputLedger;
import bench.core.ledger.distributed.OutputShare;
import bench.core.ledger.distributed.ReadLedger;
import bench.core.ledger.distributed.SecondSummary;
import bench.core.result.Finding;
import bench.core.result.Phase;
import bench.core.spec.InputTopics;
import bench.core.spec.Load;
import bench.core.spec.RunSpec;
import bench.core.stats.OutputFields;
import bench.core.summary.Vitals;
import bench.core.value.Rate;
import bench.runner.kafka.GroupDescriber;
import bench.runner.kafka.ReaderLag;
import bench.runner.kafka.Topics;
import bench.runner.process.RunFailure;
import bench.runner.subject.Chase;
import bench.runner.subject.Trials;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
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

    /** The answer of the admin worker to its assignment. Its outputs are null for a workload that has none. */
    record TopicReady(
            String name,
            String run,
            Topics.Topic topic,
            MergedLedger.Setup setup,
            @Nullable OutputTopics outputs) implements WorkerMessage {
        public InputTopics inputs() {
            return new InputTopics(List.of(topic.name()), topic.partitions());
        }

        /** One with the broker's timestamps, to which workers may write hundreds of records. A job would have to work for each of those. */
        Optional<String> clockTopic() {
            return Optional.ofNullable(outputs == null ? topic : outputs.sightings())
                    .filter(Topics.Topic::appendTimes)
                    .map(Topics.Topic::name);
        }

        /** An empty one; nothing unless an input can take more than one way. */
        public Optional<TopicBook> topicBook(RunSpec spec) {
            List<String> answers = requireNonNull(outputs).answers().stream()
                    .map(Topics.Topic::name)
                    .toList();
            return TopicBook.ofJob(inputs(), spec.topics().named(), answers, false);
        }
    }

    /**
     * What load workers need in order to follow the outputs.
     *
     * @param sightings has a partition for each of them, in which the others tell it of its outputs; null where there is only one
     * @param schemaIds by topic
     */
    record OutputTopics(
            List<Topics.Topic> answers,
            List<Topics.Topic> deadLetters,
            Topics.@Nullable Topic sightings,
            Map<String, Integer> schemaIds) {
        public List<Topics.Topic> all() {
            return Stream.concat(answers.stream(), deadLetters.stream()).toList();
        }
    }

    /** The answer of the others, with facts for the result's environment. */
    record Started(Map<String, Object> facts) implements WorkerMessage {}

    /** The requests that need no more than their name. */
    enum Kind {
        /** How far the worker's clock is ahead of the broker's. */
        BROKER_CLOCK,
        GROUPS,
        REBALANCES,
        /** What the cluster shows of the user's job. */
        JOB,
        FORGET_MARKERS,
        /** A load worker begins to send them, and a reader says which it has read. */
        MARKERS,
        STOP_MARKERS,
        /** What the outputs of the markers have shown, which only the first load worker is told. */
        ANSWERED,
        /** How far the outputs of a load worker's messages have come. */
        FOLLOWED,
        /** A marker behind the last message has been answered in every partition. */
        REACHED_END,
        /** How outputs that answer no input were wrong. */
        MISMATCH,
        OUTPUT_SAMPLE,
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

    /** From now on a load worker reads this part of the outputs. */
    record ReadOutputs(OutputShare share) implements WorkerMessage {}

    /** The markers are to come at this rate. */
    record Hurry(long perSecond) implements WorkerMessage {}

    /** For a load worker's account of its outputs, which have had their time to come or not. */
    record Settle(boolean drained) implements WorkerMessage {}

    /** The answer to that, with the share of the measurement for which outputs waited for the worker. */
    record Settled(OutputLedger.Account account, ReaderLag lag) implements WorkerMessage {}

    /** The answer to {@link Kind#JOB}. */
    record JobSeen(Set<String> members, boolean hasRead) implements WorkerMessage {}

    /** The answer to {@link Kind#ANSWERED}. */
    record Answered(Trials.Answered trials) implements WorkerMessage {}

    /**
     * The answer to {@link Kind#FOLLOWED}.
     *
     * @param measured whether every measured message is accounted for
     * @param forwarded the outputs that it has told other workers of
     * @param received those that it has been told of
     */
    record Followed(Chase.Inputs.State inputs, boolean measured, long forwarded, long received)
            implements WorkerMessage {}

    /** The answer to {@link Kind#MISMATCH}. */
    record Mismatched(Trials.@Nullable Mismatch mismatch) implements WorkerMessage {}

    /** Hashes of the fields of a few outputs, by payload. */
    record Sampled(Map<Integer, List<OutputFields>> outputs) implements WorkerMessage {}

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
     * @param full whether its memory can take no more messages in flight
     * @param readOffsets the highest by topic and partition, for a coordinator that keeps its own broker's disk small
     */
    record Report(
            SecondSummary summary,
            double compileShare,
            long lagMicros,
            long cooledDownAtMicros,
            boolean full,
            Map<String, Map<Integer, Long>> readOffsets)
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
