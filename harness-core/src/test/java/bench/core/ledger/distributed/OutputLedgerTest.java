package bench.core.ledger.distributed;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.Subcommand;
import bench.core.io.ResultJson;
import bench.core.ledger.Ledger;
import bench.core.ledger.LedgerSetup;
import bench.core.ledger.Recorder;
import bench.core.ledger.fault.InjectedFault;
import bench.core.result.Details;
import bench.core.result.FaultFigures;
import bench.core.result.Phase;
import bench.core.result.Span;
import bench.core.setting.Scenario;
import bench.core.spec.RunSpec;
import bench.core.summary.Count;
import bench.core.summary.Growth;
import bench.core.summary.Summary;
import bench.core.workload.Oracle;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Several workers' ledgers, added up, against one ordinary ledger that hears of the same messages. */
class OutputLedgerTest {
    private static final long START = 100_000_000;
    private static final int PARTITIONS = 4;
    private static final int MESSAGES = 12_000;
    private static final InjectedFault FAULT = new InjectedFault("kill-engine", START + 4_000_000, START + 6_000_000);

    private record Event(long atMicros, Runnable happens) {}

    /** Gives the times at which a message's outputs are seen. */
    private interface Job {
        List<Long> outputs(int number, long dueMicros);
    }

    private static RunSpec spec(boolean faults) {
        return RunSpec.of(Scenario.of(
                Subcommand.RUN,
                Map.of(
                        "job",
                        List.of("true"),
                        "rate",
                        List.of("1000"),
                        "fault",
                        faults ? List.of("kill-engine@4s") : List.of())));
    }

    /** Returns the summary of the workers, and then that of the one ledger. An ack may come after the output. */
    private static List<Summary> play(int workers, boolean faults, Job job) {
        RunSpec spec = spec(faults);
        Numbering numbering = new Numbering(workers, PARTITIONS);
        var setup = new MergedLedger.Setup(
                numbering, 0, true, true, false, true, MergedLedger.Setup.headlineOf(spec, true));
        List<OpenSeconds> seconds =
                Stream.generate(() -> new OpenSeconds(100)).limit(workers).toList();
        List<LoadLedger> sends = IntStream.range(0, workers)
                .mapToObj(worker -> new LoadLedger(setup, worker, seconds.get(worker)))
                .toList();
        List<OutputLedger> books = IntStream.range(0, workers)
                .mapToObj(worker ->
                        new OutputLedger(setup, spec, sends.get(worker), seconds.get(worker), Optional.empty()))
                .toList();
        Ledger alone = new Ledger(
                new LedgerSetup(
                        PARTITIONS,
                        1000,
                        false,
                        true,
                        true,
                        spec.workload(),
                        1,
                        false,
                        spec.faults().outage(),
                        Optional.empty()),
                Recorder.NONE);
        alone.beginStep(Phase.MEASURE, START);
        for (OutputLedger book : books) {
            book.expectMeasurement(START);
            book.beginStep(Phase.MEASURE, START);
        }
        List<Event> events = new ArrayList<>();
        for (int each = 0; each < MESSAGES; each++) {
            int number = each;
            long due = START + number * 1000L;
            long seq = numbering.seqOf(number);
            OutputLedger book = books.get(numbering.senderOf(number));
            events.add(new Event(due, () -> {
                alone.sent(number, number % PARTITIONS, due, due + 10, 0);
                book.sent(seq, number % PARTITIONS, due, due + 10, 0);
            }));
            events.add(new Event(due + 2500, () -> {
                alone.acked(number, number / PARTITIONS, due / 1000, due + 2500);
                book.acked(seq, number / PARTITIONS, due / 1000, due + 2500);
            }));
            job.outputs(number, due)
                    .forEach(seen -> events.add(new Event(seen, () -> {
                        alone.output(new Oracle.Output(number, 0), seen / 1000, seen);
                        book.seen(new Oracle.Output(seq, 0), "out", false, seen / 1000, seen);
                    })));
        }
        events.sort(Comparator.comparingLong(Event::atMicros));
        for (Event event : events) {
            event.happens().run();
            alone.advance(event.atMicros());
            books.forEach(book -> book.advance(event.atMicros()));
        }
        alone.reachedEnd(START + 20_000_000);
        alone.advance(START + 200_000_000);
        alone.steps().ticks.ifPresent(ticks -> ticks.add(FAULT));
        alone.finish(true);
        MergedLedger merged = new MergedLedger(setup, 100, Recorder.NONE);
        merged.beginStep(Phase.MEASURE, START);
        var accounts = new OutputAccounts(
                setup, spec, START, sends.stream().map(LoadLedger::account).toList(), List.of(FAULT), Optional.empty());
        for (int worker = 0; worker < workers; worker++) {
            books.get(worker).reachedEnd(START + 20_000_000);
            books.get(worker).advance(START + 200_000_000);
            accounts.add(asSent(books.get(worker).settle(true)));
            for (int second = 0; second < 30; second++) {
                merged.take(worker, seconds.get(worker).close(Long.MAX_VALUE).orElseThrow());
            }
        }
        merged.settle(accounts);
        return List.of(merged.summary(), alone.summary());
    }

    /** The ledger of the first of so many workers. */
    private static OutputLedger withOneMessageAcked(int workers) {
        var setup = new MergedLedger.Setup(new Numbering(workers, 1), 0, true, true, false, true, Span.APPEND_SEEN);
        OpenSeconds seconds = new OpenSeconds(100);
        OutputLedger book =
                new OutputLedger(setup, spec(false), new LoadLedger(setup, 0, seconds), seconds, Optional.empty());
        book.expectMeasurement(START);
        book.beginStep(Phase.MEASURE, START);
        book.sent(0, 0, START, START, 0);
        book.acked(0, 0, START / 1000, START + 100);
        return book;
    }

    private static OutputLedger.Account asSent(OutputLedger.Account account) {
        return ResultJson.MAPPER.convertValue(ResultJson.MAPPER.valueToTree(account), OutputLedger.Account.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5, 8, 12})
    void workersAddUpToWhatOneLedgerFindsOfAJobThatLosesRepeatsAndReorders(int workers) {
        Random random = new Random(workers);
        List<Summary> both = play(
                workers,
                false,
                (number, due) -> Stream.generate(() -> due + 1000 + (long) (3000 * Math.exp(random.nextGaussian())))
                        .limit(random.nextInt(50) == 0 ? 0 : random.nextInt(20) == 0 ? 2 : 1)
                        .toList());

        Summary merged = both.get(0);
        Summary alone = both.get(1);
        assertThat(merged.counts()).isEqualTo(alone.counts());
        assertThat(merged.counts().missing()).isGreaterThan(150);
        assertThat(merged.total.stats())
                .isEqualTo(alone.total.stats())
                .containsKeys("due-seen", "append-seen", "append-output");
        assertThat(merged.partition(2).stats()).isEqualTo(alone.partition(2).stats());
        assertThat(merged.details).hasSize(2).isSubsetOf(alone.details);
    }

    /** Partition 1 stands still from 4 s to 6 s. It loses what was due in the first 40 ms of that, and repeats the 100 ms before. */
    @ParameterizedTest
    @ValueSource(ints = {1, 3, 5})
    void costOfAFaultIsThatOfAllWorkersMessages(int workers) {
        List<Summary> both = play(workers, true, (number, due) -> {
            if (number % PARTITIONS != 1 || number < 3900 || number >= 6000) {
                return List.of(due + 3000);
            }
            return number < 4000
                    ? List.of(due + 3000, FAULT.untilMicros())
                    : number < 4040 ? List.of() : List.of(FAULT.untilMicros() + 1000);
        });

        FaultFigures fault =
                new Details(both.get(0).details).find(FaultFigures.class).orElseThrow();
        assertThat(List.of(fault.lost(), fault.duplicates())).containsExactly(10L, 25L);
        assertThat(fault.stall()).isEqualTo(2000);
        assertThat(both.get(1).details)
                .contains(
                        fault,
                        new Details(both.get(0).details)
                                .find(Details.FineTimeline.class)
                                .orElseThrow());
    }

    @Test
    void workerThatNeverCameToTheMeasuredLoadGivesNoAccountOfTheOneBefore() {
        OutputLedger book = withOneMessageAcked(1);
        book.seen(new Oracle.Output(0, 0), "out", false, START / 1000, START + 200);
        assertThat(book.settle(true).counts()).containsEntry(Count.READ, 1L);

        book.expectMeasurement(START + 5_000_000);

        assertThat(book.settle(true).counts()).isEmpty();
    }

    /** Of 25 workers, each has 120 of the partition's 3,000 messages. */
    @ParameterizedTest
    @ValueSource(ints = {1, 7, 25})
    void backlogOfOnePartitionIsFoundHoweverFewOfItsMessagesEachWorkerSent(int workers) {
        List<Summary> both = play(
                workers, false, (number, due) -> List.of(due + 3000 + (number % PARTITIONS == 1 ? number * 100L : 0)));

        assertThat(both.get(1).growths).extracting(Growth::partition).containsExactly(1);
        assertThat(both.get(0).growths).extracting(Growth::partition).containsOnly(1);
    }

    @Test
    void firstOutputCountsAlthoughAnotherWorkerTellsOfItAfterTheSecond() {
        OutputLedger book = withOneMessageAcked(2);

        book.seen(new Oracle.Output(0, 0), "out", false, START / 1000, START + 55_000);
        book.advance(START + 100_000);
        book.seen(new Oracle.Output(0, 0), "out", false, START / 1000, START + 5000);
        book.advance(START + 200_000);
        book.settle(true);

        assertThat(book.ledger.summary().total.stats().get("sent-seen").max()).isEqualTo(5);
    }
}
