package bench.runner.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import bench.api.internal.Threads;
import bench.core.Secrets;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/** Copies a child's output to its log file, without secrets and without filling the disk. */
public final class NodeLog {
    private static final long MAX_CHARACTERS = 100L << 20;

    private static final int MAX_LINE = 1 << 16;
    private static final int LAST_LINES = 15;

    private final Deque<String> lastLines = new ConcurrentLinkedDeque<>();
    private final Thread pump;
    private volatile String lastLine = "";

    public NodeLog(InputStream output, Path file, Secrets secrets) {
        pump = Threads.daemon("bench-log", () -> copy(output, file, secrets));
    }

    /** Waits a moment for the rest of a dead child's output. */
    String lastLine() throws InterruptedException {
        pump.join(500);
        return lastLine;
    }

    public List<String> lastLines() throws InterruptedException {
        pump.join(500);
        return List.copyOf(lastLines);
    }

    /** Null at the end. The rest of an endless line is dropped, but for enough to know a secret that begins before the cut. */
    private static @Nullable String nextLine(BufferedReader output) throws IOException {
        StringBuilder line = new StringBuilder();
        int next = output.read();
        for (; next >= 0 && next != '\n' && next != '\r'; next = output.read()) {
            if (line.length() < 2 * MAX_LINE) {
                line.append((char) next);
            }
        }
        return next < 0 && line.isEmpty() ? null : line.toString();
    }

    private void copy(InputStream output, Path file, Secrets secrets) {
        // A PrintStream swallows a full disk, so the pipe is still emptied and the child never blocks on it.
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(output, UTF_8));
                PrintStream log = new PrintStream(open(file), true, UTF_8)) {
            long characters = 0;
            for (String line = nextLine(lines); line != null; line = nextLine(lines)) {
                String hidden = secrets.hideInOutput(line, MAX_LINE);
                if (characters <= MAX_CHARACTERS) {
                    characters += hidden.length() + 1;
                    boolean full = characters > MAX_CHARACTERS;
                    log.println(full ? "The log has reached its limit of 100 MB and ends here." : hidden);
                }
                if (!hidden.isBlank()) {
                    remember(hidden.substring(0, Math.min(hidden.length(), 300)));
                }
            }
        } catch (IOException closed) {
            // The child has been killed.
        }
    }

    /** A log whose folder has gone must not end the child, and with it the measurement. */
    private static OutputStream open(Path file) {
        try {
            return Files.newOutputStream(file, StandardOpenOption.APPEND);
        } catch (IOException gone) {
            return OutputStream.nullOutputStream();
        }
    }

    /** Adds a line of ours to a child's log. */
    public static void append(Path file, String line) {
        try (PrintStream log = new PrintStream(open(file), true, UTF_8)) {
            log.print(line + "\n");
        }
    }

    private void remember(String line) {
        lastLines.add(line);
        if (lastLines.size() > LAST_LINES) {
            lastLines.remove();
        }
        if (!Character.isWhitespace(line.charAt(0))) {
            lastLine = line;
        }
    }

    /** Shows the user the last lines of a process that is to blame. */
    public static void show(Progress progress, String whose, List<String> lines) {
        progress.note(whose + (lines.isEmpty() ? ". Its log is empty." : ". Its log ends:"));
        lines.forEach(line -> progress.note("  | " + line));
    }
}
