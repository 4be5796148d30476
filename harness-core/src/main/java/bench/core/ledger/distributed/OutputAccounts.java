package bench.core.ledger.distributed;

import bench.core.ledger.TopicBook;
import bench.core.ledger.fault.FaultTimeline;
import bench.core.ledger.fault.InjectedFault;
import bench.core.result.Answers;
import bench.core.result.Details;
import bench.core.spec.RunSpec;
import bench.core.summary.Floors;
import bench.core.summary.Summary;
import bench.core.summary.Tally;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The sum of the load workers' accounts of their outputs. Each is added as it comes, so that memory holds only a few. */
public final class OutputAccounts implements Settlement {
    private final boolean ofAJob;
    private final List<LoadLedger.Account> loads;
    private final List<Tally> byWorker = new ArrayList<>();
    private final List<Details.BrokerClock> brokers = new ArrayList<>();
    private final Summary sum;
    private final Floors floors;
    private final Optional<FaultTimeline> timeline;
    private final Optional<TopicBook> topics;
    private Details.OutputCounts outputs = OutputLedger.Account.NONE.outputs();
    private Answers answers = OutputLedger.Account.NONE.answers();

    /**
     * Of a step that began at this time.
     *
     * @param loads the accounts of the sends, of workers that have stopped
     * @param topics an empty book like theirs
     */
    public OutputAccounts(
            MergedLedger.Setup setup,
            RunSpec spec,
            long startMicros,
            List<LoadLedger.Account> loads,
            List<InjectedFault> faults,
            Optional<TopicBook> topics) {
        this.ofAJob = spec.job().isPresent();
        this.loads = loads;
        this.topics = topics;
        this.sum = new Summary(setup.headline(), setup.numbering().partitions(), startMicros);
        this.floors = new Floors(setup.numbering().partitions(), 1);
        this.timeline = Optional.of(new FaultTimeline(0, ofAJob))
                .filter(any -> spec.faults().any());
        timeline.ifPresent(ticks -> {
            ticks.begin(startMicros);
            faults.forEach(ticks::add);
        });
    }

    /** In the order of the workers. */
    public void add(OutputLedger.Account account) {
        Tally own = new Tally();
        account.counts().forEach(own::add);
        byWorker.add(own);
        sum.add(account.summary());
        floors.add(account.floors());
        Optional.ofNullable(account.broker()).ifPresent(brokers::add);
        outputs = outputs.plus(account.outputs());
        answers = answers.plus(account.answers());
        Optional.ofNullable(account.timeline())
                .ifPresent(ticks -> timeline.orElseThrow().add(ticks));
        Optional.ofNullable(account.topics())
                .ifPresent(book -> topics.orElseThrow().add(book));
    }

    @Override
    public List<LoadLedger.Account> loads() {
        return loads;
    }

    @Override
    public List<Tally> byWorker() {
        return byWorker;
    }

    @Override
    public void addTo(Summary summary) {
        summary.plusTalliesOf(sum);
        summary.senders.addAll(sum.senders);
        summary.growths.addAll(sum.growths);
        summary.creeps.addAll(sum.creeps);
        summary.add(floors);
        // For a framework the counts say what is pending or missing, and these would count it again.
        summary.details.addAll(
                ofAJob
                        ? List.of(outputs, answers)
                        : List.of(
                                new Details.OutputCounts(outputs.seen(), 0, 0, outputs.wrong(), outputs.duplicate())));
        timeline.ifPresent(ticks -> summary.details.addAll(ticks.details(summary.endMicros())));
        topics.map(TopicBook::figures).ifPresent(summary.details::addAll);
        topics.flatMap(TopicBook::fanOut).ifPresent(summary.findings::add);
    }

    /** Each worker has a correction of its own, from its acks. This is the least certain. */
    @Override
    public Optional<Details.BrokerClock> brokerClock(long correctionMicros) {
        return brokers.stream().max(Comparator.comparingDouble(Details.BrokerClock::uncertainty));
    }
}
