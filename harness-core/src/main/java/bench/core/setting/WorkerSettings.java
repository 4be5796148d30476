package bench.core.setting;

import static bench.core.setting.Trait.ANNOUNCED;

import bench.core.value.Types;
import java.nio.file.Path;

/** The settings for a load that is spread over processes, on this machine or on Kubernetes. */
public final class WorkerSettings {
    public static final int MAX_WORKERS = 200;

    public static final Setting<Integer> LOAD_WORKERS = Setting.number("load-workers", 1, MAX_WORKERS)
            .help(
                    "Processes that share the schedule, and send histograms in place of samples: at most 16 here, or 200 on Kubernetes. Default: none, or 1 with --kubernetes.")
            .observed()
            .initially(WorkerSettings::any, "1");

    public static final Setting<String> KUBERNETES = Setting.option("kubernetes", "CONTEXT", Types.TEXT)
            .help(
                    "Run the load workers, and the instances of the engine or of --job-image, as pods in this context of your kubeconfig.")
            .is(ANNOUNCED)
            .observed();

    public static final Setting<String> NAMESPACE = Setting.option(
                    "namespace",
                    "NAME",
                    Types.matching(
                            "[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?", "be up to 63 lower-case letters, digits and dashes"))
            .help("The namespace of the Jobs. Default: that of the context.")
            .is(ANNOUNCED)
            .observed();

    public static final Setting<String> IMAGE = Setting.option(
                    "image",
                    "IMAGE",
                    Types.matching("\\w[\\w./:@\\[\\]-]{0,511}", "be an image such as registry.example.com/bench:1"))
            .help("The image of the Jobs, built from this version's Dockerfile.")
            .is(ANNOUNCED)
            .observed();

    public static final Setting<Path> POD_TEMPLATE = Setting.option("pod-template", "FILE", Types.PATH)
            .help("A pod in YAML, for the Jobs' resources, tolerations and the like.")
            .is(ANNOUNCED)
            .observed();

    private WorkerSettings() {}

    public static boolean any(Scenario scenario) {
        return scenario.has(LOAD_WORKERS) || scenario.has(KUBERNETES);
    }
}
