package bench.runner.subject;

import bench.core.Secrets;
import bench.core.Text;
import bench.core.ledger.Delivery;
import bench.core.ledger.Ledger;
import bench.core.result.Finding;
import bench.core.spec.InputTopics;
import bench.core.value.Durations;
import bench.core.value.JobVariables;
import bench.producers.SendLog;
import bench.runner.process.FailureSource;
import bench.runner.process.ProbePipe;
import bench.runner.process.RunFailure;
import bench.runner.process.Supervisor;
import bench.runner.scope.ForkScope;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A job's answers as lines of {@code PARTITION OFFSET EPOCH_MICROS}, matched to their inputs by the acks. */
final class JobReads implements JobAnswers {
    private static final Pattern LINE =
            Pattern.compile("\\s*(\\d{1,5})\\s+(\\d{1,18})\\s+(\\d{1,30}(?:\\.\\d*)?(?:[eE]\\+?\\d{1,2})?)\\s*");

    /** A read may be told before its ack has come. If none comes, the record was someone else's. */
    private static final long ACK_WAIT_MICROS = 5_000_000;

    private static final long CLOCK_MARGIN_MICROS = 60_000_000;

    private record Told(int partition, long offset, long readMicros, long heardMicros) {}

    private final Supervisor supervisor;
    private final Secrets secrets;
    private final Consumer<Consumer<String>> lines;
    private final Path pipe;
    private final int partitions;
    private final long startMicros;
    private final OffsetIndex index;
    private final Deque<Told> waiting = new ArrayDeque<>();
    private @Nullable Told stranger;

    /** Takes the pipe's name, and what hands its new lines to a reader. */
    JobReads(Supervisor supervisor, Secrets secrets, int partitions, Path pipe, Consumer<Consumer<String>> lines) {
        this.supervisor = supervisor;
        this.secrets = secrets;
        this.partitions = partitions;
        this.pipe = pipe;
        this.lines = lines;
        this.startMicros = supervisor.nowMicros();
        this.index = new OffsetIndex(partitions);
    }

    /** Its pipe is in a folder of its own, which outlasts each of the job's processes. */
    static JobReads open(ForkScope scope, InputTopics inputs) {
        ProbePipe pipe = new ProbePipe();
        scope.onClose(pipe::close);
        return new JobReads(scope.supervisor(), scope.secrets(), inputs.partitions(), pipe.path, pipe::drain);
    }

    @Override
    public Map<String, String> variables() {
        return Map.of(JobVariables.PROBE, pipe.toString());
    }

    @Override
    public SendLog.Offsets offsets() {
        return index;
    }

    @Override
    public void drainTo(Ledger ledger, SendLog sends, Markers markers, FailureSource job) {
        lines.accept(line -> {
            if (!line.isBlank()) {
                waiting.add(parse(line, job));
            }
        });
        long nowMicros = supervisor.nowMicros();
        // Looked up first, so that the ledger has the ack of each that is found.
        long[] found = waiting.stream()
                .mapToLong(told -> index.at(told.partition(), told.offset()))
                .toArray();
        sends.drainTo(ledger);
        BitSet heldUp = new BitSet();
        for (long seq : found) {
            Told told = waiting.remove();
            boolean unknown = seq == OffsetIndex.UNKNOWN;
            if (unknown
                    && nowMicros - told.heardMicros()
                            > ACK_WAIT_MICROS + Durations.micros(ledger.setup().outage())) {
                stranger = told;
            } else if (unknown || heldUp.get(told.partition())) {
                // The later reads of a partition wait with one of ours, or they would seem to have overtaken it.
                heldUp.set(told.partition(), heldUp.get(told.partition()) || told.heardMicros() > nowMicros - 50_000);
                waiting.add(told);
            } else if (seq >= 0) {
                ledger.read(seq, told.partition(), told.offset(), Delivery.UNKNOWN, told.readMicros());
            } else {
                markers.answer(told.partition(), -2 - seq);
            }
        }
        index.trim(ledger.sends() - ledger.outstanding().held());
    }

    private Told parse(String line, FailureSource job) {
        Matcher match = LINE.matcher(line);
        long nowMicros = supervisor.nowMicros();
        if (!match.matches() || Integer.parseInt(match.group(1)) >= partitions) {
            throw wrong(line, "PARTITION OFFSET EPOCH_MICROS, of the input topic and written in one piece", job);
        }
        double micros = Double.parseDouble(match.group(3));
        if (micros < (double) (startMicros - CLOCK_MARGIN_MICROS)
                || micros > (double) (nowMicros + CLOCK_MARGIN_MICROS)) {
            throw wrong(line, "a time in microseconds since 1970, such as " + nowMicros + ", at its end", job);
        }
        return new Told(Integer.parseInt(match.group(1)), Long.parseLong(match.group(2)), (long) micros, nowMicros);
    }

    private RunFailure wrong(String line, String wanted, FailureSource job) {
        return job.failure(
                Finding.Kind.FAILED,
                "wrote a wrong line to $BENCH_PROBE",
                "each must have " + wanted + ", got '" + Text.oneLine(secrets.hideInOutput(line, 80)) + "'");
    }

    @Override
    public Optional<Trials.Mismatch> mismatch() {
        return Optional.ofNullable(stranger)
                .map(told -> "it told only of records that bench did not send, such as offset " + told.offset()
                        + " of partition " + told.partition() + ". It must read $BENCH_INPUT_TOPIC")
                .map(why -> new Trials.Mismatch(why, false));
    }

    @Override
    public String silence() {
        return "wrote nothing to $BENCH_PROBE. It must write a line for each record, and flush";
    }
}
