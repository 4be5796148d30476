package bench.relay;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.explain.WireEvent;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kafka's own classes write the bytes. ExplainIT has the relay between real clients and brokers. */
class ConnectionTest {
    private static final Uuid ID = new Uuid(7, 7);

    private final List<WireEvent> events = new ArrayList<>();
    private final Connection connection =
            new Connection(new Addresses((host, port) -> port + 1000), new Events(new HashMap<>()), events::add);

    private static byte[] framed(ByteBuffer content) {
        return ByteBuffer.allocate(4 + content.remaining())
                .putInt(content.remaining())
                .put(content)
                .array();
    }

    private static byte[] response(int version, ApiMessage body) {
        var header = new RequestHeader(ApiKeys.forId(body.apiKey()), (short) version, "me", 5).toResponseHeader();
        return framed(RequestUtils.serialize(header.data(), header.headerVersion(), body, (short) version));
    }

    private void ask(int version, ApiMessage body) throws IOException {
        var header = new RequestHeader(ApiKeys.forId(body.apiKey()), (short) version, "me", 5);
        byte[] request = framed(RequestUtils.serialize(header.data(), header.headerVersion(), body, (short) version));
        assertThat(requested(request)).isEqualTo(request);
    }

    private byte[] requested(byte[] bytes) throws IOException {
        ByteArrayOutputStream broker = new ByteArrayOutputStream();
        connection.forwardRequests(new ByteArrayInputStream(bytes), broker);
        return broker.toByteArray();
    }

    private byte[] answered(byte[] bytes) throws IOException {
        ByteArrayOutputStream client = new ByteArrayOutputStream();
        connection.forwardResponses(new ByteArrayInputStream(bytes), client, () -> 0);
        return client.toByteArray();
    }

    private static MetadataResponseData metadata(String host, int port) {
        MetadataResponseData metadata = new MetadataResponseData();
        metadata.brokers()
                .add(new MetadataResponseData.MetadataResponseBroker()
                        .setNodeId(1)
                        .setHost(host)
                        .setPort(port));
        metadata.topics()
                .add(new MetadataResponseData.MetadataResponseTopic()
                        .setName("orders")
                        .setTopicId(ID));
        return metadata;
    }

    private static MemoryRecords records(long firstOffset, String compression) {
        return MemoryRecords.withRecords(
                firstOffset,
                Compression.of(compression).build(),
                new SimpleRecord(1005, new byte[300]),
                new SimpleRecord(1001, new byte[300]),
                new SimpleRecord(1009, new byte[300]));
    }

    private static ProduceRequestData produce(int acks, String compression) {
        ProduceRequestData request = new ProduceRequestData().setAcks((short) acks);
        request.topicData()
                .add(new ProduceRequestData.TopicProduceData()
                        .setName("out")
                        .setPartitionData(List.of(new ProduceRequestData.PartitionProduceData()
                                .setIndex(2)
                                .setRecords(records(0, compression)))));
        return request;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 6, 9, 12})
    void metadataNamesTheRelayInPlaceOfTheBroker(int version) throws IOException {
        ask(version, new MetadataRequestData());

        assertThat(answered(response(version, metadata("kafka.internal", 9092))))
                .isEqualTo(response(version, metadata("127.0.0.1", 10092)));
    }

    @Test
    void coordinatorIsReachedThroughTheRelayAndOneThatIsNotThereStaysSo() throws IOException {
        BiFunction<String, Integer, byte[]> found = (host, port) -> response(
                4,
                new FindCoordinatorResponseData()
                        .setCoordinators(List.of(
                                new FindCoordinatorResponseData.Coordinator()
                                        .setKey("a")
                                        .setHost(host)
                                        .setPort(port),
                                new FindCoordinatorResponseData.Coordinator()
                                        .setKey("b")
                                        .setHost("")
                                        .setPort(-1))));
        ask(4, new FindCoordinatorRequestData());

        assertThat(answered(found.apply("kafka", 9092))).isEqualTo(found.apply("127.0.0.1", 10092));
    }

    @Test
    void fetchByTheIdOfATopicGivesItsNameItsOffsetsAndItsClient() throws IOException {
        ask(3, new ApiVersionsRequestData().setClientSoftwareName("kgo").setClientSoftwareVersion("1.2"));
        answered(response(3, new ApiVersionsResponseData()));
        ask(12, new MetadataRequestData());
        answered(response(12, metadata("kafka", 9092)));
        ask(16, new FetchRequestData().setMinBytes(50).setMaxWaitMs(70));
        byte[] fetched = response(
                16,
                new FetchResponseData()
                        .setResponses(List.of(new FetchResponseData.FetchableTopicResponse()
                                .setTopicId(ID)
                                .setPartitions(List.of(new FetchResponseData.PartitionData()
                                        .setPartitionIndex(1)
                                        .setRecords(records(40, "gzip")))))));

        assertThat(answered(fetched)).isEqualTo(fetched);
        assertThat(events.get(2))
                .isEqualTo(new WireEvent.Fetch(
                        events.get(2).timing(),
                        new WireEvent.Client("kgo", "1.2", 3, "me"),
                        70,
                        50,
                        List.of(new WireEvent.Offsets(new WireEvent.Partition("orders", 1), 40, 42))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "gzip", "lz4", "snappy", "zstd"})
    void produceGivesTheOffsetAndTheTimeOfEachRecord(String compression) throws IOException {
        ask(9, produce(-1, compression));
        ProduceResponseData written = new ProduceResponseData();
        written.responses()
                .add(new ProduceResponseData.TopicProduceResponse()
                        .setName("out")
                        .setPartitionResponses(List.of(new ProduceResponseData.PartitionProduceResponse()
                                .setIndex(2)
                                .setBaseOffset(70))));
        answered(response(9, written));
        WireEvent.Batch batch = ((WireEvent.Produce) events.get(0)).batches().get(0);

        assertThat(batch.offsets()).isEqualTo(new WireEvent.Offsets(new WireEvent.Partition("out", 2), 70, 72));
        assertThat(IntStream.range(0, 3).mapToLong(batch.createMillis())).containsExactly(1005L, 1001L, 1009L);
    }

    @Test
    void produceThatWantsNoAckIsToldAtOnce() throws IOException {
        ask(9, produce(0, "none"));

        assertThat(events).singleElement().matches(event -> event instanceof WireEvent.Produce own && own.acks() == 0);
    }

    @Property(seed = "1")
    void whatIsNoKafkaGoesOnUntouched(@ForAll byte[] first, @ForAll byte[] second, @ForAll byte[] rest)
            throws IOException {
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        stream.writeBytes(framed(ByteBuffer.wrap(first)));
        stream.writeBytes(framed(ByteBuffer.wrap(second)));
        // As TLS begins.
        stream.writeBytes(new byte[] {0x16});
        stream.writeBytes(rest);
        byte[] bytes = stream.toByteArray();

        assertThat(requested(bytes)).isEqualTo(bytes);
        assertThat(answered(bytes)).isEqualTo(bytes);
    }

    @Test
    void responseThatIsCutShortGoesOnAsItIs() throws IOException {
        ask(12, new MetadataRequestData());
        byte[] whole = response(12, metadata("kafka", 9092));
        byte[] cut = framed(ByteBuffer.wrap(whole, 4, whole.length - 12));

        assertThat(answered(cut)).isEqualTo(cut);
    }
}
