package bench.runner.subject;

import bench.core.ledger.Delivery;
import bench.core.ledger.Recorder;
import bench.core.ledger.TopicBook;
import bench.core.summary.Summary;
import bench.runner.scope.StepListener;
import java.util.Optional;

/** Adds the figures of each topic to each measured step, where there are several. */
record TopicWatch(Optional<TopicBook> book) implements Recorder, StepListener {
    @Override
    public void message(Delivery delivery) {
        book.ifPresent(own -> own.message(delivery));
    }

    @Override
    public void beforeStep() {
        book.ifPresent(TopicBook::reset);
    }

    @Override
    public void addTo(Summary step) {
        book.map(TopicBook::figures).ifPresent(step.details::addAll);
    }
}
