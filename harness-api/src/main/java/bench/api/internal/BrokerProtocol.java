package bench.api.internal;

/** The words that the coordinator and the embedded broker share. */
public final class BrokerProtocol {
    public static final String MAIN_CLASS = "bench.broker.BrokerMain";
    public static final String COUNT = "count";
    /** Of the first broker; 0 for any. */
    public static final String PORT = "port";

    /** Set for a JVM that is to be the controller alone. Its {@code started} note has the settings of each broker. */
    public static final String APART = "apart";

    /** Goes, with a broker's number and a dot, before its settings in that note, and alone before those that its own JVM gets. */
    public static final String NODE = "node.";

    /** Each goes before a broker's number: its rack, the port on which it hears the other brokers, and the one at which they reach that. */
    public static final String RACK = "rack.";

    public static final String REPLICATION_PORT = "replicationPort.";
    public static final String REPLICATION_ADDRESS = "replicationAddress.";

    public static final String CLUSTER_ID = "clusterId";

    /** Has a broker stop cleanly. */
    public static final String SHUT_DOWN = "shut-down";

    public static final String PROPERTY = "broker.";
    public static final String SECURITY = "security";
    /** Goes before each property that a client needs, in the {@code started} note. */
    public static final String CLIENT = "client.";

    public static final String VERSION = "version";
    public static final String COMMIT_ID = "commitId";
    public static final String JAVA = "java";

    /** Set for a Kafka that the commit hook was not built for. */
    public static final String TRY_HOOK = "tryHook";

    /** In the {@code started} note if there will be no commit times: why not. */
    public static final String HOOK_MISFIT = "hookMisfit";
    /** Asks whether a consumer has fetched from a topic. */
    public static final String SERVED = "served";

    /** The class that notes which topics the clients ask for, and the file in the broker's folder that has their names. */
    public static final String TOPIC_NOTER = "bench.broker.AskedTopics";

    public static final String ASKED_TOPICS = "asked-topics";

    public static final String WATCH = "watch";
    public static final String WATCH_ID = "id";
    public static final String TOPIC = "topic";
    /** Their numbers, with spaces between. */
    public static final String PARTITIONS = "partitions";

    public static final String REPLICAS = "replicas";

    private BrokerProtocol() {}
}
