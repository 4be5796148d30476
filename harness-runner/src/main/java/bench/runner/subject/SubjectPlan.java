package bench.runner.subject;

import bench.core.ledger.Recorder;
import bench.core.spec.InputTopics;
import bench.producers.Records;
import bench.runner.kafka.Topics;
import bench.runner.scope.ForkScope;
import java.util.function.Function;

/** All that differs between a framework and the user's own job, until it has started. */
public interface SubjectPlan {
    /**
     * One that has yet to be wired.
     *
     * @param records what it is to be sent
     * @param recorder is to hear of each measured message
     */
    record Prepared(Records records, Recorder recorder, Function<Subject.Wiring, Subject> wire) {}

    /** Of a value; for the user's documents, about the mean. */
    int messageBytes();

    /** With the user's group readied for it, if there is one. */
    Topics openTopics(ForkScope scope);

    /** Of the same size as its own, for a topic that it does not read. Takes the mark on the fork's records. */
    Records backgroundRecords(String run);

    /** Takes the input topics, which are there by now. */
    Prepared prepare(ForkScope scope, Topics topics, InputTopics inputs);
}
