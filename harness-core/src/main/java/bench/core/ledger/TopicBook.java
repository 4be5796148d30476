package bench.core.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import bench.core.Text;
import bench.core.result.Finding;
import bench.core.result.Span;
import bench.core.result.TopicFigures;
import bench.core.spec.InputTopics;
import bench.core.spec.TopicRoles;
import bench.core.summary.Tally;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Counts and times a job's inputs by the topics that they pass. It holds the sightings of those that are in flight. */
public final class TopicBook implements Recorder {
    /** More have only their counts, or their histograms would take gigabytes. */
    private static final int MAX_TIMED_TOPICS = 256;

    /** One topic's figures. */
    private static final class Page {
        final String role;
        final Tally latency = new Tally();
        final Tally hop = new Tally();
        long count;

        Page(String role) {
            this.role = role;
        }
    }

    /** A worker's figures, by topic, for another process. */
    public record Packed(Map<String, Long> counts, Map<String, Tally.Packed> latencies, Map<String, Long> later) {}

    private final InputTopics inputs;
    private final List<String> vias;
    private final Span span;
    private final Delivery.Field start;
    private final Map<String, Page> pages = new LinkedHashMap<>();

    /** The first in each of the vias, and then the first in any other topic. */
    private final NavigableMap<Long, @Nullable Sighting[]> ways = new TreeMap<>();

    private final Map<String, Map<Integer, Long>> doneOffsets = new HashMap<>();
    private long oldestSeq;

    /** For the latest inputs, by the low bits of {@code seq}: the first record of each that is in no via. */
    private final @Nullable Sighting[] firsts = new Sighting[1 << 16];

    /** A measured input that has been accounted for. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Booked(
            long seq, long fromMicros, @Nullable Sighting[] way) {}

    /** The latest, in the same way, since a via that is written beside the output may be seen after it. */
    private final @Nullable Booked[] booked = new Booked[1 << 16];

    private final Map<String, Long> laterByTopic = new TreeMap<>();

    /** Takes the topics under the names that they have in this fork, and whether the broker reports commits. */
    public TopicBook(InputTopics inputs, TopicRoles roles, boolean commits) {
        this(inputs, roles, !roles.outputs().isEmpty(), commits);
    }

    private TopicBook(InputTopics inputs, TopicRoles roles, boolean hasOutputs, boolean commits) {
        this.inputs = inputs;
        this.vias = roles.vias();
        this.start = commits ? Delivery.Field.COMMIT : Delivery.Field.SENT;
        this.span =
                !hasOutputs ? commits ? Span.COMMIT_READ : Span.SENT_READ : commits ? Span.COMMIT_SEEN : Span.SENT_SEEN;
        inputs.names().forEach(topic -> pages.put(topic, new Page(TopicFigures.INPUT)));
        vias.forEach(topic -> pages.put(topic, new Page(TopicFigures.VIA)));
        roles.outputs().forEach(topic -> pages.put(topic, new Page(TopicFigures.OUTPUT)));
        roles.deadLetters().forEach(topic -> pages.put(topic, new Page(TopicFigures.DEAD_LETTER)));
    }

    /** Nothing unless an input can take more than one way. Takes the user's names, and the output topics as the fork has them. */
    public static Optional<TopicBook> ofJob(
            InputTopics inputs, TopicRoles named, List<String> outputs, boolean commits) {
        TopicRoles roles = new TopicRoles(inputs.names(), named.tables(), named.vias(), outputs, named.deadLetters());
        return Optional.of(new TopicBook(inputs, roles, commits)).filter(any -> roles.several());
    }

    /** Of the input topics alone; nothing unless there are several. */
    public static Optional<TopicBook> ofInputs(InputTopics inputs, boolean hasOutputs, boolean commits) {
        TopicRoles roles = new TopicRoles(inputs.names(), List.of(), List.of(), List.of(), List.of());
        return Optional.of(new TopicBook(inputs, roles, hasOutputs, commits)).filter(any -> roles.several());
    }

    public void seen(Sighting sighting) {
        if (!vias.contains(sighting.topic())) {
            int slot = (int) (sighting.seq() % firsts.length);
            Sighting first = firsts[slot];
            if (first == null || first.seq() < sighting.seq()) {
                firsts[slot] = sighting;
            } else if (first.seq() == sighting.seq() && !first.topic().equals(sighting.topic())) {
                laterByTopic.merge(sighting.topic(), 1L, Long::sum);
            }
        }
        Booked before = booked[(int) (sighting.seq() % booked.length)];
        int via = vias.indexOf(sighting.topic());
        if (via >= 0 && before != null && before.seq() == sighting.seq()) {
            if (before.way()[via] == null) {
                before.way()[via] = sighting;
                count(sighting, before.fromMicros());
            }
        } else if (sighting.seq() >= oldestSeq) {
            @Nullable Sighting[] way = ways.computeIfAbsent(sighting.seq(), seq -> new Sighting[vias.size() + 1]);
            int place = via >= 0 ? via : vias.size();
            way[place] = requireNonNullElse(way[place], sighting);
        }
    }

    @Override
    public void message(Delivery delivery) {
        Page input = requireNonNull(pages.get(inputs.nameOf(delivery.partition())));

        Delivery.Field end = span.endsAtOutput() ? Delivery.Field.SEEN : Delivery.Field.READ;
        long fromMicros = delivery.get(start);
        input.count += delivery.has(end) || span.endsAtOutput() ? 1 : 0;
        if (delivery.has(start)
                && delivery.has(end)
                && !delivery.deadLettered()
                && inputs.names().size() <= MAX_TIMED_TOPICS) {
            input.latency.record(span, delivery.get(end) - fromMicros);
        }
        long before = fromMicros;
        @Nullable Sighting[] way = requireNonNullElseGet(ways.get(delivery.seq()), () -> new Sighting[vias.size() + 1]);
        if (!vias.isEmpty()) {
            booked[(int) (delivery.seq() % booked.length)] = new Booked(delivery.seq(), fromMicros, way);
        }
        for (Sighting sighting : way) {
            if (sighting == null) {
                before = Delivery.UNKNOWN;
                continue;
            }
            // The vias have a reader of their own, which may be the later of the two.
            long atMicros = delivery.has(end) ? Math.min(sighting.atMicros(), delivery.get(end)) : sighting.atMicros();
            Page page = count(sighting, fromMicros);
            if (before != Delivery.UNKNOWN && !vias.isEmpty()) {
                page.hop.record(span, Math.max(0, atMicros - before));
            }
            before = atMicros;
        }
    }

    private Page count(Sighting sighting, long fromMicros) {
        Page page = requireNonNull(pages.get(sighting.topic()));
        page.count++;
        if (fromMicros != Delivery.UNKNOWN) {
            page.latency.record(span, sighting.atMicros() - fromMicros);
        }
        return page;
    }

    /** Takes the oldest message that the ledger has yet to account for. */
    public void forgetBefore(long seq) {
        oldestSeq = seq;
        Map<Long, @Nullable Sighting[]> done = ways.headMap(seq);
        for (@Nullable Sighting[] way : done.values()) {
            for (Sighting sighting : way) {
                if (sighting != null && way[vias.size()] != null) {
                    doneOffsets
                            .computeIfAbsent(sighting.topic(), topic -> new HashMap<>())
                            .merge(sighting.partition(), sighting.offset(), Math::max);
                }
            }
        }
        done.clear();
    }

    /** The records that the vias would still get, if every measured input went through each. */
    public long missingFromVias() {
        return vias.stream()
                .mapToLong(via -> inputCount() - requireNonNull(pages.get(via)).count)
                .sum();
    }

    private long inputCount() {
        return inputs.names().stream()
                .mapToLong(topic -> requireNonNull(pages.get(topic)).count)
                .sum();
    }

    /** The next service of a chain has gone past this offset. */
    public long doneOffset(String topic, int partition) {
        return doneOffsets.getOrDefault(topic, Map.of()).getOrDefault(partition, 0L);
    }

    /** For the next measured step. */
    public void reset() {
        pages.replaceAll((topic, page) -> new Page(page.role));
        laterByTopic.clear();
        Arrays.fill(booked, null);
    }

    public Packed packed() {
        Packed packed = new Packed(new HashMap<>(), new HashMap<>(), Map.copyOf(laterByTopic));
        pages.forEach((topic, page) -> {
            packed.counts().put(topic, page.count);
            packed.latencies().put(topic, page.latency.packed());
        });
        return packed;
    }

    /** Of a book of the same topics, none of which is a via. */
    public void add(Packed other) {
        other.counts().forEach((topic, count) -> requireNonNull(pages.get(topic)).count += count);
        other.latencies()
                .forEach((topic, latency) ->
                        requireNonNull(pages.get(topic)).latency.add(latency));
        other.later().forEach((topic, count) -> laterByTopic.merge(topic, count, Long::sum));
    }

    /** If more than the odd input was written to several topics, of which only the first is timed. */
    public Optional<Finding> fanOut() {
        long later = laterByTopic.values().stream().mapToLong(Long::longValue).sum();
        return Optional.of(
                        Finding.Kind.FAN_OUT.saying(
                                Text.count(later) + " records in " + String.join(", ", laterByTopic.keySet())
                                        + " were for inputs that already had one in another topic, and are in no figure. Give only the topic that is to be timed as --output-topic, and the others as --via."))
                .filter(any -> 100 * later > inputCount());
    }

    public List<TopicFigures> figures() {
        return pages.entrySet().stream()
                .map(own -> new TopicFigures(
                        own.getKey(),
                        own.getValue().role,
                        own.getValue().count,
                        span.label(),
                        own.getValue().latency.stats().get(span.label()),
                        own.getValue().hop.stats().get(span.label())))
                .toList();
    }
}
