package bench.core.explain;

import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;

/** What passed between the job and a broker. It holds no payload. */
public sealed interface WireEvent {
    Timing timing();

    /**
     * The instants of one request at the relay, in epoch microseconds.
     *
     * @param begun when its first byte came from the job
     * @param asked when its last byte had
     * @param answered when the first byte of the response came from the broker
     * @param forwarded when the response had been written to the job
     * @param network how much of the round trip was the link's
     */
    record Timing(long begun, long asked, long answered, long forwarded, long network) {
        public Timing(long begun, long asked, long answered, long forwarded) {
            this(begun, asked, answered, forwarded, 0);
        }

        long roundTrip() {
            return answered - asked;
        }
    }

    /**
     * What a connection has said of itself.
     *
     * @param software empty if it gave none
     * @param apiVersions the version of its ApiVersions request; -1 if it sent none
     */
    record Client(String software, String version, int apiVersions, String clientId) {
        public static final Client UNKNOWN = new Client("", "", -1, "");

        /** What the table of libraries matches. */
        String signature() {
            return software + "/" + apiVersions + "/" + clientId;
        }
    }

    record Partition(String topic, int partition) {}

    /** Both ends are included. */
    record Offsets(Partition partition, long first, long last) {}

    record Fetch(Timing timing, Client client, int maxWaitMillis, int minBytes, List<Offsets> carried, String rack)
            implements WireEvent {
        public Fetch(Timing timing, Client client, int maxWaitMillis, int minBytes, List<Offsets> carried) {
            this(timing, client, maxWaitMillis, minBytes, carried, "");
        }
    }

    /** Its function gives the time that the producer put on each record, by the record's place in the batch. */
    record Batch(Offsets offsets, IntToLongFunction createMillis) {}

    /** With {@code acks=0} there is no response, and the offsets of each batch count from 0. */
    record Produce(Timing timing, Client client, int acks, boolean transactional, List<Batch> batches)
            implements WireEvent {}

    /**
     * Any other request.
     *
     * @param committed the offsets that the broker has taken from an offset commit
     */
    record Call(Timing timing, Client client, long connection, Purpose purpose, Map<Partition, Long> committed)
            implements WireEvent {
        public Call(Timing timing, Client client, long connection, Purpose purpose) {
            this(timing, client, connection, purpose, Map.of());
        }
    }

    enum Purpose {
        OFFSET_COMMIT,
        END_TRANSACTION,
        REBALANCE,
        OTHER
    }

    Client client();
}
