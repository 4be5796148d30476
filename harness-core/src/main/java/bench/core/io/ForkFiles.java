package bench.core.io;

import static bench.core.ledger.Delivery.Field.ACK;
import static bench.core.ledger.Delivery.Field.APPEND_MILLIS;
import static bench.core.ledger.Delivery.Field.COMMIT;
import static bench.core.ledger.Delivery.Field.DUE;
import static bench.core.ledger.Delivery.Field.OFFSET;
import static bench.core.ledger.Delivery.Field.OUTPUT_MILLIS;
import static bench.core.ledger.Delivery.Field.PARTITION;
import static bench.core.ledger.Delivery.Field.READ;
import static bench.core.ledger.Delivery.Field.SEEN;
import static bench.core.ledger.Delivery.Field.SENT;

import bench.core.UsageError;
import bench.core.ledger.Delivery;
import bench.core.ledger.Recorder;
import bench.core.result.Result;
import bench.core.result.Span;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogWriter;
import org.jspecify.annotations.Nullable;

/** The files of one fork. Those that grow with the run are streamed under a hidden name, and renamed when whole. */
public final class ForkFiles implements Recorder, AutoCloseable {
    private static final String PROCESS_LOG =
            "java -cp \"$BENCH/lib/harness-cli/*\" org.HdrHistogram.HistogramLogProcessor -outputValueUnitRatio 1000 -i FILE";
    private static final String CSV_HEADER =
            "seq,partition,offset,due_us,sent_us,append_ms,commit_us,ack_us,read_us,output_ms,seen_us";
    private static final List<Delivery.Field> CSV_FIELDS =
            List.of(PARTITION, OFFSET, DUE, SENT, APPEND_MILLIS, COMMIT, ACK, READ, OUTPUT_MILLIS, SEEN);

    private final String id = UUID.randomUUID().toString();
    private final ResultFolder folder;
    private final String framework;
    private final int fork;
    private final Path log;
    private final Map<String, StreamedFile> streams = new LinkedHashMap<>();
    private final HistogramLogWriter hlog;
    private final @Nullable PrintStream csv;
    private final StringBuilder rows = new StringBuilder();
    private boolean headed;

    ForkFiles(ResultFolder folder, String framework, int fork, Path log, boolean raw) throws IOException {
        this.folder = folder;
        this.framework = framework;
        this.fork = fork;
        this.log = log;
        hlog = new HistogramLogWriter(stream("hlog"));
        hlog.outputLogFormatVersion();
        hlog.outputComment("id: " + id);
        hlog.outputComment("Values are microseconds; Interval_Max is in milliseconds. The warm-up is left out.");
        hlog.outputComment(
                "Each span has its tag, and the headline span is also there with none. For its percentiles in milliseconds:");
        hlog.outputComment(PROCESS_LOG.replace("FILE", framework + "-" + fork + ".hlog"));
        hlog.outputComment("BENCH is the folder that holds bin and lib. Add -tag sent-read for another span.");
        csv = raw ? stream("csv") : null;
    }

    public String id() {
        return id;
    }

    public String framework() {
        return framework;
    }

    public int fork() {
        return fork;
    }

    /** Where the engine's output goes. */
    public Path log() {
        return log;
    }

    /** Makes an empty log beside it, for one of the fork's workers. */
    public Path logOf(String worker) {
        try {
            return Files.write(log.resolveSibling(framework + "-" + fork + "." + worker + ".log"), new byte[0]);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write in " + log.getParent(), e);
        }
    }

    public Path file(String extension) {
        return folder.path().resolve(name(extension));
    }

    private String name(String extension) {
        return framework + "-" + fork + "." + extension;
    }

    @Override
    public void message(Delivery delivery) {
        if (csv == null) {
            return;
        }
        head(delivery.groups() > 1);
        rows.append(delivery.seq());
        for (Delivery.Field field : CSV_FIELDS) {
            rows.append(',');
            if (delivery.has(field) && !(field == Delivery.Field.SEEN && delivery.deadLettered())) {
                rows.append(delivery.get(field));
            }
        }
        if (delivery.groups() > 1) {
            rows.append(',').append(delivery.group() + 1);
        }
        if (rows.append('\n').length() > 1 << 16) {
            flushRows();
        }
    }

    private void head(boolean withGroup) {
        if (!headed) {
            headed = true;
            rows.append(CSV_HEADER).append(withGroup ? ",group\n" : "\n");
        }
    }

    @Override
    public void interval(Span span, boolean headline, long startMicros, long endMicros, Histogram micros) {
        if (hlog.getBaseTime() == 0) {
            hlog.setBaseTime(startMicros / 1000);
            hlog.outputStartTime(hlog.getBaseTime());
            hlog.outputBaseTime(hlog.getBaseTime());
            hlog.outputLegend();
        }
        if (headline) {
            write(null, startMicros, endMicros, micros);
        }
        write(span.label(), startMicros, endMicros, micros);
    }

    private void write(@Nullable String tag, long startMicros, long endMicros, Histogram micros) {
        micros.setTag(tag);
        hlog.outputIntervalHistogram(
                (startMicros / 1000.0 - hlog.getBaseTime()) / 1000,
                (endMicros / 1000.0 - hlog.getBaseTime()) / 1000,
                micros,
                1000);
    }

    /** The JSON comes first, so that a full disk costs the details before it costs the result. It tells of a failure, and does not throw. */
    public void save(Result result) {
        if (!folder.save(name("json"), () -> ResultJson.write(result))
                || !folder.save(name("txt"), () -> ResultText.write(result))) {
            return;
        }
        head(false);
        flushRows();
        streams.forEach((extension, stream) -> {
            try {
                stream.finishAs(file(extension));
            } catch (IOException e) {
                folder.tell("cannot save " + file(extension) + " (" + UsageError.reason(e) + "); the figures are in "
                        + file("json"));
            }
        });
    }

    @Override
    public void close() {
        streams.values().forEach(StreamedFile::close);
    }

    private void flushRows() {
        if (csv != null) {
            csv.append(rows);
        }
        rows.setLength(0);
    }

    private PrintStream stream(String extension) throws IOException {
        StreamedFile file = new StreamedFile(file(extension));
        streams.put(extension, file);
        return file.out;
    }

    /** The command then exits 1, although the result stands. */
    public void couldNotSave(String trouble) {
        folder.tell(trouble);
    }
}
