package bench.runner.plan;

import bench.core.Subcommand;
import bench.core.UsageError;
import bench.core.ledger.observe.KeySpec;
import bench.core.result.Point;
import bench.core.setting.ClusterSettings;
import bench.core.setting.ConditionSettings;
import bench.core.setting.JobSettings;
import bench.core.setting.LoadSettings;
import bench.core.setting.RunSettings;
import bench.core.setting.Scenario;
import bench.core.setting.Setting;
import bench.core.setting.SubjectSettings;
import bench.core.setting.ThroughputSettings;
import bench.core.setting.TopicSettings;
import bench.core.spec.JobSpec;
import bench.core.spec.RunSpec;
import bench.core.value.JobVariables;
import bench.core.value.UsersJob;
import bench.producers.JobPayloads;
import bench.producers.PayloadFile;
import bench.producers.ShapedRecords;
import bench.runner.engine.EngineCatalog;
import bench.runner.engine.EngineChecks;
import bench.runner.engine.EngineDescriptor;
import bench.runner.engine.PropertyChecks;
import bench.runner.kafka.BrokerJars;
import bench.runner.kubernetes.Manifests;
import bench.runner.kubernetes.PodTemplate;
import bench.runner.process.CpuLimit;
import bench.runner.process.Jvm;
import bench.runner.process.Spinners;
import bench.runner.worker.SettingsBundle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Makes and checks the plans of scenarios. It reads each payload file once, however many of them name it. */
public final class Plans {
    private final Map<List<Object>, PayloadFile> files = new HashMap<>();

    /** One for each framework, and then one for each of the user's jobs. */
    public List<Plan> of(Scenario typed) {
        Scenario given = withoutSpinnersIfUnfair(List.of(typed)).get(0);
        List<Plan> plans = new ArrayList<>();
        if (JobSettings.hasFrameworks(given)) {
            plans.addAll(ofOneKind(JobSettings.forFrameworks(given)));
        }
        if (JobSettings.any(given)) {
            List<String> jobs =
                    JobSettings.jobs(given).stream().map(UsersJob::name).toList();
            if (Set.copyOf(jobs).size() < jobs.size()) {
                throw UsageError.must(
                        "--job, --job-image and --deployed", "each have another name", String.join(", ", jobs));
            }
            JobVariables.check(given.get(JobSettings.JOB_ENV), JobSettings.jobs(given));
        }
        for (Scenario job : JobSettings.forEachJob(given)) {
            String name = job.get(SubjectSettings.FRAMEWORK);
            if (plans.stream().anyMatch(plan -> plan.engine().name().equals(name))) {
                throw UsageError.must("--job", "have another name than the frameworks beside it", name);
            }
            plans.addAll(ofOneKind(job));
        }
        return plans;
    }

    /** Of the points of a sweep or a versus, each framework once at each. */
    public List<Plan> of(List<Scenario> points, UnaryOperator<Scenario> withCommandConfig) {
        List<Plan> plans = new ArrayList<>();
        Set<List<Object>> taken = new HashSet<>();
        for (Scenario scenario : withoutSpinnersIfUnfair(points)) {
            try {
                of(withCommandConfig.apply(scenario)).stream()
                        .filter(plan -> taken.add(List.of(plan.engine().name(), plan.point())))
                        .forEach(plans::add);
            } catch (UsageError e) {
                throw new UsageError(scenario.point().prefix() + e.getMessage());
            }
        }
        return plans;
    }

    /** The spinners would take cores from a job in another control group. What is compared with it goes without them too. */
    private static List<Scenario> withoutSpinnersIfUnfair(List<Scenario> points) {
        boolean elsewhere = points.stream()
                .anyMatch(point -> JobSettings.jobs(point).stream().anyMatch(UsersJob::inContainers)
                        || (point.has(ConditionSettings.CPU_LIMIT) && !CpuLimit.staysInOwnGroup()));
        return points.stream()
                .map(point -> elsewhere && point.is(RunSettings.KEEP_AWAKE, "auto")
                        ? point.with(RunSettings.KEEP_AWAKE, "off")
                        : point)
                .toList();
    }

    /** The lines of YAML for one fork of each plan that runs on Kubernetes. */
    public static List<String> manifests(List<Plan> plans) {
        List<String> lines = new ArrayList<>();
        for (Plan plan : plans) {
            if (!plan.spec().cluster().reachable()) {
                lines.add("# " + plan.label());
                Manifests.yaml(plan.spec()).lines().forEach(lines::add);
            }
        }
        return lines;
    }

    /** Takes where to put what there is to say of each file. */
    private JobPayloads.Reader reader(RunSpec spec, List<String> notes) {
        Optional<String> separator = spec.payload().separator();
        boolean forJob = spec.job().isPresent();
        return (flag, path) -> {
            PayloadFile file = files.computeIfAbsent(
                    List.of(flag, path, separator, forJob), key -> PayloadFile.read(flag, path, separator, forJob));
            file.notes().stream().filter(note -> !notes.contains(note)).forEach(notes::add);
            return file;
        };
    }

    List<Plan> ofOneKind(Scenario given) {
        Scenario scenario = completed(given);
        String names = scenario.get(SubjectSettings.FRAMEWORK);
        List<EngineDescriptor> selected =
                SubjectSettings.workload(scenario).tracking().probed()
                        ? EngineCatalog.installed(scenario.get(SubjectSettings.ENGINE_DIR))
                                .select(names)
                        : List.of(EngineDescriptor.ofJob(names));
        List<Combination> asked = selected.stream()
                .map(engine -> new Combination(shareOf(engine, scenario), engine, selected))
                .toList();
        List<String> notes = new ArrayList<>();
        List<Combination> able = new ArrayList<>();
        for (Combination one : asked) {
            // An engine that was asked for by its own name is refused instead.
            boolean named = Stream.of(names.split(",", -1))
                    .map(String::strip)
                    .anyMatch(one.engine().name()::equals);
            Compatibility.lack(one)
                    .filter(why -> !named)
                    .ifPresentOrElse(
                            why -> notes.add(one.engine().name() + " is left out: " + why + "."), () -> able.add(one));
        }
        List<Combination> checked = able.isEmpty() ? asked : able;
        checked.forEach(Compatibility::check);
        Limits.check(checked.get(0));
        List<EngineDescriptor> engines =
                checked.stream().map(Combination::engine).toList();
        for (Setting<Map<String, String>> setting :
                List.of(SubjectSettings.CONSUMER_PROPERTY, SubjectSettings.ENGINE_PROPERTY)) {
            PropertyChecks.checkScopes(setting.flag(), scenario.get(setting), engines);
        }
        checked.forEach(Plans::checkValues);
        JobPayloads.Reader reader = reader(checked.get(0).spec(), notes);
        PayloadFile file = checked.get(0)
                .spec()
                .payload()
                .file()
                .map(path -> reader.read("--payload-file", path))
                .orElse(PayloadFile.NONE);
        List<Plan> plans = new ArrayList<>();
        for (Combination one : checked) {
            RunSpec spec = one.spec();
            Optional<JobPayloads> inputs =
                    spec.job().filter(job -> job.payloadTopic().isEmpty()).map(job -> JobPayloads.of(spec, reader));
            spec.load().measured().replay().ifPresent(replay -> checkReplay(spec, notes));
            plans.add(new Plan(given, one.scenario(), spec, one.engine(), file, inputs, notes, this));
        }
        checkMachine(plans.get(0));
        return plans;
    }

    /** With the defaults that are not the settings' own to give. */
    private static Scenario completed(Scenario given) {
        // An existing topic's partitions are not known yet, so any parallelism passes for now.
        int readers = given.has(SubjectSettings.PARALLELISM) ? given.get(SubjectSettings.PARALLELISM) : 1;
        Scenario scenario =
                TopicSettings.borrowsTopic(given) ? given.withDefault(TopicSettings.PARTITIONS, readers) : given;
        boolean allOurs = scenario.is(ClusterSettings.KAFKA, "embedded")
                && SubjectSettings.REMOTE.stream().noneMatch(scenario::has);
        String keepAwake = Spinners.wanted(scenario.get(RunSettings.KEEP_AWAKE), allOurs) ? "on" : "off";
        // Kafka's producer lingers 5 ms by default, which would hide everything else.
        List<String> properties = new ArrayList<>(List.of("linger.ms=0"));
        properties.addAll(scenario.texts(LoadSettings.PRODUCER_PROPERTY));
        return scenario.with(RunSettings.KEEP_AWAKE, keepAwake).with(LoadSettings.PRODUCER_PROPERTY, properties);
    }

    private static Scenario shareOf(EngineDescriptor engine, Scenario scenario) {
        // The effect on this framework of a sweep's value for another would be noise.
        Point point = scenario.point().values().keySet().stream()
                .filter(key -> key.matches("((consumer|engine)-property|job-env)\\.[\\w.-]+:.*")
                        && !engine.answersTo(key.substring(key.indexOf('.') + 1, key.indexOf(':'))))
                .reduce(scenario.point(), Point::without, (first, second) -> first);
        Scenario own = scenario.with(SubjectSettings.FRAMEWORK, engine.name()).at(point);
        for (Setting<Map<String, String>> setting :
                List.of(SubjectSettings.CONSUMER_PROPERTY, SubjectSettings.ENGINE_PROPERTY, JobSettings.JOB_ENV)) {
            own = own.withPairs(setting, engine.ownShare(scenario.get(setting)));
        }
        if (engine.value("reader-per-partition").equals("true") && own.has(TopicSettings.TOPICS)) {
            own = own.withDefault(
                    SubjectSettings.PARALLELISM,
                    Math.min(10_000, (long) own.get(TopicSettings.TOPICS) * own.get(TopicSettings.PARTITIONS)));
        }
        boolean drains = own.command() == Subcommand.THROUGHPUT
                && SubjectSettings.workload(own).reads();
        return drains && engine.offers("offset-commit")
                ? own.withDefault(ThroughputSettings.OFFSET_COMMIT, "none")
                : own;
    }

    /** Those that only Kafka or the engine can judge. */
    private static void checkValues(Combination one) {
        RunSpec spec = one.spec();
        if (spec.observe().isEmpty()) {
            PropertyChecks.checkLoad(spec);
        }
        spec.observe().ifPresent(observed -> {
            var unused = List.of(
                    new KeySpec("--input-key", observed.inputKey()), new KeySpec("--output-key", observed.outputKey()));
            PropertyChecks.checkObserver(spec.engine().consumerProperties());
        });
        if (spec.workload().tracking().probed()) {
            EngineChecks.check(spec, one.engine());
        }
    }

    private static void checkReplay(RunSpec spec, List<String> notes) {
        String inputKey = spec.job().map(JobSpec::inputKey).orElse("key");
        if (ShapedRecords.takesValues(spec) && new KeySpec("--input-key", inputKey).readsValue()) {
            throw UsageError.must(
                    "--input-key", "be key or header:NAME, since the fields of recorded payloads repeat", inputKey);
        } else if (!ShapedRecords.takesKeys(spec)) {
            notes.add(
                    "The recorded keys are not sent to " + spec.engine().name()
                            + ", whose inputs need keys of their own. The partitions are as recorded. To send the keys, match by a header or a field, without --key-field.");
        }
    }

    private static void checkMachine(Plan plan) {
        RunSpec spec = plan.spec();
        Jvm.check(spec.cluster().brokers().jvm(), "broker");
        if (spec.cpuLimit().isPresent()
                && spec.job().filter(job -> job.job().image()).isEmpty()) {
            CpuLimit.check();
        }
        spec.workers().ifPresent(workers -> {
            SettingsBundle.check(plan.scenario(), plan.payloadFile().documents(), plan.inputs());
            workers.pods().ifPresent(PodTemplate::ofWorkers);
            workers.pods().ifPresent(PodTemplate::ofJob);
        });
        if (spec.cluster().embedded()) {
            var unused = BrokerJars.version(spec.cluster().brokers());
            plan.disk().check(plan.preloadedMessages(), plan.bytesOnDisk());
        }
    }
}
