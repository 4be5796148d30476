package bench.api;

/** A pipeline that takes {@link Event}s, keeps state, and writes {@link Answer}s. An engine gets only those that its descriptor offers. */
public enum StatefulWorkload {
    /** Group the events by their key, and for each write the key's count so far. */
    COUNT,
    /** Count each key's events in tumbling windows of event time, and write each count once, when its window has ended. */
    WINDOW,
    /** Join each left event to the right one that has its key, within {@link Job#window}, and write the pair. */
    JOIN
}
