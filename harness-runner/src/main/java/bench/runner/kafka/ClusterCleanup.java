package bench.runner.kafka;

import bench.api.internal.Causes;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Removes what a fork made, and names what it could not. It does not wait through the supervisor, as it must go on after Ctrl-C. */
final class ClusterCleanup {
    private static final int DEADLINE_MILLIS = 8_000;
    private static final int BATCH_TOPICS = 1000;

    private interface Removal {
        void run() throws ExecutionException, InterruptedException, TimeoutException;
    }

    private final Admin admin;
    private final Consumer<String> warn;

    ClusterCleanup(Admin admin, Consumer<String> warn) {
        this.admin = admin;
        this.warn = warn;
    }

    void removeTopics(List<String> topics) {
        for (int from = 0; from < topics.size(); from += BATCH_TOPICS) {
            var deletions = admin.deleteTopics(topics.subList(from, Math.min(topics.size(), from + BATCH_TOPICS)))
                    .topicNameValues();
            deletions.forEach((topic, deleted) -> remove("the topic " + topic, () -> finish(deleted)));
        }
    }

    /** Kafka Streams makes topics for its shuffles and its state, and names them after its group. */
    void removeTopicsOfEngine(String uniqueName) {
        remove("any topic that begins with " + uniqueName, () -> {
            Set<String> all = finish(admin.listTopics().names());
            removeTopics(
                    all.stream().filter(name -> name.startsWith(uniqueName)).toList());
        });
    }

    /** One that an engine left open would hold up the output topic's read_committed readers until it timed out. */
    void abortTransactions(String uniqueName) {
        remove("any open transaction whose id begins with " + uniqueName, () -> {
            var ongoing = new ListTransactionsOptions().filterStates(List.of(TransactionState.ONGOING));
            List<String> open = finish(admin.listTransactions(ongoing).all()).stream()
                    .map(TransactionListing::transactionalId)
                    .filter(id -> id.startsWith(uniqueName))
                    .toList();
            if (!open.isEmpty()) {
                finish(admin.fenceProducers(open).all());
            }
        });
    }

    /** Spark adds to the name that it is given. */
    void removeGroups(String uniqueName) {
        remove("any group that begins with " + uniqueName, () -> {
            for (GroupListing group : finish(admin.listGroups().valid())) {
                if (group.groupId().startsWith(uniqueName)) {
                    remove("the group " + group.groupId(), () -> deleteGroup(group.groupId()));
                }
            }
        });
    }

    /** For a broker of our own. Returns whether it is now as empty as a new one. */
    boolean removeEverything() {
        abortTransactions("");
        removeGroups("");
        removeTopicsOfEngine("");
        try {
            // The broker hears of a deletion a moment after the controller has answered.
            for (int tries = 0; tries < 20; tries++) {
                if (finish(admin.listTopics().names()).isEmpty()
                        && finish(admin.listGroups().valid()).isEmpty()) {
                    return true;
                }
                Thread.sleep(50);
            }
        } catch (ExecutionException | TimeoutException e) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return false;
    }

    private void deleteGroup(String group) throws ExecutionException, InterruptedException, TimeoutException {
        try {
            finish(admin.deleteConsumerGroups(List.of(group)).all());
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof GroupNotEmptyException)) {
                throw e;
            }
            // A killed engine stays a member until its session times out.
            finish(admin.removeMembersFromConsumerGroup(group, new RemoveMembersFromConsumerGroupOptions())
                    .all());
            finish(admin.deleteConsumerGroups(List.of(group)).all());
        }
    }

    private void remove(String what, Removal removal) {
        try {
            removal.run();
        } catch (ExecutionException | TimeoutException e) {
            if (!(e.getCause() instanceof UnknownTopicOrPartitionException
                    || e.getCause() instanceof GroupIdNotFoundException)) {
                warn.accept("Could not remove " + what + ": " + Causes.describe(e));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    static <T> T finish(Future<T> future) throws ExecutionException, InterruptedException, TimeoutException {
        return future.get(DEADLINE_MILLIS, TimeUnit.MILLISECONDS);
    }
}
