package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import bench.core.result.Counts;
import bench.core.result.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
@Order(1)
class KubernetesIT extends OnKubernetes {
    private static final String LONG = "run --rate 200 --duration 3m --warmup 0s";

    @BeforeAll
    static void start() throws IOException {
        start(Map.of());
    }

    @Test
    void runCountsEveryMessageOfEveryPodWithTheLeastRole() throws IOException {
        // Larger than a frame of the WebSocket, and than its buffers.
        Files.write(
                folder.resolve("orders.json"),
                IntStream.range(0, 40_000)
                        .mapToObj(id -> "{\"id\":" + id + ",\"note\":\"" + "é".repeat(40) + "\"}")
                        .toList());
        try (Bench bench = bench(
                "run --load-workers 2 --instances 2 --partitions 4 --rate 1000 --messages 5001 --warmup 2s --payload-file orders.json --verbose",
                SMALL)) {
            bench.awaitLine("warming up");
            assertThat(cluster.kubectl("get jobs,pods -n perf -o yaml"))
                    .contains("activeDeadlineSeconds")
                    .doesNotContain(Kubernetes.PASSWORD);
            assertThat(cluster.kubectl("logs -n perf -l bench/fork --tail -1"))
                    .contains("sasl.jaas.config")
                    .doesNotContain(Kubernetes.PASSWORD);
            Saved result = bench.exits(0).result("client-1");

            assertThat(result.counts())
                    .isEqualTo(new Counts(
                            5001, 5001, 0, 5001, 0, 0, 0, 0, result.counts().perPartition()));
            assertThat(result.workers())
                    .extracting(worker -> worker.name() + "@" + worker.node() + " " + worker.sent())
                    .containsExactly(
                            "load-1@node-1 2501", "load-2@node-1 2500", "reader-1@node-1 0", "reader-2@node-1 0");
            assertThat(result.spans().get("due-read").count()).isEqualTo(5001);
            assertThat(result.verdict().summary()).doesNotContain("pod-altered");
        }
    }

    @Test
    void failedPullIsWaitedOutAndWhatTheNamespaceAddsIsInTheResult() throws IOException {
        try (Bench bench = bench(
                "run --kubernetes admin --namespace mesh --image localhost/late:1 --rate 300 --messages 300 --warmup 0s",
                SMALL + "  terminationGracePeriodSeconds: 1\n")) {
            await().atMost(Bench.DEADLINE)
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> !bench.handle().isAlive()
                            || cluster.kubectl("get pods -n mesh")
                                            .lines()
                                            .filter(pod -> pod.contains("ImagePull"))
                                            .count()
                                    == 3);
            cluster.kubectl("set image pods -n mesh --all bench=" + Kubernetes.IMAGE);
            Saved result = bench.exits(0).result("client-1");

            assertThat(bench.stderr()).containsPattern("cannot start yet: .*ImagePull.*localhost/late:1");
            assertThat(result.counts().read()).isEqualTo(300);
            assertThat(result.verdict().findings())
                    .filteredOn(finding -> finding.code().equals("pod-altered"))
                    .extracting(Finding::message)
                    .satisfiesExactly(
                            limit -> assertThat(limit).contains("a CPU limit of 900m"),
                            sidecar -> assertThat(sidecar).contains("the sidecar proxy"));
            assertThat(result.environment().get("pods").toString()).contains("limits.cpu=900m", "sidecars=proxy");
        }
    }

    /** The file takes longer to reach its worker than a worker may be silent, and fills the socket's buffer. */
    @Test
    void laptopWithASlowUplinkAndACredentialPluginRuns() throws IOException {
        byte[] noise = new byte[150_000];
        new Random(1).nextBytes(noise);
        Files.writeString(
                folder.resolve("noise.json"),
                "{\"noise\":\"" + Base64.getEncoder().encodeToString(noise) + "\"}");
        Path plugin = Files.writeString(folder.resolve("login"), """
            echo 'A newer version is available.' >&2
            echo '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "'$1'"}}'
            """);
        try (SlowUplink uplink = new SlowUplink(cluster.port)) {
            Path kubeconfig = Files.writeString(
                    folder.resolve("kubeconfig"),
                    Files.readString(cluster.kubeconfig)
                            .replace(":" + cluster.port, ":" + uplink.port())
                            .replaceAll(
                                    "token: (\\w+)",
                                    "exec: {apiVersion: client.authentication.k8s.io/v1, command: sh, args: [" + plugin
                                            + ", $1]}"));
            variables = List.of("KUBECONFIG=" + kubeconfig, "JDK_JAVA_OPTIONS=-Djdk.httpclient.sendBufferSize=4096");
            try (Bench bench = bench(
                    "run --rate 10 --messages 10 --warmup 0s --payload-file noise.json --stall-timeout 12s", SMALL)) {
                assertThat(bench.exits(0).result("client-1").counts().read()).isEqualTo(10);
            }
        }
    }

    @Test
    void sweepWorksThere() throws IOException {
        try (Bench bench = bench("sweep --vary load-workers=1,2 --rate 300 --messages 300 --warmup 0s", SMALL)) {
            bench.exits(0);
            for (int workers : List.of(1, 2)) {
                Saved result = bench.result("load-workers=" + workers + "/client-1");
                assertThat(result.workers()).hasSize(workers + 1);
                assertThat(result.counts().read()).isEqualTo(300);
            }
        }
    }

    @Test
    void whatKeepsAPodFromRunningIsToldInKubernetesOwnWords() throws IOException {
        assertThat(failure("run --kubernetes nobody", SMALL))
                .contains("forbids this context to create jobs, delete jobs", "namespace perf");
        assertThat(failure("run --image localhost/missing:1 --start-timeout 15s", SMALL))
                .containsAnyOf("ErrImagePull", "ImagePullBackOff")
                .contains("had not started after 15s", "localhost/missing:1");
        assertThat(failure("run --image localhost/NoSuchName", SMALL)).contains("could not start: InvalidImageName");
        assertThat(failure("run --start-timeout 6s", SMALL.replace("50m", "999")))
                .contains("had not started after 6s", "Unschedulable", "Insufficient cpu");
        assertThat(failure("run --start-timeout 6s", SMALL + "  hostPID: true\n"))
                .contains("FailedCreate", "violates PodSecurity");
        assertThat(failure("run", SMALL + "  tolerance: []\n")).contains("unknown field", "tolerance");
        assertThat(failure("run", SMALL.replace("-XX:-AlwaysPreTouch", "-XX:+NoSuchFlag")))
                .containsPattern("exit code 1\\b")
                .contains("| Unrecognized VM option");
    }

    @Test
    void refusedTokenIsToldAsSuch() throws IOException {
        variables = List.of("KUBECONFIG="
                + Files.writeString(
                        folder.resolve("kubeconfig"),
                        Files.readString(cluster.kubeconfig).replace("token: ", "token: old")));

        assertThat(failure("run", SMALL)).contains("Unauthorized");
    }

    @Test
    void evictedWorkerMakesTheRunInvalid() throws IOException {
        try (Bench bench = bench(LONG, SMALL)) {
            bench.awaitLine("measuring");
            String pod = cluster.pods("load").get(0);
            cluster.kubectl("create --raw /api/v1/namespaces/perf/pods/" + pod + "/eviction -f "
                    + Files.writeString(
                            folder.resolve("eviction.json"),
                            "{\"apiVersion\":\"policy/v1\",\"kind\":\"Eviction\",\"metadata\":{\"name\":\"" + pod
                                    + "\"}}"));
            Saved result = bench.exits(1).result("client-1");

            assertThat(result.verdict().invalid()).isTrue();
            assertThat(result.verdict().findings().get(0).message())
                    .contains("load-1 on node-1 was lost", "EvictionByEvictionAPI");
            assertThat(bench.stderr()).contains("| This is load-1");
        }
    }

    @Test
    void ctrlCLeavesNothing() throws Exception {
        try (Bench bench = bench(LONG, SMALL)) {
            bench.awaitLine("measuring");
            assertThat(cluster.leftOvers()).hasSize(3 + 3 + 3);
            Bench.signal("INT", bench.handle());

            assertThat(bench.exits(130).result("client-1").verdict().has(Finding.Kind.INTERRUPTED))
                    .isTrue();
        }
    }

    @Test
    void afterKillTheWorkersEndAndKubernetesRemovesThem() throws Exception {
        try (Bench bench = bench(LONG, SMALL)) {
            Bench.signal("KILL", bench.awaitLine("measuring").handle());

            await().atMost(Duration.ofMinutes(2))
                    .pollInterval(Duration.ofSeconds(3))
                    .untilAsserted(() -> assertThat(cluster.leftOvers()).isEmpty());
        }
    }
}
