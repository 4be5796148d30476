package bench.overhead;

import static java.nio.charset.StandardCharsets.UTF_8;

import bench.api.internal.Folders;
import bench.core.Clock;
import bench.core.Secrets;
import bench.core.Subcommand;
import bench.core.Text;
import bench.core.ledger.Recorder;
import bench.core.ledger.SendBook;
import bench.core.ledger.distributed.LoadLedger;
import bench.core.ledger.distributed.MergedLedger;
import bench.core.ledger.distributed.Numbering;
import bench.core.ledger.distributed.OpenSeconds;
import bench.core.ledger.distributed.OutputAccounts;
import bench.core.ledger.distributed.OutputLedger;
import bench.core.ledger.distributed.ReadLedger;
import bench.core.result.Phase;
import bench.core.setting.Scenario;
import bench.core.spec.RunSpec;
import bench.core.summary.Count;
import bench.core.workload.Oracle;
import bench.runner.kafka.ReaderLag;
import bench.runner.process.Machine;
import bench.runner.process.Progress;
import bench.runner.process.Supervisor;
import bench.runner.worker.Hosts;
import bench.runner.worker.Role;
import bench.runner.worker.Worker;
import bench.runner.worker.WorkerMessage;
import bench.runner.worker.WorkerProtocol;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * What 200 workers at 10 million messages a second cost their coordinator. Their messages are made beforehand by real
 * ledgers. A JVM with the coordinator's flags then gets them through pipes, a second at a time, and adds them up.
 */
final class SimulatedWorkers {
    private static final int WORKERS = 200;
    private static final int PARTITIONS = 600;
    private static final long PER_SECOND = 10_000_000;
    private static final long FIRST_SECOND = 1_000_000;
    private static final long START = FIRST_SECOND * 1_000_000;

    private final RunSpec spec;
    private final int seconds;
    private final int loads;
    private final MergedLedger.Setup setup;
    private final SplittableRandom random = new SplittableRandom(1);

    private SimulatedWorkers(String workload, int seconds) {
        this.spec =
                RunSpec.of(Scenario.of(Subcommand.RUN, Map.of("workload", List.of(workload), "rate", List.of("10M"))));
        this.seconds = seconds;
        // A job has no readers, so all may be load workers, whose reports are the larger.
        this.loads = spec.workload().hasOutputs() ? WORKERS : 150;
        this.setup = new MergedLedger.Setup(
                new Numbering(loads, PARTITIONS),
                WORKERS - loads,
                true,
                true,
                false,
                true,
                MergedLedger.Setup.headlineOf(spec, true));
    }

    static void measure() throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("bench-overhead-");
        try {
            for (String workload : List.of("read", "pipeline")) {
                for (int seconds : List.of(20, 200)) {
                    SimulatedWorkers workers = new SimulatedWorkers(workload, seconds);
                    workers.write(folder.resolve("load"), true);
                    workers.write(folder.resolve("reader"), false);
                    String java =
                            Path.of(System.getProperty("java.home"), "bin/java").toString();
                    Process coordinator = new ProcessBuilder(
                                    java,
                                    "-Xms96m",
                                    "-XX:+AlwaysPreTouch",
                                    "-XX:+UseSerialGC",
                                    "-XX:MinHeapFreeRatio=15",
                                    "-cp",
                                    System.getProperty("java.class.path"),
                                    SimulatedWorkers.class.getName(),
                                    workload,
                                    Integer.toString(seconds),
                                    folder.toString())
                            .inheritIO()
                            .start();
                    if (!coordinator.waitFor(seconds + 120L, TimeUnit.SECONDS) || coordinator.exitValue() != 0) {
                        coordinator.destroyForcibly();
                        throw new IOException("the simulated coordinator failed");
                    }
                }
            }
        } finally {
            Folders.delete(folder);
        }
    }

    /** Spread about as a real cluster's are, with a median of 3 ms and a long tail. */
    private long latencyMicros() {
        return (long) (3000 * Math.exp(random.nextGaussian()));
    }

    /** One worker's report of each second, and for a pipeline its final account. */
    private void write(Path file, boolean load) throws IOException {
        OpenSeconds open = new OpenSeconds(FIRST_SECOND);
        LoadLedger sends = new LoadLedger(setup, 0, open);
        Optional<OutputLedger> outputs = Optional.of(new OutputLedger(setup, spec, sends, open, Optional.empty()))
                .filter(any -> spec.workload().hasOutputs());
        SendBook book = outputs.<SendBook>map(own -> own).orElse(sends);
        ReadLedger reads = new ReadLedger(setup, 0, open);
        outputs.ifPresent(own -> own.expectMeasurement(START));
        book.beginStep(Phase.MEASURE, START);
        long perSecond = load ? PER_SECOND / loads : setup.readers() == 0 ? 0 : PER_SECOND / setup.readers();
        for (long seq = 0; seq < perSecond * seconds; seq++) {
            long at = START + seq * 1_000_000 / perSecond;
            long latency = latencyMicros();
            long number = setup.numbering().number(0, true, seq);
            if (load) {
                book.sent(
                        seq,
                        outputs.isPresent() ? (int) (seq % PARTITIONS) : 0,
                        at - latency / 30,
                        at,
                        outputs.isPresent() ? 0 : number);
                book.acked(seq, seq, (at + latency / 2) / 1000, at + latency);
                long seen = at + latency + latencyMicros();
                if (outputs.isPresent()) {
                    outputs.get().seen(new Oracle.Output(seq, 0), "out", false, seen / 1000, seen + 500);
                    outputs.get().advance(at);
                }
            } else {
                reads.read(number, 0, seq, (at - latency) / 1000, at - latency, at);
            }
        }
        try (OutputStream out = Files.newOutputStream(file)) {
            for (int second = 0; second < seconds; second++) {
                out.write(WorkerProtocol.write(
                        new WorkerMessage.Report(open.close(Long.MAX_VALUE).orElseThrow(), 0, 0, 0, false, Map.of())));
            }
            if (load && outputs.isPresent()) {
                out.write(WorkerProtocol.write(
                        new WorkerMessage.Settled(outputs.get().settle(true), ReaderLag.NONE)));
            }
        }
    }

    /** Takes the workload, the seconds, and the folder of the messages. */
    public static void main(String[] args) throws IOException {
        new SimulatedWorkers(args[0], Integer.parseInt(args[1])).replay(Path.of(args[2]));
    }

    private void replay(Path folder) throws IOException {
        Supervisor supervisor = new Supervisor(Clock.SYSTEM, new Progress() {});
        MergedLedger ledger = new MergedLedger(setup, FIRST_SECOND, Recorder.NONE);
        ledger.beginStep(Phase.MEASURE, START);
        List<Pipe> pipes = new ArrayList<>();
        List<Worker> workers = new ArrayList<>();
        for (int index = 0; index < WORKERS; index++) {
            int own = index;
            pipes.add(Pipe.open());
            var connection = Hosts.Connection.local(
                    Channels.newInputStream(pipes.get(index).source()),
                    InputStream.nullInputStream(),
                    OutputStream.nullOutputStream(),
                    Optional::empty);
            workers.add(new Worker(
                    index < loads ? Role.LOAD : Role.READER,
                    index,
                    connection,
                    supervisor,
                    spec.timing(),
                    new Secrets(),
                    folder.resolve("log")));
            workers.get(index).onReport(report -> ledger.take(own, report.summary()));
        }
        Supplier<Double> cpuSeconds = () ->
                ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis() / 1000.0;
        double before = cpuSeconds.get();
        try (BufferedReader load = Files.newBufferedReader(folder.resolve("load"));
                BufferedReader reader = Files.newBufferedReader(folder.resolve("reader"))) {
            for (int second = 0; second < seconds; second++) {
                send(load.readLine(), pipes.subList(0, loads));
                send(reader.readLine(), pipes.subList(loads, WORKERS));
                supervisor.within(Duration.ofSeconds(1), () -> false);
                var unused = ledger.progress(Phase.MEASURE);
            }
            double during = cpuSeconds.get();
            double megabytes = workers.stream().mapToLong(Worker::bytes).sum() / 1e6;
            Optional.ofNullable(load.readLine()).ifPresent(account -> settle(account, pipes, workers, ledger));
            System.out.println(Text.format(
                    "simulated %s, %d s: %,d messages, %.3f cores, %.1f MB/s, %.1f s of CPU for the final accounts, at most %.0f MB resident",
                    spec.workload().word(),
                    seconds,
                    ledger.summary().total.get(Count.READ),
                    (during - before) / seconds,
                    megabytes / seconds,
                    cpuSeconds.get() - during,
                    Machine.peakResidentBytes(ProcessHandle.current().pid()).orElseThrow() / 1e6));
        }
    }

    private void settle(String account, List<Pipe> pipes, List<Worker> workers, MergedLedger ledger) {
        OutputAccounts accounts = new OutputAccounts(setup, spec, START, List.of(), List.of(), Optional.empty());
        for (int from = 0; from < WORKERS; from += 8) {
            send(account, pipes.subList(from, from + 8));
            Worker.ask(
                            workers.subList(from, from + 8),
                            index -> new WorkerMessage.Settle(true),
                            WorkerMessage.Settled.class)
                    .forEach(own -> accounts.add(own.account()));
        }
        ledger.settle(accounts);
    }

    private static void send(String line, List<Pipe> pipes) {
        byte[] bytes = (line + "\n").getBytes(UTF_8);
        try {
            for (Pipe pipe : pipes) {
                pipe.sink().write(ByteBuffer.wrap(bytes));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
