package bench.runner.load;

import bench.runner.subject.Trials;
import bench.runner.worker.Worker;
import bench.runner.worker.WorkerMessage;
import bench.runner.worker.WorkerPool;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The trials that the first load worker sends, and whose outputs all load workers look for. */
record WorkerTrials(WorkerPool pool) implements Trials {
    private List<Worker> first() {
        return pool.loads.subList(0, 1);
    }

    @Override
    public void send() {
        WorkerPool.tell(first(), WorkerMessage.Kind.MARKERS);
    }

    @Override
    public void stop() {
        WorkerPool.tell(first(), WorkerMessage.Kind.STOP_MARKERS);
    }

    @Override
    public void hurry(long perSecond) {
        WorkerPool.tell(first(), new WorkerMessage.Hurry(perSecond));
    }

    @Override
    public Answered answered() {
        return Worker.ask(first(), WorkerMessage.Kind.ANSWERED, WorkerMessage.Answered.class)
                .get(0)
                .trials();
    }

    @Override
    public Optional<Mismatch> mismatch() {
        return Worker.ask(pool.loads, WorkerMessage.Kind.MISMATCH, WorkerMessage.Mismatched.class).stream()
                .flatMap(worker -> Stream.ofNullable(worker.mismatch()))
                .max(Comparator.comparing(Mismatch::hopeless));
    }
}
