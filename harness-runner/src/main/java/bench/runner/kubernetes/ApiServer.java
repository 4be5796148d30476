package bench.runner.kubernetes;

import static java.util.Objects.requireNonNullElse;

import bench.api.internal.Causes;
import bench.api.internal.Threads;
import bench.core.UsageError;
import bench.core.spec.WorkerSpec;
import bench.runner.process.RunFailure;
import bench.runner.process.Supervisor;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReviewBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.WebSocketHandshakeException;
import io.fabric8.kubernetes.client.utils.TokenRefreshInterceptor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The user's Kubernetes, as a context of their kubeconfig reaches it. Each call is supervised, and has a deadline. */
final class ApiServer implements AutoCloseable {
    /** All that workers need, as group, resource and verb. kubernetes/role.yaml grants the same. */
    static final List<String> RIGHTS = List.of(
            "batch jobs create",
            "batch jobs delete",
            " pods get",
            " pods list",
            " pods watch",
            " pods/attach get",
            " pods/attach create",
            " pods/log get",
            " events list");

    /** And these for {@code --job-image}, which kubernetes/job-role.yaml grants. A Secret goes with the Job that owns it. */
    static final List<String> JOB_RIGHTS = List.of(" pods create", " pods delete", " secrets create");

    private static final Duration DEADLINE = Duration.ofSeconds(60);

    final KubernetesClient client;
    final String namespace;
    private final Supervisor supervisor;

    ApiServer(Kubeconfig kubeconfig, WorkerSpec.Pods where, Duration startTimeout, Supervisor supervisor) {
        this.supervisor = supervisor;
        Config config = kubeconfig.config();
        namespace = where.namespace().orElse(requireNonNullElse(config.getNamespace(), "default"));
        config.setNamespace(namespace);
        config.setRequestRetryBackoffLimit(3);
        // Over HTTP/2 the API server hangs up on a token that it refuses, and the JDK then reports that and not the
        // 401.
        config.setHttp2Disable(true);
        Optional<PluginToken> token =
                kubeconfig.plugin().map(plugin -> logIn(plugin, config, startTimeout, supervisor));
        try {
            client = new KubernetesClientBuilder()
                    .withConfig(config)
                    .withHttpClientBuilderConsumer(http ->
                            token.ifPresent(own -> http.addOrReplaceInterceptor(TokenRefreshInterceptor.NAME, own)))
                    .build();
        } catch (RuntimeException e) {
            throw new UsageError("The certificates or keys of --kubernetes " + where.context() + " cannot be used: "
                    + Causes.describe(e));
        }
    }

    /** The first time, the plug-in may wait for a person at a browser. */
    private static PluginToken logIn(CredentialPlugin plugin, Config config, Duration limit, Supervisor supervisor) {
        Queue<String> remarks = new ConcurrentLinkedQueue<>();
        Supervisor.Registration showing = supervisor.watch(() -> Stream.generate(remarks::poll)
                .takeWhile(Objects::nonNull)
                .forEach(line -> supervisor.progress().note("The credential plug-in says: " + line)));
        CredentialPlugin.Credential credential;
        try (showing) {
            credential = supervisor.call(
                    () -> plugin.run(limit, remarks::add), limit.plus(DEADLINE), "The credential plug-in");
        } catch (ExecutionException e) {
            throw RunFailure.of("Cannot log in to Kubernetes at " + config.getMasterUrl() + ": " + reason(e), e);
        }
        if (!credential.certificate().isEmpty()) {
            config.setClientCertData(credential.certificate());
            config.setClientKeyData(credential.key());
            config.setClientKeyAlgo(Config.getKeyAlgorithm(null, credential.key()));
        }
        return new PluginToken(plugin, credential);
    }

    /** Takes what is being done, to follow "Cannot". */
    <T> T call(String what, Callable<T> work) {
        return await(what, begin(work));
    }

    /** For calls that are to run side by side. */
    static <T> Future<T> begin(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Threads.daemon("bench-kubernetes", task);
        return task;
    }

    /** For calls that are made where the supervisor cannot wait. */
    static <T> CompletableFuture<T> async(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> Threads.daemon("bench-kubernetes", task));
    }

    <T> T await(String what, Future<T> call) {
        try {
            return supervisor.get(call, DEADLINE, "Kubernetes at " + client.getMasterUrl());
        } catch (ExecutionException e) {
            throw RunFailure.of("Cannot " + what + " on Kubernetes at " + client.getMasterUrl() + ": " + reason(e), e);
        } finally {
            call.cancel(true);
        }
    }

    /** The outermost cause that has words of Kubernetes or of the plug-in, or else the innermost. */
    static String reason(Throwable thrown) {
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof CredentialPlugin.Failure) {
                return String.valueOf(cause.getMessage());
            } else if (cause instanceof KubernetesClientException refusal && refusal.getStatus() != null) {
                return PodTrouble.words(
                        requireNonNullElse(refusal.getStatus().getReason(), "HTTP " + refusal.getCode()),
                        refusal.getStatus().getMessage());
            } else if (cause instanceof WebSocketHandshakeException refusal) {
                return "HTTP " + refusal.getResponse().code();
            }
        }
        return Causes.describe(thrown);
    }

    /** Before anything is made, since the right to remove it is among them. */
    void checkRights(boolean runsJob) {
        List<String> lacking = new ArrayList<>();
        for (String right : Stream.concat(RIGHTS.stream(), runsJob ? JOB_RIGHTS.stream() : Stream.empty())
                .toList()) {
            String[] words = right.split(" ", -1);
            String[] resource = words[1].split("/", -1);
            var review = new SelfSubjectAccessReviewBuilder()
                    .withNewSpec()
                    .withNewResourceAttributes()
                    .withNamespace(namespace)
                    .withGroup(words[0])
                    .withResource(resource[0])
                    .withSubresource(resource.length > 1 ? resource[1] : null)
                    .withVerb(words[2])
                    .endResourceAttributes()
                    .endSpec()
                    .build();
            var reviews = client.authorization().v1().selfSubjectAccessReview();
            var answer = call("ask for the rights of this context", () -> reviews.create(review))
                    .getStatus();
            if (!answer.getAllowed()) {
                lacking.add(PodTrouble.words(words[2] + " " + words[1], answer.getReason()));
            }
        }
        if (!lacking.isEmpty()) {
            throw RunFailure.of(
                    "Kubernetes forbids this context to " + String.join(", ", lacking) + " in the namespace "
                            + namespace + ". Check --namespace, or ask for the role in kubernetes/role.yaml"
                            + (runsJob ? ", and for --job-image that in kubernetes/job-role.yaml." : "."));
        }
    }

    @Override
    public void close() {
        client.close();
    }
}
