package bench.producers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import bench.api.internal.Payloads;
import bench.api.internal.WallClock;
import bench.core.ledger.Delivery;
import bench.core.spec.InputTopics;
import bench.core.spec.RunSpec;
import bench.producers.schema.SchemaIds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.numbers.core.ArithmeticUtils;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** One fork's inputs for the user's job. Each follows from its number, so nothing is kept of what was sent. */
public final class JobRecords implements Records {
    /** An input topic as this fork sends it. */
    private record Feed(JobInputs source, long stride, Optional<UnaryOperator<byte[]>> encoder) {}

    /** Of each topic's payloads, about so many have their outputs compared. */
    private static final int SAMPLED_PAYLOADS = 128;

    private static final Template NO_TIME = Template.literal(new byte[0]);

    public final InputNumbers numbers;
    private final InputTopics topics;
    private final List<Feed> feeds = new ArrayList<>();
    private final Map<TableRows, UnaryOperator<byte[]>> tables = new LinkedHashMap<>();
    private final Shares shares;
    private final boolean thinsMarkers;
    private volatile long markersPerSecond;
    private Template last = NO_TIME;
    private final Payloads prose;

    /** For the latest messages, by the low bits of {@code seq}: a hash of the recorded payload that took their place, or 0 if that is not sampled. */
    private volatile @Nullable AtomicIntegerArray recorded;

    private int leastBytes;

    /** Registers the schemas. Takes any number that tells this fork from others. */
    public JobRecords(JobPayloads payloads, RunSpec spec, InputTopics topics, int fork, SchemaIds registry) {
        boolean filters = spec.workload().tracking().filters();
        this.topics = topics;
        this.prose = new Payloads("00000000", 0, List.of(), 0, spec.payload().seed());
        this.thinsMarkers = spec.workload().hasOutputs() && !filters;
        this.numbers = new InputNumbers(fork, topics.partitions(), this::expectedKey);
        this.shares = new Shares(
                payloads.inputs.stream().mapToInt(source -> source.share).toArray());
        boolean answersSome = filters || !spec.topics().named().deadLetters().isEmpty();
        for (JobInputs source : payloads.inputs) {
            String topic = topics.names().get(feeds.size());
            feeds.add(new Feed(
                    source,
                    answersSome ? spreading(source.inputs.size()) : 1,
                    source.schema.map(schema -> schema.encoderFor(topic, registry))));
        }
        payloads.tables.forEach(table -> tables.put(
                table,
                table.schema
                        .map(schema -> schema.encoderFor(table.topic, registry))
                        .orElse(UnaryOperator.identity())));
        payloads.schemas.forEach((topic, file) -> registry.idOf(topic, file.schema()));
    }

    /** In turn, a sorted file would give each stretch of time another share of answers. Steps of the golden ratio do not. */
    private static long spreading(int inputs) {
        long step = Math.round(inputs * 0.618034);
        while (ArithmeticUtils.gcd(step, inputs) != 1) {
            step++;
        }
        return step;
    }

    private int topicOf(long number) {
        return InputNumbers.isMarker(number)
                ? Math.min(
                        feeds.size() - 1,
                        topics.topicOf(InputNumbers.markerOf(number).partition()))
                : shares.topicOf(number);
    }

    private int placeOf(long number) {
        Feed feed = feeds.get(topicOf(number));
        long rank =
                InputNumbers.isMarker(number) ? InputNumbers.markerOf(number).count() : shares.rankOf(number);
        int size = feed.source().inputs.size();
        return (int) (rank % size * feed.stride() % size);
    }

    private JobInputs.Input inputOf(long number) {
        return feeds.get(topicOf(number)).source().inputs.get(placeOf(number));
    }

    @Override
    public ProducerRecord<byte[], byte[]> message(String topic, int partitions, long seq) {
        return message(topic, partitions, seq, Delivery.UNKNOWN);
    }

    /** A key of the user's goes where Kafka's Java producer would put it, since a job may keep state by partition. */
    @Override
    public ProducerRecord<byte[], byte[]> message(String topic, int partitions, long seq, long dueMicros) {
        numbers.made(seq);
        JobInputs.Input input = inputOf(seq);
        byte[] key = input.key().fill(numbers.base + seq);
        int each = topics.partitionsEach();
        return make(
                input.usersKey() ? Records.partitionOf(key, each) : Payloads.partitionOf(shares.rankOf(seq), each),
                key,
                seq,
                dueMicros);
    }

    @Override
    public boolean partitionedByKey(long seq) {
        return inputOf(seq).usersKey();
    }

    @Override
    public ProducerRecord<byte[], byte[]> marker(String topic, int partition) {
        long number = numbers.nextMarker(partition);
        return make(
                partition % topics.partitionsEach(),
                inputOf(number).key().fill(numbers.base + number),
                number,
                Delivery.UNKNOWN);
    }

    @Override
    public int partitionOf(ProducerRecord<byte[], byte[]> record) {
        return topics.numberOf(record.topic(), record.partition());
    }

    /** A value with a schema is encoded before its send, so that this is in no latency. Its time is then that at which it is due. */
    private ProducerRecord<byte[], byte[]> make(int partition, byte[] key, long number, long dueMicros) {
        Feed feed = feeds.get(topicOf(number));
        JobInputs.Input input = inputOf(number);
        List<Header> headers = new ArrayList<>(input.headers());
        feed.source()
                .idHeader
                .ifPresent(
                        name -> headers.add(new RecordHeader(name, input.match().fill(numbers.base + number))));
        last = feed.encoder().isPresent() ? NO_TIME : input.value();
        byte[] value = input.isTombstone()
                ? null
                : feed.encoder().isPresent()
                        ? feed.encoder()
                                .get()
                                .apply(input.value()
                                        .filled(numbers.base + number, Math.max(dueMicros, WallClock.micros()) / 1000))
                        : prose.lengthened(last.fill(numbers.base + number), leastBytes);
        return new ProducerRecord<>(topics.names().get(topicOf(number)), partition, key, value, headers);
    }

    @Override
    public void resize(int bytes) {
        leastBytes = bytes;
    }

    public InputTopics topics() {
        return topics;
    }

    @Override
    public void stamp(byte[] value, long sentMicros) {
        last.stamp(value, sentMicros / 1000);
    }

    /** All the rows of all its tables. */
    public Stream<ProducerRecord<byte[], byte[]>> preload() {
        return tables.entrySet().stream()
                .flatMap(table -> rows(table.getKey(), 0, table.getKey().size()));
    }

    /** The updates of its tables, which come on top of the rate. */
    @Override
    public List<ProducerRecord<byte[], byte[]>> after(long seq) {
        return tables.isEmpty()
                ? List.of()
                : tables.keySet().stream()
                        .flatMap(table -> rows(
                                table, seq * table.share / shares.total(), (seq + 1) * table.share / shares.total()))
                        .toList();
    }

    private Stream<ProducerRecord<byte[], byte[]>> rows(TableRows table, long from, long to) {
        return LongStream.range(from, to)
                .mapToObj(index -> table.record(index, WallClock.micros(), requireNonNull(tables.get(table))));
    }

    /** Has the markers come at this rate, to fill the batch of a job that flushes by count. Zero ends that. For any thread. */
    public void hurryMarkers(long perSecond) {
        markersPerSecond = perSecond;
    }

    /** A job does its whole work for each marker, so they thin out. A filter needs many, and so does a buffered pipe. */
    @Override
    public long markerPauseNanos(int rounds) {
        long usual = thinsMarkers
                ? (long) Math.min(500e6, 50e6 * Math.pow(1.2, rounds))
                : Records.super.markerPauseNanos(rounds);
        long perSecond = markersPerSecond;
        return perSecond == 0 ? usual : Math.min(usual, 1_000_000_000L * topics.partitions() / perSecond);
    }

    private String expectedKey(long number) {
        return new String(inputOf(number).match().fill(numbers.base + number), ISO_8859_1);
    }

    /** A hash of the message's payload, which is the same in every fork. Nothing unless that is among the sampled ones. */
    public OptionalInt sampledPayload(long seq) {
        AtomicIntegerArray hashes = recorded;
        if (hashes != null) {
            return IntStream.of(hashes.get((int) (seq % hashes.length())))
                    .filter(hash -> hash != 0)
                    .findFirst();
        }
        int every = 1 + (feeds.get(topicOf(seq)).source().inputs.size() - 1) / SAMPLED_PAYLOADS;
        return placeOf(seq) % every == 0
                ? OptionalInt.of(Objects.hash(
                        topicOf(seq), placeOf(seq), inputOf(seq).value().contentHash()))
                : OptionalInt.empty();
    }

    @Override
    public void replaced(long seq, byte @Nullable [] value, int payloads) {
        AtomicIntegerArray hashes = requireNonNullElseGet(recorded, () -> new AtomicIntegerArray(1 << 18));
        recorded = hashes;
        int hash = Arrays.hashCode(value);
        hashes.set((int) (seq % hashes.length()), hash % (1 + payloads / SAMPLED_PAYLOADS) == 0 ? hash : 0);
    }

    @Override
    public int topicCount() {
        return topics.names().size();
    }
}
