package bench.overhead;

import static java.util.Objects.requireNonNull;

import bench.core.result.Result;
import bench.core.result.Span;
import bench.core.result.WorkerFigures;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What workers cost the coordinator, and what one of them can do. */
record WorkerCosts(Rig rig, int rounds) {
    private static final int SECONDS = 10;

    /** Real workers at two rates. The bytes are taken over the measurement, and the CPU times over its seconds. */
    void real() throws IOException, InterruptedException {
        Map<String, List<Double>> figures = new TreeMap<>();
        rig.withBroker(broker -> {
            for (int round = 0; round < rounds; round++) {
                for (String rate : List.of("10k", "100k")) {
                    String line = "run --load-workers 1 --producer-property linger.ms=5 --warmup 20s --rate " + rate;
                    Rig.Run run = rig.bench("client", line + " --bootstrap-server " + broker);
                    Map<String, Double> own = new HashMap<>();
                    Stream.of("coordinator", "load-1", "reader-1", "engine")
                            .forEach(jvm -> own.put(jvm + " cores", run.jvm(jvm).cores()));
                    long bytes = run.result().details().all(WorkerFigures.class).stream()
                            .mapToLong(WorkerFigures::reportedBytes)
                            .sum();
                    own.put("kB/s to the coordinator", bytes / 1000.0 / SECONDS);
                    own.put("thousand/s reached", run.result().achievedRate() / 1000);
                    own.forEach(
                            (name, value) -> figures.computeIfAbsent(name + " at " + rate, first -> new ArrayList<>())
                                    .add(value));
                }
            }
        });
        figures.forEach((name, values) -> System.out.println("workers: " + name + ": " + Rig.spread(values)));
    }

    /** The same pipeline with and without workers, in turn on one broker. */
    void agreement() throws IOException, InterruptedException {
        Map<String, List<Double>> figures = new TreeMap<>();
        rig.withBroker(broker -> {
            for (int round = 0; round < rounds; round++) {
                for (String subject : List.of(
                        "--workload pipeline --framework client",
                        "--job examples/go/target/enrich --payload-file examples/orders.json")) {
                    for (String workers : List.of("", " --load-workers 2")) {
                        Result result = rig.results(
                                        "run --rate 500 --messages 5000 --warmup 30s --bootstrap-server " + broker + " "
                                                + subject + workers,
                                        List.of())
                                .values()
                                .iterator()
                                .next();
                        String name = result.origin().framework() + (workers.isEmpty() ? " alone" : " with workers");
                        figures.computeIfAbsent(name + ", due-seen p50", first -> new ArrayList<>())
                                .add(requireNonNull(result.spans().get(Span.DUE_SEEN.label()))
                                        .p50());
                        System.out.println("agreement: " + name + ": " + result.counts());
                    }
                }
            }
        });
        figures.forEach((name, values) -> System.out.println("agreement: " + name + ": " + Rig.spread(values)));
    }
}
