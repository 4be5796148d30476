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
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.numbers.core.ArithmeticUtils;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * One fork's inputs for the user's job, and the way back from an output to its input. Each input has a number of 16
 * digits: four for the fork, and then its {@code seq}, or for a marker its count and partition. So nothing is kept of
 * what was sent. The numbers are below 2^53, which JavaScript holds exactly.
 */
public final class JobRecords implements Records {
    /** What an output answers. */
    public sealed interface Answered {}

    public record Message(long seq) implements Answered {}

    /** The count is of the partition's markers before it. */
    public record Marker(int partition, long count) implements Answered {}

    /** An input topic as this fork sends it. */
    private record Feed(JobInputs source, long stride, Optional<UnaryOperator<byte[]>> encoder) {}

    private static final long PER_FORK = 1_000_000_000_000L;
    private static final long FIRST_MARKER = PER_FORK / 2;

    /** A prime above any partition, so that a filter on the number passes some markers of each. */
    private static final long MARKER_STEP = 10_007;

    /** Of each topic's payloads, about so many have their outputs compared. */
    private static final int SAMPLED_PAYLOADS = 128;

    private static final Template NO_TIME = Template.literal(new byte[0]);

    private final InputTopics topics;
    private final List<Feed> feeds = new ArrayList<>();
    private final Map<TableRows, UnaryOperator<byte[]>> tables = new LinkedHashMap<>();
    private final Shares shares;
    private final boolean thinsMarkers;
    private final long base;
    private final String mark;
    private final AtomicLongArray markers;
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
        this.base = (1000 + Math.floorMod(fork, 8000)) * PER_FORK;
        this.mark = Long.toString(base / PER_FORK);
        this.markers = new AtomicLongArray(topics.partitions());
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
        return number < FIRST_MARKER
                ? shares.topicOf(number)
                : Math.min(feeds.size() - 1, topics.topicOf((int) ((number - FIRST_MARKER) % MARKER_STEP)));
    }

    private int placeOf(long number) {
        Feed feed = feeds.get(topicOf(number));
        long rank = number < FIRST_MARKER ? shares.rankOf(number) : (number - FIRST_MARKER) / MARKER_STEP;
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
        JobInputs.Input input = inputOf(seq);
        byte[] key = input.key().fill(base + seq);
        int each = topics.partitionsEach();
        return make(
                input.usersKey() ? Records.partitionOf(key, each) : Payloads.partitionOf(shares.rankOf(seq), each),
                key,
                seq,
                dueMicros);
    }

    @Override
    public ProducerRecord<byte[], byte[]> marker(String topic, int partition) {
        long number = FIRST_MARKER + markers.getAndIncrement(partition) * MARKER_STEP + partition;
        return make(
                partition % topics.partitionsEach(),
                inputOf(number).key().fill(base + number),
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
                        name -> headers.add(new RecordHeader(name, input.match().fill(base + number))));
        last = feed.encoder().isPresent() ? NO_TIME : input.value();
        byte[] value = input.isTombstone()
                ? null
                : feed.encoder().isPresent()
                        ? feed.encoder()
                                .get()
                                .apply(input.value()
                                        .filled(base + number, Math.max(dueMicros, WallClock.micros()) / 1000))
                        : prose.lengthened(last.fill(base + number), leastBytes);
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

    /** For any thread, as are all that follow. */
    public long markersMade(int partition) {
        return markers.get(partition);
    }

    /** Nothing unless it is exactly the key of one of this fork's inputs. A key has one byte to a character. */
    public Optional<Answered> match(String key) {
        return find(key, number -> key.equals(expectedKey(number)));
    }

    /** The first input whose number stands anywhere in a text, such as an error record. */
    public Optional<Answered> mentionedIn(String text) {
        return find(text, number -> true);
    }

    private Optional<Answered> find(String text, LongPredicate accepted) {
        for (int at = text.indexOf(mark);
                at >= 0 && at + Template.ID_DIGITS <= text.length();
                at = text.indexOf(mark, at + 1)) {
            String digits = text.substring(at, at + Template.ID_DIGITS);
            if (digits.chars().allMatch(digit -> digit >= '0' && digit <= '9')) {
                long number = Long.parseLong(digits) - base;
                if (accepted.test(number)) {
                    return answered(number);
                }
            }
        }
        return Optional.empty();
    }

    private Optional<Answered> answered(long number) {
        if (number < FIRST_MARKER) {
            return Optional.of(new Message(number));
        }
        Marker marker =
                new Marker((int) ((number - FIRST_MARKER) % MARKER_STEP), (number - FIRST_MARKER) / MARKER_STEP);
        return marker.partition() < markers.length() && marker.count() < markers.get(marker.partition())
                ? Optional.of(marker)
                : Optional.empty();
    }

    private String expectedKey(long number) {
        return new String(inputOf(number).match().fill(base + number), ISO_8859_1);
    }

    /** That of the first marker, to show beside a key that is wrong. */
    public String exampleKey() {
        return expectedKey(FIRST_MARKER);
    }

    /** As it stands in the message. */
    public String idOf(long seq) {
        return Long.toString(base + seq);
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
