package bench.runner.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import bench.api.internal.Frame;
import bench.core.verdict.JvmLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What all the processes of a job use, as Linux tells it. Elsewhere it knows nothing. */
final class ProcessTree {
    /** Linux gives every program its times in hundredths of a second, whatever the kernel's own tick. */
    private static final long TICK_MILLIS = 10;

    private static final long SAMPLE_MICROS = 90_000;
    private static final long SEARCH_MICROS = 1_000_000;
    private static final Pattern COMPILER = Pattern.compile("(C[12] |JVMCI.*)Compiler.*|JVMCI-native.*");

    /** A line of proc_pid_maps(5). Some runtimes map their code through a file in memory. */
    private static final Pattern GENERATED = Pattern.compile(
            "(?m)^(\\p{XDigit}+)-(\\p{XDigit}+) ..x. \\S+ \\S+ \\d+ *(\\[anon.*|/memfd:.*|.*\\(deleted\\))?$");

    /** Calls between languages make a few pages of code too. */
    private static final long MAX_STUB_BYTES = 64 << 10;

    /**
     * A process or a thread.
     *
     * @param reapedTicks of the children that it has waited for
     */
    private record Stat(String name, long parent, long ticks, long reapedTicks, long startTicks) {}

    final JvmLog log = new JvmLog();
    private final Path proc;
    private final long guard;
    private final String mark;
    private final Map<Long, Stat> members = new HashMap<>();
    private final Map<Path, Long> compilers = new HashMap<>();
    private Set<Long> alreadySearched = Set.of();
    private long goneTicks;
    private long goneCompilerTicks;
    private long ticks;
    private long peakResidentBytes;
    private long sampledMicros;
    private long searchedMicros;

    /** The job is what descends from the guard, or has the mark in its environment. */
    ProcessTree(Path proc, long guard, String mark) {
        this.proc = proc;
        this.guard = guard;
        this.mark = mark;
    }

    /** To be called often. */
    void sample(long nowMicros) {
        if (Math.abs(nowMicros - sampledMicros) < SAMPLE_MICROS || !Files.isDirectory(proc)) {
            return;
        }
        sampledMicros = nowMicros;
        if (members.isEmpty() || Math.abs(nowMicros - searchedMicros) >= SEARCH_MICROS) {
            searchedMicros = nowMicros;
            search();
        }
        log.add(new Frame.Vitals(nowMicros, cpuTicks() * TICK_MILLIS * 1_000_000, compilerTicks() * TICK_MILLIS, 0, 0));
    }

    /** Takes a process that works for the job and does not descend from it, as the first of a container does. */
    void adopt(long pid) {
        stat(folderOf(pid)).ifPresent(stat -> members.putIfAbsent(pid, stat));
        alreadySearched = Set.of();
        searchedMicros = 0;
    }

    boolean runsDocker() {
        return members.values().stream().anyMatch(stat -> stat.name().startsWith("docker"));
    }

    Optional<Long> peakResidentBytes() {
        return Optional.of(peakResidentBytes).filter(bytes -> bytes > 0);
    }

    /** Those that are still what they were, and not later processes with the same ids. */
    Stream<ProcessHandle> members() {
        return members.entrySet().stream()
                .filter(member -> statOf(member.getKey(), member.getValue()).isPresent())
                .flatMap(member -> ProcessHandle.of(member.getKey()).stream());
    }

    /** A process that ends hands its time to the parent that waits for it. That of an orphan is kept here. */
    private long cpuTicks() {
        Set<Long> before = Set.copyOf(members.keySet());
        Map.copyOf(members)
                .forEach((pid, last) -> statOf(pid, last).ifPresentOrElse(now -> members.put(pid, now), () -> {
                    members.remove(pid);
                    goneTicks += before.contains(last.parent()) ? 0 : last.ticks() + last.reapedTicks();
                }));
        long sum = members.values().stream()
                .mapToLong(stat -> stat.ticks() + stat.reapedTicks())
                .sum();
        ticks = Math.max(ticks, goneTicks + sum);
        return ticks;
    }

    /** HotSpot's compiler threads are known by their names. They come and go. */
    private long compilerTicks() {
        Map.copyOf(compilers)
                .forEach((thread, last) -> stat(thread)
                        .ifPresentOrElse(now -> compilers.put(thread, now.ticks()), () -> {
                            compilers.remove(thread);
                            goneCompilerTicks += last;
                        }));
        return goneCompilerTicks
                + compilers.values().stream().mapToLong(Long::longValue).sum();
    }

    private void search() {
        Set<Long> running = numbersIn(proc);
        Map<Long, Stat> fresh = new HashMap<>();
        running.stream()
                .filter(pid -> pid != guard && !members.containsKey(pid) && !alreadySearched.contains(pid))
                .forEach(pid -> stat(folderOf(pid)).ifPresent(stat -> fresh.put(pid, stat)));
        fresh.forEach((pid, stat) -> {
            if (("\0" + read(folderOf(pid).resolve("environ"))).contains("\0" + mark + "\0")) {
                members.put(pid, stat);
            }
        });
        for (int known = -1; known < members.size(); ) {
            known = members.size();
            fresh.forEach((pid, stat) -> {
                if (stat.parent() == guard || members.containsKey(stat.parent())) {
                    members.put(pid, stat);
                }
            });
        }
        alreadySearched = running;
        long resident = members.keySet().stream().mapToLong(this::residentBytes).sum();
        peakResidentBytes = Math.max(peakResidentBytes, resident);
        members.keySet().forEach(this::findCompilers);
    }

    private void findCompilers(long pid) {
        Path threads = folderOf(pid).resolve("task");
        for (long id : numbersIn(threads)) {
            Path thread = threads.resolve(Long.toString(id));
            if (COMPILER.matcher(stat(thread).map(Stat::name).orElse("")).matches()) {
                compilers.putIfAbsent(thread, 0L);
            }
        }
    }

    private long residentBytes(long pid) {
        return new Host(folderOf(pid)).bytes("status", "VmRSS").orElse(0L);
    }

    private Path folderOf(long pid) {
        return proc.resolve(Long.toString(pid));
    }

    private Optional<Stat> statOf(long pid, Stat last) {
        return stat(folderOf(pid)).filter(now -> now.startTicks() == last.startTicks());
    }

    /** The fields are those of proc_pid_stat(5). A name may hold spaces and brackets. */
    private static Optional<Stat> stat(Path folder) {
        String line = read(folder.resolve("stat"));
        int end = line.lastIndexOf(") ");
        if (end < 0) {
            return Optional.empty();
        }
        String[] fields = line.substring(end + 2).strip().split(" ", -1);
        return Optional.of(new Stat(
                line.substring(line.indexOf('(') + 1, end),
                Long.parseLong(fields[1]),
                Long.parseLong(fields[11]) + Long.parseLong(fields[12]),
                Long.parseLong(fields[13]) + Long.parseLong(fields[14]),
                Long.parseLong(fields[19])));
    }

    private static Set<Long> numbersIn(Path folder) {
        return Stream.ofNullable(folder.toFile().list())
                .flatMap(Arrays::stream)
                .filter(name -> Character.isDigit(name.charAt(0)))
                .map(Long::valueOf)
                .collect(Collectors.toSet());
    }

    private static String read(Path file) {
        try {
            return Files.readString(file, ISO_8859_1);
        } catch (IOException goneOrNotOurs) {
            return "";
        }
    }

    /** Whether no process of it has a JIT compiler, which would need executable memory that is no file's. False if that is not known. */
    boolean runsOnlyCodeFromFiles() {
        return !members.isEmpty()
                && members.keySet().stream()
                        .map(pid -> read(folderOf(pid).resolve("maps")))
                        .allMatch(maps -> !maps.isEmpty()
                                && GENERATED
                                                .matcher(maps)
                                                .results()
                                                .mapToLong(range -> Long.parseUnsignedLong(range.group(2), 16)
                                                        - Long.parseUnsignedLong(range.group(1), 16))
                                                .sum()
                                        <= MAX_STUB_BYTES);
    }
}
