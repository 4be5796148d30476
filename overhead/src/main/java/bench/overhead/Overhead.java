package bench.overhead;

import static java.util.Objects.requireNonNull;

import bench.core.Text;
import bench.core.result.Span;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjDoubleConsumer;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Measures what bench itself costs. Each part prints its figures and the target; none of them fails a build. */
public final class Overhead {
    private static final int ROUNDS = Integer.getInteger("rounds", 3);
    private static final int MESSAGES = 10_000_000;
    private static final int WINDOW_SECONDS = 10;

    private final Rig rig;

    private Overhead(Rig rig) {
        this.rig = rig;
    }

    public static void main(String[] args) throws Exception {
        Rig.runParts(args, rig -> {
            Overhead overhead = new Overhead(rig);
            return List.of(
                    Map.entry("probe", Overhead::probe),
                    Map.entry("latency", overhead::latency),
                    Map.entry("throughput", overhead::throughput),
                    Map.entry("keyed", () -> overhead.keyed("")),
                    // Every load then has keys of one size and no hottest partition, which leaves only what bench adds.
                    Map.entry("keyed-alike", () -> overhead.keyed(" --partitions 1 --key-size 7")),
                    Map.entry("workers", new WorkerCosts(rig, ROUNDS)::real),
                    Map.entry("agreement", new WorkerCosts(rig, ROUNDS)::agreement),
                    Map.entry("simulated", SimulatedWorkers::measure),
                    Map.entry("heap", overhead::heap),
                    Map.entry("warmup", overhead::warmUp));
        });
    }

    private static void probe() throws RunnerException {
        var options = new OptionsBuilder()
                .include(ProbeBenchmark.class.getName())
                .addProfiler("gc")
                .verbosity(VerboseMode.SILENT);
        Map<String, RunResult> results = new HashMap<>();
        for (RunResult result : new Runner(options.build()).run()) {
            results.put(result.getPrimaryResult().getLabel(), result);
        }
        RunResult probe = requireNonNull(results.get("probe"));
        double clockNanos =
                requireNonNull(results.get("clock")).getPrimaryResult().getScore();
        double probeNanos = probe.getPrimaryResult().getScore();
        double bytes = requireNonNull(probe.getSecondaryResults().get("gc.alloc.rate.norm"))
                .getScore();
        System.out.println(Text.format(
                "probe: %.1f ns, of which the clock %.1f and the rest %.1f (target 50); %.3f bytes a message, shipping included (target 0)",
                probeNanos, clockNanos, probeNanos - clockNanos, bytes));
    }

    /** The tool prints every thousandth sample. Its first half is left out, as its warm-up. */
    private void latency() throws IOException, InterruptedException {
        List<Double> theirs = new ArrayList<>();
        List<Double> ours = new ArrayList<>();
        rig.withBroker(broker -> {
            for (int round = 0; round < ROUNDS; round++) {
                Rig.Run run = rig.bench("client", "run --rate sync --partitions 1 --bootstrap-server " + broker);
                ours.add(run.span(Span.SENT_READ).p50());
                String options = "--bootstrap-server " + broker + " --topic e2e-" + round
                        + " --num-records 120000 --producer-acks all --record-size 200";
                List<Double> samples = rig.tool("EndToEndLatency", options).stream()
                        .filter(line -> line.matches("\\d+\t.*"))
                        .map(line -> Double.valueOf(line.substring(line.indexOf('\t') + 1)))
                        .toList();
                theirs.add(Rig.median(samples.subList(samples.size() / 2, samples.size())));
            }
        });
        System.out.println(Text.format(
                "latency: median sent-read %s ms, EndToEndLatency %s ms: ratio %.2f (target at most 1.0)",
                Rig.spread(ours), Rig.spread(theirs), Rig.median(ours) / Rig.median(theirs)));
    }

    /** Neither side has a warm-up, since Kafka's consumer tool has none. The settings are that tool's own, on both sides. */
    private void throughput() throws IOException, InterruptedException {
        Map<String, List<Double>> millions = new LinkedHashMap<>();
        ObjDoubleConsumer<String> note = (name, rate) ->
                millions.computeIfAbsent(name, unused -> new ArrayList<>()).add(rate / 1e6);
        rig.withBroker(broker -> {
            String ours = "throughput --partitions 1 --message-size 100 --messages " + MESSAGES
                    + " --warmup-messages 0 --bootstrap-server " + broker;
            for (int round = 0; round < ROUNDS; round++) {
                String topic = "--bootstrap-server " + broker + " --topic perf-" + round;
                String theirs = topic + " --num-records " + MESSAGES;
                rig.tool(
                        "TopicCommand",
                        topic + " --create --partitions 1 --config message.timestamp.type=LogAppendTime");
                String produce = theirs + " --record-size 100 --throughput -1 --command-property linger.ms=0";
                note.accept(
                        "ProducerPerformance",
                        Rig.lastNumber(rig.tool("ProducerPerformance", produce), "([\\d.]+) records/sec"));
                note.accept("produce", rate(ours + " --side produce --in-flight 10M"));
                // Its last column leaves out joining the group.
                String consume = theirs + " --command-property enable.auto.commit=false";
                note.accept(
                        "ConsumerPerformance",
                        Rig.lastNumber(rig.tool("ConsumerPerformance", consume), ", ([\\d.]+)$"));
                String tuned = " --consumer-property check.crcs=false --consumer-property receive.buffer.bytes=2097152";
                note.accept("consume", rate(ours + " --parse none --offset-commit none" + tuned));
                rig.tool("TopicCommand", topic + " --delete");
            }
        });
        for (List<String> pair : List.of(
                List.of("consume", "ConsumerPerformance", "0.95"), List.of("produce", "ProducerPerformance", "1.0"))) {
            List<Double> ours = requireNonNull(millions.get(pair.get(0)));
            List<Double> theirs = requireNonNull(millions.get(pair.get(1)));
            double ratio = Rig.median(ours) / Rig.median(theirs);
            System.out.println(Text.format(
                    "%s: %s million/s, %s %s: ratio %.2f (target at least %s)",
                    pair.get(0), Rig.spread(ours), pair.get(1), Rig.spread(theirs), ratio, pair.get(2)));
        }
    }

    private double rate(String line) throws IOException, InterruptedException {
        return rig.bench("client", line).result().achievedRate();
    }

    /** The rate that each load reaches unthrottled, to a reader that does no more than parse. At this load the JIT needs a long warm-up. */
    private void keyed(String common) throws IOException, InterruptedException {
        Map<String, List<Double>> thousands = new LinkedHashMap<>();
        rig.withBroker(broker -> {
            for (int round = 0; round < ROUNDS; round++) {
                for (String keys :
                        List.of("", " --key-distribution uniform", " --key-distribution zipf:1.2 --keys 1M")) {
                    String line = "run --rate max --warmup 25s --duration 8s --bootstrap-server " + broker + common;
                    thousands.computeIfAbsent(keys, unused -> new ArrayList<>()).add(rate(line + keys) / 1000);
                }
            }
        });
        List<Double> plain = requireNonNull(thousands.remove(""));
        thousands.forEach((keys, rates) -> System.out.println(Text.format(
                "keyed,%s: %s thousand/s, plain %s: ratio %.2f (target at least 0.9)",
                keys, Rig.spread(rates), Rig.spread(plain), Rig.median(rates) / Rig.median(plain))));
    }

    private void heap() throws IOException, InterruptedException {
        List<Double> megabytes = new ArrayList<>();
        for (int seconds : List.of(12, 120)) {
            Rig.Run run = rig.bench("client", "run --rate 40k --duration " + seconds + "s");
            megabytes.add(requireNonNull(run.jvm("coordinator").heapAfterGcBytes()) / 1e6);
        }
        System.out.println(Text.format(
                "heap: after GC %.1f MB in 12 s, %.1f MB in 120 s: ratio %.2f (target 1.0)",
                megabytes.get(0), megabytes.get(1), megabytes.get(1) / megabytes.get(0)));
    }

    /**
     * A run that goes on measuring is, from then on, a run with a longer warm-up. So each fork gives both figures:
     * its first ten seconds, and the ten that begin at twice its warm-up.
     */
    private void warmUp() throws IOException, InterruptedException {
        for (String framework : List.of("client", "flink")) {
            List<Double> seconds = new ArrayList<>();
            List<Double> first = new ArrayList<>();
            List<Double> later = new ArrayList<>();
            List<Double> dueSent = new ArrayList<>();
            List<Double> cores = new ArrayList<>();
            for (int round = 0; round < ROUNDS; round++) {
                Rig.Run run = rig.bench(framework, "run --duration 45s");
                double warmup = run.result().totals().warmup().seconds();
                seconds.add(warmup);
                first.add(medianMillis(run.histogramLog(), 0));
                later.add(medianMillis(run.histogramLog(), Math.min(warmup, 45 - WINDOW_SECONDS)));
                dueSent.add(run.span(Span.DUE_SENT).p50());
                cores.add(run.jvm("coordinator").cores());
            }
            double percent = (Rig.median(later) / Rig.median(first) - 1) * 100;
            System.out.println(Text.format(
                    "warmup, %s: auto took %s s; p50 %s ms, after twice that (at most 35 s more) %s ms: %+.1f%% (target under 10%%)",
                    framework, Rig.spread(seconds), Rig.spread(first), Rig.spread(later), percent));
            System.out.println(Text.format(
                    "schedule, %s: median due-sent %s ms (target 0.100), with the coordinator on %s cores",
                    framework, Rig.spread(dueSent), Rig.spread(cores)));
        }
    }

    private static double medianMillis(Path log, double fromSecond) throws IOException {
        Histogram sum = new Histogram(3);
        try (HistogramLogReader reader = new HistogramLogReader(log.toFile())) {
            for (var next = reader.nextIntervalHistogram(); next != null; next = reader.nextIntervalHistogram()) {
                long second = Math.round(next.getStartTimeStamp() / 1000.0 - reader.getStartTimeSec() - fromSecond);
                if (Span.COMMIT_READ.label().equals(next.getTag()) && second >= 0 && second < WINDOW_SECONDS) {
                    sum.add((Histogram) next);
                }
            }
        }
        return sum.getValueAtPercentile(50) / 1000.0;
    }
}
