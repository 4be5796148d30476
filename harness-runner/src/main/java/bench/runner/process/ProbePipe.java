package bench.runner.process;

import static java.nio.charset.StandardCharsets.US_ASCII;

import bench.api.internal.Threads;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.Consumer;

/** The named pipe into which a job writes its reads. Each line brings its own time, so they are fetched at leisure. */
public final class ProbePipe implements AutoCloseable {
    private static final int PIPE_BYTES = 1 << 16;

    /** Or each of the job's writes would have to wake a thread. */
    private static final long REST_MILLIS = 5;

    private static final int MAX_LINE = 200;

    public final Path path;

    private final CleanupShell cleanup;
    private final FileChannel channel;
    private final BlockingQueue<String> chunks = new ArrayBlockingQueue<>(1024);
    private final Thread thread;
    private String rest = "";

    public ProbePipe() {
        try {
            Path folder = Files.createTempDirectory(Nodes.TEMPORARY, "bench-").toAbsolutePath();
            path = folder.resolve("probe");
            // The folder keeps others out, and a container that is given the pipe may run as any user.
            cleanup = new CleanupShell("mkfifo -m 666 \"$1/probe\"", "rm -rf \"$1\"", folder.toString());
            // Open for writing too, so that it neither waits for the job nor ends when the job closes it.
            channel = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw RunFailure.of("Cannot make the pipe: " + e.getMessage(), e);
        }
        thread = Threads.daemon("bench-probe", this::read);
    }

    private void read() {
        ByteBuffer buffer = ByteBuffer.allocate(PIPE_BYTES);
        try (channel) {
            for (int bytes = 0; bytes >= 0; bytes = channel.read(buffer.clear())) {
                chunks.put(new String(buffer.array(), 0, bytes, US_ASCII));
                Thread.sleep(bytes < PIPE_BYTES / 8 ? REST_MILLIS : 0);
            }
        } catch (IOException | InterruptedException closed) {
            // Asked to stop.
        }
    }

    /** Hands over the whole lines that have come, and the beginning of one that is far too long. */
    public void drain(Consumer<String> reader) {
        for (int left = chunks.size(); left > 0; left--) {
            String text = rest + chunks.remove();
            int end = text.lastIndexOf('\n') + 1;
            rest = text.substring(end);
            text.substring(0, end).lines().forEach(reader);
            if (rest.length() > MAX_LINE) {
                reader.accept(rest);
                rest = "";
            }
        }
    }

    @Override
    public void close() {
        thread.interrupt();
        cleanup.close();
    }
}
