package bench.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A real cluster from {@code .ci/kubernetes}, with a Kafka that wants a login. From here only its API server can be
 * reached. The namespace {@code perf} enforces the restricted Pod Security Standard, and has the shipped role for {@code runner}.
 * The namespace {@code mesh} gives each pod a CPU limit and a sidecar.
 */
final class Kubernetes implements AutoCloseable {
    static final String BROKER = "10.88.0.1:9092";
    static final String PASSWORD = "correct-horse-7";
    static final String IMAGE = "localhost/bench:test";

    static final String LOGIN = """
            security.protocol=SASL_PLAINTEXT
            sasl.mechanism=PLAIN
            sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="me" password="%s";
            """.formatted(PASSWORD);

    private static final String OBJECTS = """
        apiVersion: v1
        kind: Namespace
        metadata: {name: perf, labels: {pod-security.kubernetes.io/enforce: restricted}}
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: bench, namespace: perf}
        roleRef: {kind: Role, name: bench}
        subjects: [{kind: User, name: runner}]
        ---
        apiVersion: v1
        kind: Namespace
        metadata: {name: mesh}
        ---
        apiVersion: v1
        kind: LimitRange
        metadata: {name: defaults, namespace: mesh}
        spec: {limits: [{type: Container, default: {cpu: 900m}, defaultRequest: {cpu: 10m}}]}
        ---
        apiVersion: admissionregistration.k8s.io/v1beta1
        kind: MutatingAdmissionPolicy
        metadata: {name: proxy}
        spec:
          reinvocationPolicy: Never
          matchConstraints:
            namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: mesh}}
            resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
          mutations:
            - patchType: JSONPatch
              jsonPatch:
                expression: >
                  [JSONPatch{op: "add", path: "/spec/containers/-",
                    value: Object.spec.containers{name: "proxy", image: "localhost/pause:test"}}]
        ---
        apiVersion: admissionregistration.k8s.io/v1beta1
        kind: MutatingAdmissionPolicyBinding
        metadata: {name: proxy}
        spec: {policyName: proxy}
        ---
        apiVersion: v1
        kind: Pod
        metadata: {name: kafka, namespace: default}
        spec:
          hostNetwork: true
          nodeName: node-1
          automountServiceAccountToken: false
          restartPolicy: Never
          containers:
            - name: kafka
              image: %s
              command: [sh, -c]
              args:
                - |
                  echo 'node.id=1
                  process.roles=broker,controller
                  controller.quorum.voters=1@127.0.0.1:9093
                  controller.listener.names=CONTROLLER
                  listeners=SASL_PLAINTEXT://%s,CONTROLLER://127.0.0.1:9093
                  listener.security.protocol.map=SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
                  inter.broker.listener.name=SASL_PLAINTEXT
                  sasl.enabled.mechanisms=PLAIN
                  sasl.mechanism.inter.broker.protocol=PLAIN
                  listener.name.sasl_plaintext.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="me" password="%s" user_me="%3$s";
                  offsets.topic.replication.factor=1
                  offsets.topic.num.partitions=1
                  share.coordinator.state.topic.replication.factor=1
                  share.coordinator.state.topic.min.isr=1
                  share.coordinator.state.topic.num.partitions=1
                  auto.create.topics.enable=AUTO_CREATE
                  group.initial.rebalance.delay.ms=0
                  log.dirs=log' >kafka.properties
                  kafka() { java -Xmx600m -XX:TieredStopAtLevel=1 -Xverify:none -cp '/opt/bench/lib/broker/*' "$@"; }
                  kafka kafka.tools.StorageTool format --cluster-id MkU3OEVBNTcwNTJENDM2Qg --config kafka.properties
                  kafka kafka.Kafka kafka.properties
        """.formatted(IMAGE, BROKER, PASSWORD);

    final Path kubeconfig;
    final int port = Server.freePort();
    private final Path kubectl;
    private final Path folder;
    private final Process process;

    Kubernetes(Path folder, Map<String, String> variables) throws IOException {
        String binaries = System.getenv("BENCH_KUBERNETES");
        Tools.need("Kubernetes, which .ci/run installs and names in BENCH_KUBERNETES", binaries != null);
        this.folder = folder;
        kubectl = Path.of(binaries, "kubectl");
        kubeconfig = folder.resolve("kubeconfig");
        ProcessBuilder builder = new ProcessBuilder(
                        Bench.CHECKOUT.resolve(".ci/kubernetes").toString(),
                        binaries,
                        folder.toString(),
                        Integer.toString(port))
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile());
        builder.environment().putAll(variables);
        process = builder.start();
    }

    /** Takes a node off the bridge, or puts it back. */
    void link(int node, boolean up) throws IOException {
        process.getOutputStream().write((node + (up ? " up\n" : " down\n")).getBytes(UTF_8));
        process.getOutputStream().flush();
    }

    /** Takes whether the broker makes a topic that a client asks for, as one does that has outlived its fork. */
    void awaitUp(boolean makesTopics) throws IOException {
        Path log = folder.resolve("log");
        await().atMost(Duration.ofMinutes(15))
                .until(() -> !process.isAlive() || Bench.read(log).endsWith("ready\n"));
        assertThat(Bench.read(log)).endsWith("ready\n");
        kubectl("apply -f "
                + Files.writeString(
                        folder.resolve("objects.yaml"), OBJECTS.replace("AUTO_CREATE", Boolean.toString(makesTopics))));
        for (String role : List.of("role", "job-role")) {
            kubectl("apply -n perf -f " + Bench.CHECKOUT.resolve("kubernetes/" + role + ".yaml"));
        }
        kubectl("create rolebinding bench-job -n perf --role bench-job --user runner");
        await().atMost(Bench.DEADLINE)
                .pollInterval(Duration.ofSeconds(2))
                .ignoreExceptions()
                .until(() -> kubectl("logs kafka").contains("Kafka Server started"));
    }

    /** As the cluster's administrator. The line is split at spaces. */
    String kubectl(String line) throws IOException {
        Process call = new ProcessBuilder(Stream.concat(
                                Stream.of(
                                        "timeout",
                                        "60",
                                        kubectl.toString(),
                                        "--kubeconfig",
                                        kubeconfig.toString(),
                                        "--cache-dir",
                                        folder.resolve("cache").toString()),
                                Stream.of(line.split(" ", -1)))
                        .toList())
                .redirectErrorStream(true)
                .start();
        String output = new String(call.getInputStream().readAllBytes(), UTF_8);
        if (call.onExit().join().exitValue() != 0) {
            throw new IOException("kubectl " + line + ": " + output);
        }
        return output;
    }

    /** A Deployment of the job in the namespace {@code default}, from the topic {@code orders} to {@code enriched}. */
    void deployService() throws IOException {
        Path client =
                Files.writeString(folder.resolve("client.properties"), LOGIN + "bootstrap.servers=" + BROKER + "\n");
        kubectl("create secret generic enrich --from-file " + client);
        kubectl("apply -f " + Files.writeString(folder.resolve("service.yaml"), """
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: enrich}
                spec:
                  selector: {matchLabels: {app: enrich}}
                  template:
                    metadata: {labels: {app: enrich}}
                    spec:
                      volumes: [{name: client, secret: {secretName: enrich}}]
                      containers:
                        - name: enrich
                          image: localhost/job:copies
                          volumeMounts: [{name: client, mountPath: /client}]
                          env:
                            - {name: BENCH_CLIENT_CONFIG, value: /client/client.properties}
                            - {name: BENCH_INPUT_TOPIC, value: orders}
                            - {name: BENCH_OUTPUT_TOPIC, value: enriched}
                            - {name: BENCH_GROUP_ID, value: enrich}
                """));
        kubectl("rollout status deployment enrich");
        for (String topic : List.of("orders", "enriched")) {
            kubectl("exec deployment/enrich -- java -cp /opt/job:/opt/job/* " + SampleJob.class.getName() + " makes "
                    + topic);
        }
    }

    List<String> pods(String role) throws IOException {
        return kubectl("get pods -n perf -o name -l bench/role=" + role)
                .lines()
                .map(name -> name.replace("pod/", ""))
                .toList();
    }

    /** The Jobs and pods of the two namespaces, and the partitions on the broker that are not being deleted. */
    List<String> leftOvers() throws IOException {
        return Stream.concat(
                        kubectl(
                                        "get jobs,pods,secrets -A -o name --field-selector metadata.namespace!=default,metadata.namespace!=kube-system")
                                .lines(),
                        kubectl("exec kafka -- ls log").lines().filter(name -> name.matches("bench-.*-\\d+")))
                .toList();
    }

    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
        await().atMost(Bench.DEADLINE).until(() -> !process.isAlive());
    }
}
