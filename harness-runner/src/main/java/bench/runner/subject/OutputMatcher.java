package bench.runner.subject;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import bench.api.internal.WallClock;
import bench.core.Secrets;
import bench.core.Subcommand;
import bench.core.ledger.observe.KeySpec;
import bench.core.spec.JobSpec;
import bench.core.spec.RunSpec;
import bench.core.spec.TopicRoles;
import bench.core.stats.OutputFields;
import bench.core.workload.Oracle;
import bench.producers.InputNumbers;
import bench.producers.JobRecords;
import bench.producers.schema.SchemaIds;
import bench.producers.schema.ValueDecoder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Finds the input that each output of the user's job answers, and notes those that answer none. */
public final class OutputMatcher implements OutputTap.Reader {
    /** A job may well write a few records of its own as it starts. */
    private static final int HOPELESS_OUTPUTS = 10;

    private static final long HOPELESS_MICROS = 10_000_000;

    private final TopicRoles named;
    private final KeySpec inputKey;
    private final KeySpec outputKey;
    private final boolean othersWrite;
    private final JobRecords records;
    private final ValueDecoder decoder;
    private final Secrets secrets;
    private final Optional<OutputSample> sample;
    private final AtomicLong strangers = new AtomicLong();
    private volatile long firstStrangerMicros;
    private volatile String strangeKey = "";

    public OutputMatcher(RunSpec spec, JobRecords records, SchemaIds registry, Secrets secrets) {
        JobSpec job = spec.job().orElseThrow();
        this.named = spec.topics().named();
        this.inputKey = new KeySpec("--input-key", job.inputKey());
        this.outputKey = new KeySpec("--output-key", job.outputKey());
        this.othersWrite = spec.topics().borrowsOutput();
        this.records = records;
        this.decoder = new ValueDecoder(registry);
        this.secrets = secrets;
        this.sample = Optional.of(new OutputSample(records, decoder, named, secrets))
                .filter(any -> spec.command() == Subcommand.VERSUS);
    }

    /** A trial travels as a marker: its partition below zero, and its count as the answer. */
    @Override
    public Oracle.@Nullable Output read(ConsumerRecord<byte[], byte[]> output) {
        boolean via = named.vias().contains(output.topic());
        boolean ofAnyForm = via || named.deadLetters().contains(output.topic());
        Optional<String> key = keyOf(outputKey, output);
        InputNumbers.Answered answered = key.flatMap(records.numbers::match)
                .or(() -> ofAnyForm ? search(output) : Optional.empty())
                .orElse(null);
        if (answered instanceof InputNumbers.Message message) {
            sample.filter(any -> !via).ifPresent(own -> own.offer(message.seq(), output));
            return new Oracle.Output(message.seq(), 0);
        } else if (answered instanceof InputNumbers.Marker trial) {
            return new Oracle.Output(-1L - trial.partition(), trial.count());
        } else if (!via && strangers.get() == 0) {
            firstStrangerMicros = WallClock.micros();
            // In a topic that others write to, it may be a customer's.
            strangeKey = key.map(own -> othersWrite
                                    ? "a value of " + own.length() + " bytes"
                                    : shown(secrets.hideInOutput(own)))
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
    private Optional<InputNumbers.Answered> search(ConsumerRecord<byte[], byte[]> record) {
        return keyOf(inputKey, record)
                .flatMap(records.numbers::match)
                .or(() -> Stream.concat(
                                Stream.of(record.key(), decoder.asJson(record.value())),
                                Stream.of(record.headers().toArray()).map(Header::value))
                        .filter(Objects::nonNull)
                        .flatMap(bytes -> records.numbers.mentionedIn(new String(bytes, ISO_8859_1)).stream())
                        .findFirst());
    }

    private static String shown(String key) {
        return "'" + key.substring(0, Math.min(60, key.length())).replaceAll("[^ -~]", "?") + "'";
    }

    /** Some of the latest outputs of a versus, by a hash of their inputs' payloads. */
    public Map<Integer, List<OutputFields>> sample() {
        return sample.map(OutputSample::fields).orElse(Map.of());
    }

    /** Nothing while every output has answered an input. */
    public Optional<Trials.Mismatch> mismatch() {
        long count = strangers.get();
        boolean hopeless =
                count >= HOPELESS_OUTPUTS && WallClock.micros() - firstStrangerMicros > HOPELESS_MICROS && !othersWrite;
        return count == 0
                ? Optional.empty()
                : Optional.of(new Trials.Mismatch(
                        "it wrote other keys. By --output-key " + outputKey + " its first output has "
                                + strangeKey + ", and by --input-key " + inputKey + " the inputs have such as "
                                + shown(records.numbers.exampleKey())
                                + ". Keep the key, or name a field or header that both have",
                        hopeless));
    }

    /** What is amiss with a job that reads, and writes nothing to this topic. */
    public static String silence(String topic) {
        return "wrote nothing to " + topic
                + ". It must write to $BENCH_OUTPUT_TOPIC, or you must give --output-topic, or --outputs none if it writes to no topic; and it must flush, and accept the payloads";
    }
}
