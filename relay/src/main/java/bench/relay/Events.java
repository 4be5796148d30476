package bench.relay;

import bench.core.explain.WireEvent;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.stream.LongStream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.message.ShareFetchResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.record.internal.BaseRecords;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MutableRecordBatch;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.jspecify.annotations.Nullable;

/** Makes the events of one connection from its requests and their responses. */
final class Events {
    /** The requests whose bodies say anything of interest. Those of a login are not among them. */
    static final Set<ApiKeys> READ = EnumSet.of(
            ApiKeys.API_VERSIONS, ApiKeys.FETCH, ApiKeys.SHARE_FETCH, ApiKeys.PRODUCE, ApiKeys.OFFSET_COMMIT);

    /** Beside those that name brokers. */
    static final Set<ApiKeys> RESPONSES_READ = EnumSet.of(ApiKeys.CONSUMER_GROUP_HEARTBEAT, ApiKeys.OFFSET_COMMIT);

    /** What is kept of a request until its response has passed. It must not refer to the request's bytes. */
    record Request(boolean answered, BiFunction<WireEvent.Timing, Optional<ApiMessage>, WireEvent> event) {}

    private static final AtomicLong CONNECTIONS = new AtomicLong();

    private final long connection = CONNECTIONS.incrementAndGet();
    private final Map<Uuid, String> topics;
    private final BufferSupplier buffers = BufferSupplier.create();
    private volatile WireEvent.Client client = WireEvent.Client.UNKNOWN;

    /** Takes the names of topics by their ids, which a client may learn on another connection. */
    Events(Map<Uuid, String> topics) {
        this.topics = topics;
    }

    void learn(ApiMessage response) {
        if (response instanceof MetadataResponseData metadata) {
            metadata.topics().stream()
                    .filter(topic -> topic.name() != null)
                    .forEach(topic -> topics.put(topic.topicId(), topic.name()));
        }
    }

    /** Of a request whose body is not read. */
    Request of(RequestHeader header) {
        if (!client.clientId().equals(header.clientId())) {
            client = new WireEvent.Client(client.software(), client.version(), client.apiVersions(), header.clientId());
        }
        ApiKeys key = header.apiKey();
        return new Request(
                true, (timing, response) -> new WireEvent.Call(timing, client, connection, purpose(key, response)));
    }

    private static WireEvent.Purpose purpose(ApiKeys key, Optional<ApiMessage> response) {
        if (response.orElse(null) instanceof ConsumerGroupHeartbeatResponseData heartbeat
                && heartbeat.assignment() != null) {
            return WireEvent.Purpose.REBALANCE;
        }
        return switch (key) {
            case OFFSET_COMMIT -> WireEvent.Purpose.OFFSET_COMMIT;
            case END_TXN -> WireEvent.Purpose.END_TRANSACTION;
            case JOIN_GROUP, SYNC_GROUP, LEAVE_GROUP -> WireEvent.Purpose.REBALANCE;
            default -> WireEvent.Purpose.OTHER;
        };
    }

    Request of(RequestHeader header, ApiMessage body) {
        if (body instanceof FetchRequestData fetch) {
            return fetch(fetch.maxWaitMs(), fetch.minBytes(), fetch.rackId());
        } else if (body instanceof ShareFetchRequestData fetch) {
            return fetch(fetch.maxWaitMs(), fetch.minBytes(), "");
        } else if (body instanceof ProduceRequestData produce) {
            return produce(produce);
        } else if (body instanceof OffsetCommitRequestData commit) {
            return commit(commit);
        } else if (body instanceof ApiVersionsRequestData hello
                && client.software().isEmpty()) {
            client = new WireEvent.Client(
                    hello.clientSoftwareName(), hello.clientSoftwareVersion(), header.apiVersion(), header.clientId());
        }
        return of(header);
    }

    private Request commit(OffsetCommitRequestData request) {
        Map<WireEvent.Partition, Long> asked = new HashMap<>();
        request.topics()
                .forEach(topic -> topic.partitions()
                        .forEach(own -> asked.put(
                                partition(topic.name(), topic.topicId(), own.partitionIndex()),
                                own.committedOffset())));
        return new Request(true, (timing, response) -> {
            Set<WireEvent.Partition> taken = new HashSet<>();
            if (response.orElse(null) instanceof OffsetCommitResponseData answer) {
                answer.topics()
                        .forEach(topic -> topic.partitions().stream()
                                .filter(own -> own.errorCode() == 0)
                                .forEach(own ->
                                        taken.add(partition(topic.name(), topic.topicId(), own.partitionIndex()))));
            }
            asked.keySet().retainAll(taken);
            return new WireEvent.Call(timing, client, connection, WireEvent.Purpose.OFFSET_COMMIT, asked);
        });
    }

    private Request fetch(int maxWaitMillis, int minBytes, String rack) {
        return new Request(
                true,
                (timing, response) -> new WireEvent.Fetch(
                        timing,
                        client,
                        maxWaitMillis,
                        minBytes,
                        response.map(this::carried).orElse(List.of()),
                        rack));
    }

    private List<WireEvent.Offsets> carried(ApiMessage response) {
        List<WireEvent.Offsets> carried = new ArrayList<>();
        if (response instanceof FetchResponseData fetch) {
            fetch.responses()
                    .forEach(topic -> topic.partitions().forEach(own -> {
                        List<MutableRecordBatch> batches = batches(own.records());
                        if (!batches.isEmpty()) {
                            carried.add(new WireEvent.Offsets(
                                    partition(topic.topic(), topic.topicId(), own.partitionIndex()),
                                    batches.get(0).baseOffset(),
                                    batches.get(batches.size() - 1).lastOffset()));
                        }
                    }));
        } else if (response instanceof ShareFetchResponseData fetch) {
            fetch.responses()
                    .forEach(topic -> topic.partitions()
                            .forEach(own -> own.acquiredRecords()
                                    .forEach(acquired -> carried.add(new WireEvent.Offsets(
                                            partition("", topic.topicId(), own.partitionIndex()),
                                            acquired.firstOffset(),
                                            acquired.lastOffset())))));
        }
        return carried;
    }

    private Request produce(ProduceRequestData request) {
        Map<WireEvent.Partition, long[]> createMillis = new HashMap<>();
        request.topicData()
                .forEach(topic -> topic.partitionData()
                        .forEach(own -> createMillis.put(
                                partition(topic.name(), topic.topicId(), own.index()), timestamps(own.records()))));
        int acks = request.acks();
        boolean transactional =
                request.transactionalId() != null && !request.transactionalId().isEmpty();
        return new Request(acks != 0, (timing, response) -> {
            List<WireEvent.Batch> batches = new ArrayList<>();
            if (response.orElse(null) instanceof ProduceResponseData written) {
                written.responses()
                        .forEach(topic -> topic.partitionResponses().forEach(own -> {
                            WireEvent.Partition partition = partition(topic.name(), topic.topicId(), own.index());
                            long[] times = createMillis.get(partition);
                            if (own.errorCode() == 0 && times != null) {
                                batches.add(batch(partition, own.baseOffset(), times));
                            }
                        }));
            }
            if (acks == 0) {
                createMillis.forEach((partition, times) -> batches.add(batch(partition, 0, times)));
            }
            return new WireEvent.Produce(timing, client, acks, transactional, batches);
        });
    }

    private static WireEvent.Batch batch(WireEvent.Partition partition, long firstOffset, long[] times) {
        return new WireEvent.Batch(
                new WireEvent.Offsets(partition, firstOffset, firstOffset + times.length - 1), index -> times[index]);
    }

    /** A compressed batch is unpacked for them, and its keys and values are skipped. */
    private long[] timestamps(BaseRecords records) {
        LongStream.Builder times = LongStream.builder();
        for (MutableRecordBatch batch : batches(records)) {
            try (var each = batch.skipKeyValueIterator(buffers)) {
                each.forEachRemaining(record -> times.add(record.timestamp()));
            }
        }
        return times.build().toArray();
    }

    private static List<MutableRecordBatch> batches(@Nullable BaseRecords records) {
        List<MutableRecordBatch> batches = new ArrayList<>();
        if (records instanceof MemoryRecords memory) {
            memory.batches().forEach(batches::add);
        }
        return batches;
    }

    /** Newer versions name a topic by its id. */
    private WireEvent.Partition partition(@Nullable String name, Uuid id, int index) {
        return new WireEvent.Partition(name == null || name.isEmpty() ? topics.getOrDefault(id, "") : name, index);
    }
}
