package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** A cluster for a class of tests, and bench as the least role runs it there. One is up at a time. */
@ResourceLock("kubernetes")
abstract class OnKubernetes {
    static final String SMALL = """
        spec:
          containers:
            - resources: {requests: {cpu: 50m, memory: 100Mi}}
              env: [{name: _JAVA_OPTIONS, value: "-XX:TieredStopAtLevel=1 -XX:-AlwaysPreTouch -Xverify:none"}]
        """;

    @TempDir
    static Path home;

    static Kubernetes cluster;

    @TempDir
    Path folder;

    List<String> variables = List.of("KUBECONFIG=" + cluster.kubeconfig);

    /** Takes the variables for {@code .ci/kubernetes}. */
    static void start(Map<String, String> variables) throws IOException {
        cluster = new Kubernetes(home, variables);
        // Nothing can stop the job on a node that is cut off before it has asked for its topic again.
        cluster.awaitUp(!variables.containsKey("NODES"));
    }

    @AfterAll
    static void stop() throws IOException {
        if (cluster != null) {
            cluster.close();
        }
    }

    @AfterEach
    void nothingIsLeftAndNoFileHasTheSecret() throws IOException {
        // Kubernetes removes a job's Secrets a moment after their owner.
        await().atMost(Duration.ofSeconds(20))
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> assertThat(cluster.leftOvers()).isEmpty());
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(Files::isRegularFile)
                            .filter(file -> Bench.read(file).contains(Kubernetes.PASSWORD)))
                    .containsExactly(folder.resolve("client.properties"));
        }
    }

    /** Of an option that the line gives again, the later counts. */
    Bench bench(String line, String template) throws IOException {
        Files.writeString(folder.resolve("pod.yaml"), template);
        Files.writeString(folder.resolve("client.properties"), Kubernetes.LOGIN);
        String ours =
                " --out out --kubernetes runner --namespace perf --pod-template pod.yaml --command-config client.properties --image "
                        + Kubernetes.IMAGE + " --bootstrap-server " + Kubernetes.BROKER + " ";
        return new Bench(
                folder,
                Stream.of(
                                Stream.of("env"),
                                variables.stream(),
                                Stream.of(Bench.HOME.resolve("bin/bench").toString()),
                                Stream.of((line + " ")
                                        .replaceFirst(" ", ours)
                                        .strip()
                                        .split(" ", -1)))
                        .flatMap(words -> words)
                        .toList());
    }

    String failure(String line, String template) throws IOException {
        try (Bench bench = bench(line, template)) {
            return bench.exits(1).stdout() + bench.stderr();
        }
    }

    /** The options for a build of {@link SampleJob} that behaves so. */
    String job(String behaviour) throws IOException {
        Files.writeString(folder.resolve("job.yaml"), """
                spec:
                  securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
                  containers:
                    - args: [%s]
                      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
                """.formatted(behaviour));
        return " --job-pod-template job.yaml --job-image localhost/job:copies";
    }
}
