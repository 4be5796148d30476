package bench.runner.subject;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import bench.api.internal.WallClock;
import bench.core.Subcommand;
import bench.core.ledger.Delivery;
import bench.core.ledger.Ledger;
import bench.core.ledger.TopicBook;
import bench.core.ledger.observe.KeySpec;
import bench.core.spec.InputTopics;
import bench.core.spec.JobSpec;
import bench.core.spec.RunSpec;
import bench.core.spec.TopicRoles;
import bench.core.stats.OutputFields;
import bench.core.summary.Summary;
import bench.core.value.JobVariables;
import bench.core.workload.Oracle;
import bench.producers.JobRecords;
import bench.producers.SendLog;
import bench.producers.schema.ValueDecoder;
import bench.runner.kafka.Topics;
import bench.runner.process.FailureSource;
import bench.runner.scope.ForkScope;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** A job's answers in the topics that it writes, matched to their inputs by key. */
final class JobOutputs implements JobAnswers {
    /** A job may well write a few records of its own as it starts. */
    private static final int HOPELESS_OUTPUTS = 10;

    private static final long HOPELESS_MICROS = 10_000_000;

    /** No fork sends so many, so a higher number that a record mentions is some other, such as a time. */
    private static final long MAX_MENTIONED = 1_000_000_000;

    private final ForkScope scope;
    private final TopicRoles named;
    private final KeySpec inputKey;
    private final KeySpec outputKey;
    private final boolean othersWrite;
    private final JobRecords records;
    private final ValueDecoder decoder;
    private final Optional<OutputSample> sample;
    private final Outputs outputs;
    private final Optional<Outputs> vias;
    private final Optional<TopicBook> book;
    private final TopicWatch byTopic;
    private final AtomicLong strangers = new AtomicLong();
    private volatile long firstStrangerMicros;
    private volatile String strangeKey = "";

    JobOutputs(
            ForkScope scope,
            JobPlan plan,
            Topics topics,
            InputTopics inputs,
            JobRecords records,
            ValueDecoder decoder) {
        RunSpec spec = plan.spec();
        JobSpec job = spec.job().orElseThrow();
        this.scope = scope;
        this.named = spec.topics().named();
        this.inputKey = new KeySpec("--input-key", job.inputKey());
        this.outputKey = new KeySpec("--output-key", job.outputKey());
        this.othersWrite = spec.topics().borrowsOutput();
        this.records = records;
        this.decoder = decoder;
        this.sample = Optional.of(new OutputSample(records, decoder, named, scope.secrets()))
                .filter(any -> spec.command() == Subcommand.VERSUS);
        List<Topics.Topic> answers = topics.outputs();
        List<Topics.Topic> ends = Stream.concat(
                        answers.stream(), topics.named("--dead-letter-topic", named.deadLetters()).stream())
                .toList();
        Duration limit = spec.timing().startTimeout();
        this.outputs = new Outputs(scope, ends, limit, this::read).trimming(topics, plan.messageBytes());
        // With a reader of their own they do not delay the outputs.
        this.vias = Optional.of(topics.named("--via", named.vias()))
                .filter(some -> !some.isEmpty())
                .map(some -> new Outputs(scope, some, limit, this::read));
        TopicRoles roles = new TopicRoles(
                inputs.names(),
                named.tables(),
                named.vias(),
                answers.stream().map(Topics.Topic::name).toList(),
                named.deadLetters());
        this.book = Optional.of(new TopicBook(inputs, roles, scope.cluster().reportsCommits()))
                .filter(any -> roles.several());
        this.byTopic = new TopicWatch(book);
        book.ifPresent(own -> scope.route().onOutput(own::seen));
        vias.filter(any -> !spec.faults().any())
                .ifPresent(read -> read.topics.forEach(via -> scope.watch(topics.trimmer(
                        via,
                        plan.messageBytes(),
                        partition -> book.orElseThrow().doneOffset(via.name(), partition)))));
    }

    /** A trial travels as a marker: its partition below zero, and its count as the answer. */
    private Oracle.@Nullable Output read(ConsumerRecord<byte[], byte[]> output) {
        boolean via = named.vias().contains(output.topic());
        boolean ofAnyForm = via || named.deadLetters().contains(output.topic());
        Optional<String> key = keyOf(outputKey, output);
        JobRecords.Answered answered = key.flatMap(records::match)
                .or(() -> ofAnyForm ? search(output) : Optional.empty())
                .orElse(null);
        if (answered instanceof JobRecords.Message message) {
            sample.filter(any -> !via).ifPresent(own -> own.offer(message.seq(), output));
            return new Oracle.Output(message.seq(), 0);
        } else if (answered instanceof JobRecords.Marker trial) {
            return new Oracle.Output(-1L - trial.partition(), trial.count());
        } else if (!via && strangers.get() == 0) {
            firstStrangerMicros = WallClock.micros();
            strangeKey = key.map(scope.secrets()::hideInOutput)
                            .map(JobOutputs::shown)
                            .orElse("none")
                    + (named.several() ? " in " + output.topic() : "");
        }
        strangers.addAndGet(via ? 0 : 1);
        return null;
    }

    private Optional<String> keyOf(KeySpec key, ConsumerRecord<byte[], byte[]> record) {
        return key.of(
                record.key(),
                key.readsValue() ? decoder.asJson(record.value()) : null,
                name -> Optional.ofNullable(record.headers().lastHeader(name)).map(Header::value));
    }

    /** A dead letter, or a record within a chain, may be the input as it was, or have its number anywhere. */
    private Optional<JobRecords.Answered> search(ConsumerRecord<byte[], byte[]> record) {
        return keyOf(inputKey, record)
                .flatMap(records::match)
                .or(() -> Stream.concat(
                                Stream.of(record.key(), decoder.asJson(record.value())),
                                Stream.of(record.headers().toArray()).map(Header::value))
                        .filter(Objects::nonNull)
                        .flatMap(bytes -> records.mentionedIn(new String(bytes, ISO_8859_1)).stream())
                        .filter(found ->
                                !(found instanceof JobRecords.Message message) || message.seq() < MAX_MENTIONED)
                        .findFirst());
    }

    private static String shown(String key) {
        return "'" + key.substring(0, Math.min(60, key.length())).replaceAll("[^ -~]", "?") + "'";
    }

    @Override
    public Map<String, String> variables() {
        return Map.of(JobVariables.OUTPUT_TOPIC, outputs.topics.get(0).name());
    }

    @Override
    public void drainTo(Ledger ledger, SendLog sends, Markers markers, FailureSource process) {
        book.ifPresent(own -> own.forgetBefore(ledger.sends() - ledger.held()));
        outputs.drainTo(
                ledger,
                sends,
                seen -> {
                    if (named.deadLetters().contains(seen.sighting().topic())) {
                        ledger.deadLetter(seen.output(), seen.sighting().atMicros());
                    } else {
                        ledger.output(
                                seen.output(),
                                seen.writtenMillis(),
                                seen.sighting().atMicros());
                    }
                },
                marker -> markers.answer((int) (-1 - marker.seq()), marker.answer()));
        vias.ifPresent(own -> own.drainTo(ledger, sends, seen -> {}, marker -> {}));
    }

    @Override
    public void message(Delivery delivery) {
        byTopic.message(delivery);
    }

    @Override
    public void beforeStep() {
        byTopic.beforeStep();
    }

    @Override
    public void addTo(Summary step) {
        byTopic.addTo(step);
        book.flatMap(TopicBook::fanOut).ifPresent(step.findings::add);
    }

    @Override
    public Map<Integer, List<OutputFields>> sample() {
        return sample.map(OutputSample::fields).orElse(Map.of());
    }

    @Override
    public Optional<String> mismatch() {
        return strangers.get() == 0
                ? Optional.empty()
                : Optional.of("it wrote other keys. By --output-key " + outputKey + " its first output has "
                        + strangeKey + ", and by --input-key " + inputKey + " the inputs have such as "
                        + shown(records.exampleKey()) + ". Keep the key, or name a field or header that both have");
    }

    @Override
    public boolean hopeless() {
        return strangers.get() >= HOPELESS_OUTPUTS
                && scope.supervisor().nowMicros() - firstStrangerMicros > HOPELESS_MICROS
                && !othersWrite;
    }

    @Override
    public String silence() {
        return "wrote nothing to " + outputs.topics.get(0).name()
                + ". It must write to $BENCH_OUTPUT_TOPIC, or you must give --output-topic, or --outputs none if it writes to no topic; and it must flush, and accept the payloads";
    }
}
