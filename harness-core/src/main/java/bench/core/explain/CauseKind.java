package bench.core.explain;

import bench.core.Text;

/** The causes that {@code explain} can name, with their remedies in Kafka's own words. {@code {}} stands for the value. */
enum CauseKind {
    PRODUCER_LINGER(
            "the job's producer holding its outputs back", "Set linger.ms to {} or less", "more produce requests"),
    FLUSH_PER_RECORD(
            "the job waiting for the ack of each write",
            "Send without waiting, and flush once before each commit",
            "errors that arrive after the call"),
    FETCH_MIN_BYTES(
            "the broker holding the job's fetches until they have enough bytes",
            "Set fetch.min.bytes to {}",
            "more fetch requests"),
    LONG_POLL(
            "the job waiting in one fetch before it sends the others",
            "Set fetch.max.wait.ms to {}",
            "more empty fetches"),
    FETCH_PAUSE(
            "the job pausing between its polls",
            "Poll again at once, and let the poll do the waiting",
            "smaller batches"),
    NAGLE(
            "Nagle's algorithm holding back the job's requests",
            "Set TCP_NODELAY on the client's sockets",
            "more packets"),
    COMMIT_PER_RECORD(
            "the job waiting for its offset commits",
            "Commit on a timer, without waiting",
            "more repeats after a crash"),
    COMMIT_INTERVAL(
            "the wait for the job's next offset commit, which hides its work",
            "Commit after each batch, or every {} ms",
            "more commits"),
    TRANSACTION_INTERVAL(
            "outputs waiting for their transaction to be committed",
            "Commit a transaction every {} ms",
            "more commits"),
    FRAMEWORK_TIMER(
            "the job collecting inputs until a timer fires or a batch is full",
            "Shorten that timer, or lower the size of the batch",
            "smaller batches"),
    PROCESSING("the job's own work", "Profile the handling of one input", "no less, even if the work took no time"),
    SLOW_PARTITION(
            "one partition that is slower than the others",
            "Spread its keys, or find what its reader waits for",
            "another order between keys"),
    BACKLOG(
            "inputs queuing for a job that cannot keep up",
            "Add instances and partitions, or do less for each input",
            "more cores in use"),
    REBALANCE(
            "the job's group rebalancing",
            "Keep its members polling and alive, and give them group.instance.id",
            "a slower takeover from a dead member"),
    CPU_THROTTLING(
            "the job being stopped by its CPU limit",
            "Raise the limit, or keep only the request",
            "more CPU in use at its peaks"),
    ROUND_TRIP(
            "its requests and their responses crossing the network",
            "Run it nearer to the brokers, or fetch from a replica in its own zone",
            "less freedom in placing it"),
    PROCESS_PAUSE(
            "pauses of the whole process",
            "Look at its GC log, its CPU limit and any call that blocks it",
            "more memory or CPU in use");

    final String what;
    final String advice;
    final String price;

    CauseKind(String what, String advice, String price) {
        this.what = what;
        this.advice = advice;
        this.price = price;
    }

    String code() {
        return Text.label(this);
    }
}
