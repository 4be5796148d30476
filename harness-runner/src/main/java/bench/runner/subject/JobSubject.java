package bench.runner.subject;

import bench.core.ledger.Ledger;
import bench.core.result.Finding;
import bench.core.spec.RunSpec;
import bench.core.stats.OutputFields;
import bench.core.summary.Summary;
import bench.producers.JobRecords;
import bench.producers.SendLog;
import bench.producers.Source;
import bench.runner.kafka.Topics;
import bench.runner.process.RunFailure;
import bench.runner.process.Supervisor;
import bench.runner.scope.ForkScope;
import bench.runner.scope.StepListener;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The user's own job, as the process that sends its load and reads its answers meets it. */
final class JobSubject implements Subject, StepListener {
    private final Supervisor supervisor;
    private final Ledger ledger;
    private final JobRecords records;
    private final Markers markers;
    private final JobAnswers answers;
    private final SendLog sends;
    private final JobReadiness job;

    JobSubject(
            ForkScope scope,
            RunSpec spec,
            Wiring wiring,
            JobRecords records,
            JobAnswers answers,
            JobRegistry registry) {
        this.supervisor = scope.supervisor();
        this.ledger = wiring.ledger();
        this.records = records;
        this.answers = answers;
        this.markers = new Markers(ledger.setup().partitions(), records.numbers::markersMade);
        this.sends = new SendLog(records::expected, answers.offsets());
        Topics topics = wiring.topics();
        if (!spec.deployed()) {
            topics.startGroupAtEnd();
        }
        JobActivity activity = new JobActivity() {
            @Override
            public Set<String> members() {
                return topics.traces().members();
            }

            @Override
            public boolean hasRead() {
                return topics.wasRead(wiring.topic());
            }
        };
        var place = new JobReadiness.Place(
                records.topics(),
                topics.group(),
                answers.variables(),
                answers.silence(),
                activity,
                Optional.of(topics.traces()),
                registry);
        this.job = new JobReadiness(scope, spec, place, setup -> JobLauncher.local(scope, spec, setup));
    }

    @Override
    public void launch() {
        job.launcher.launch();
    }

    @Override
    public Instances<?> instances() {
        return job.launcher.instances();
    }

    @Override
    public SendLog sends() {
        return sends;
    }

    @Override
    public RunFailure failure(Finding.Kind kind, String what, String cause) {
        return job.launcher.failure(kind, what, cause);
    }

    @Override
    public boolean mayHaveJit() {
        return job.launcher.mayHaveJit();
    }

    @Override
    public boolean flushesByCount() {
        return job.flushesByCount();
    }

    @Override
    public Map<Integer, List<OutputFields>> outputSample() {
        return answers.sample();
    }

    @Override
    public List<StepListener> listeners() {
        return Stream.concat(Stream.of(answers, this), answers.readers().stream())
                .toList();
    }

    @Override
    public void addTo(Summary step) {
        job.addTo(step);
    }

    @Override
    public void report() {
        answers.drainTo(ledger, sends, markers, this);
    }

    @Override
    public void awaitReady(Source sender) {
        job.await(trials(sender));
    }

    @Override
    public BooleanSupplier chase(Source sender) {
        Chase.Inputs inputs = new Chase.Inputs() {
            @Override
            public State state() {
                return State.of(ledger);
            }

            @Override
            public void reachedEnd() {
                ledger.reachedEnd(supervisor.nowMicros());
            }
        };
        return job.chase(inputs, trials(sender));
    }

    private Trials trials(Source sender) {
        return new SentTrials(supervisor, sender, records::hurryMarkers, markers, answers::mismatch);
    }
}
