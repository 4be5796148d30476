package bench.core.result;

/** The instants in a message's life. */
public enum Moment {
    DUE("when the message was due to be sent"),
    SENT("the producer's send"),
    APPEND("the broker's timestamp"),
    COMMIT("when Kafka made the message readable"),
    ACK("the producer's ack"),
    READ("the job's read"),
    OUTPUT("the broker's timestamp on the output"),
    SEEN("when a consumer saw the output"),
    ARRIVAL("when bench saw the input");

    final String words;

    Moment(String words) {
        this.words = words;
    }
}
