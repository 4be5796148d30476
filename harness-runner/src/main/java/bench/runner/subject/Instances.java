package bench.runner.subject;

import bench.core.value.FaultPlan;
import bench.runner.process.Instance;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The processes of a subject. Faults are done to the first, and the last is the one that is removed. */
public final class Instances<P extends Instance> {
    public interface Starter<P> {
        /**
         * Starts a process, and does not wait for it.
         *
         * @param number counts from 0, and is never used for two
         * @param role its name among the result's JVMs
         * @param dead the process whose place it takes
         */
        P start(int number, String role, Optional<P> dead);
    }

    private final Starter<P> starter;
    private final Optional<Supplier<Set<String>>> group;
    private final int atFirst;
    private final boolean alone;
    private final List<P> members = new ArrayList<>();
    private final List<Integer> numbers = new ArrayList<>();
    private int started;
    private int restarts;
    private Optional<Set<String>> settledMembers = Optional.empty();

    public Instances(FaultPlan faults, Starter<P> starter) {
        this(faults, starter, Optional.empty());
    }

    /** Takes what gives the members of their group, where a process that has started need not be at work yet. */
    public Instances(FaultPlan faults, Starter<P> starter, Optional<Supplier<Set<String>>> group) {
        this.group = group;
        this.starter = starter;
        this.atFirst = faults.instances();
        // The CPU time of one of several must not pass for the engine's.
        this.alone = faults.mostInstances() == 1;
    }

    public void startAll() {
        IntStream.range(0, atFirst).forEach(number -> add());
    }

    public P add() {
        int number = started++;
        numbers.add(number);
        members.add(starter.start(number, alone ? "engine" : "engine-" + (number + 1), Optional.empty()));
        return members.get(members.size() - 1);
    }

    public P first() {
        return members.get(0);
    }

    /** By its place among those that are up. */
    public P get(int index) {
        return members.get(index);
    }

    public List<P> all() {
        return List.copyOf(members);
    }

    public P restart(int index) {
        int number = numbers.get(index);
        members.set(
                index,
                starter.start(number, "engine-" + (number + 1) + "-restart-" + ++restarts, Optional.of(get(index))));
        return get(index);
    }

    /** Whether their group is not in a rebalance. A lone instance need not be in one. */
    public boolean settled() {
        settledMembers = group.filter(any -> members.size() > 1).map(Supplier::get);
        return settledMembers.filter(Set::isEmpty).isEmpty();
    }

    /** Whether the group is as large as when it was last settled, and has a new member. */
    public boolean hasNewMember() {
        return settledMembers
                .map(before -> {
                    Set<String> now = group.orElseThrow().get();
                    return now.size() >= before.size() && !before.containsAll(now);
                })
                .orElse(true);
    }

    public void removeLast() {
        numbers.remove(numbers.size() - 1);
        members.remove(members.size() - 1).retire();
    }
}
