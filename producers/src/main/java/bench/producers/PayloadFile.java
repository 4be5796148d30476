package bench.producers;

import static java.nio.charset.StandardCharsets.UTF_8;

import bench.core.Text;
import bench.core.TextFiles;
import bench.core.UsageError;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The user's payloads: JSON objects one after another or in an array, the dump of a topic, or for a job lines of text. */
public final class PayloadFile {
    /** Of a scenario that has no file. */
    public static final PayloadFile NONE = new PayloadFile("", false);

    /** The separator that says that the file is no dump. */
    private static final String WHOLE_LINES = "none";

    /** What the dump tools and a terminal print beside the records. Some of it goes to standard output. */
    private static final Pattern TOOL_MESSAGE = Pattern.compile("(?m)^(?:\\^C)*+(?:"
            + String.join(
                    "|",
                    "(?<=\\^C)",
                    "Processed a total of \\d+ messages\\h*",
                    "Option --[\\w.-]+ is deprecated and will be removed .*",
                    "The consumer rebalance protocol \\(KIP-848\\) .*",
                    "\\[\\d{4}-[^]\\n]+] (?:WARN|ERROR) .*\\((?:org\\.apache\\.)?kafka\\.[\\w.$]+\\)",
                    "org\\.apache\\.kafka\\.common\\.errors\\.TimeoutException(?:: null)?",
                    "% (?:Reached end of topic|Auto-selecting|Waiting for group|Group \\S+ rebalanced|ERROR: ).*",
                    "%\\d\\|\\d+\\.\\d+\\|[A-Z]+\\|.*",
                    "\\S*[$%] \\S*(?:kafka-console-consumer\\S*|kcat|kafkacat|rpk) .*")
            + ")$");

    private static final Pattern JSON_LINE = Pattern.compile("\\A\\s*+\\[|(?m:^\\h*+\\{)");
    private static final Pattern ARRAY = Pattern.compile("\\s*+\\[\\s*+[{\\]]");

    /** The group is what would be the separator, if a key stands before it. */
    private static final Pattern JSON_INSIDE =
            Pattern.compile("([^\\p{L}\\p{N}\\n{}\\['\"]{0,4})\\[?\\{(?:\\s*+\"[^\"\\n]++\"\\s*+:|\\h*+$)");

    private static final Pattern OBJECT = Pattern.compile("\\s*+\\{");
    private static final Pattern JSON_AFTER_JSON = Pattern.compile("}( ?[:|;=#-] ?)\\{\"\\w");

    private final String subject;
    private final boolean forJob;
    private final List<FileRecord> records = new ArrayList<>();
    private final List<byte[]> documents = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    private PayloadFile(String subject, boolean forJob) {
        this.subject = subject;
        this.forJob = forJob;
    }

    /**
     * A framework takes only JSON objects. A job takes any text, and its JSON may have a bare placeholder for a number.
     *
     * @param separator as {@code --payload-separator} was typed
     */
    public static PayloadFile read(Path path, Optional<String> separator, boolean forJob) {
        return read("--payload-file", path, separator, forJob);
    }

    /** The same for a file that another option names. */
    public static PayloadFile read(String flag, Path path, Optional<String> separator, boolean forJob) {
        PayloadFile file = new PayloadFile(flag + " " + path, forJob);
        List<FileRecord> records = file.parse(file.textOf(path), separator);
        records.forEach(file::add);
        int tombstones = records.size() - file.documents.size();
        if (file.documents.isEmpty()) {
            throw UsageError.must(
                    file.subject, "hold at least 1 JSON object", tombstones > 0 ? "only tombstones" : "none");
        } else if (tombstones > 0) {
            file.notes.add(file.subject + " has " + Text.count(tombstones)
                    + (tombstones == 1 ? " tombstone" : " tombstones") + " among " + Text.count(records.size())
                    + " records. "
                    + (forJob
                            ? "A tombstone is sent with a null value, unless a field of the value is its key. If the job does not answer it, give --outputs some."
                            : "A framework is sent only the documents."));
        }
        return file;
    }

    /** For a job, of records that another process has read. */
    static PayloadFile of(String subject, List<FileRecord> records) {
        PayloadFile file = new PayloadFile(subject, true);
        file.records.addAll(records);
        return file;
    }

    /** The values in UTF-8, without tombstones. */
    public List<byte[]> documents() {
        return documents;
    }

    /** Sentences about what is not sent as it stands in the file. */
    public List<String> notes() {
        return notes;
    }

    /** How messages name it. */
    String subject() {
        return subject;
    }

    /** For a job. */
    List<FileRecord> records() {
        return records;
    }

    /** Lines keep their numbers. Files that were joined end to end may have a byte-order mark on any line. */
    private String textOf(Path path) {
        String text;
        try {
            text = TextFiles.read(path, subject, false);
        } catch (UsageError e) {
            String message = String.valueOf(e.getMessage());
            throw forJob && message.endsWith("as UTF-8")
                    ? new UsageError(message + ", or give --payload-topic for Avro and other bytes")
                    : e;
        }
        return text.replaceAll("\r++\n?", "\n").replace("\n\uFEFF", "\n");
    }

    private String withoutToolMessages(String text) {
        long count = TOOL_MESSAGE.matcher(text).results().count();
        if (count > 0) {
            notes.add(
                    subject + ": " + Text.count(count)
                            + " of its lines are a dump tool's own messages, and are not sent. To send them, give --payload-separator none.");
        }
        return TOOL_MESSAGE.matcher(text).replaceAll("");
    }

    private List<FileRecord> parse(String written, Optional<String> separator) {
        if (forJob && written.contains("\0")) {
            throw UsageError.must(subject, "be text; --payload-topic serves other bytes", "a zero byte");
        }
        boolean whole = separator.equals(Optional.of(WHOLE_LINES));
        // kcat -Z prints a tombstone in capitals.
        String text = whole ? written : withoutToolMessages(written).replaceAll("(?m)^NULL$", "null");
        JsonText json = new JsonText(subject, text, forJob);
        Optional<ConsoleDump> dump = whole || ARRAY.matcher(text).lookingAt()
                ? Optional.empty()
                : separator
                        .map(typed -> new ConsoleDump(subject, text, json, typed.replaceAll("^tab$|\\\\t", "\t"), true))
                        .or(() -> ConsoleDump.detect(subject, text, json));
        if (dump.isPresent()) {
            return dump.get().records(notes::add);
        } else if (!whole) {
            refuseUnknownSeparator(text);
        }
        if (forJob && !JSON_LINE.matcher(text).find()) {
            return lines(text, whole);
        }
        List<FileRecord> documents = json.documents();
        if (whole) {
            return documents;
        }
        refusePairs(text, documents);
        return JsonDump.unwrap(subject, documents, forJob, notes::add);
    }

    /** A key that is JSON too, with a space after it, would pass for a document of its own. */
    private void refusePairs(String text, List<FileRecord> documents) {
        Map<Integer, Long> byLine =
                documents.stream().collect(Collectors.groupingBy(FileRecord::line, Collectors.counting()));
        if (!ARRAY.matcher(text).lookingAt()
                && byLine.size() > 1
                && byLine.values().stream().allMatch(count -> count == 2)) {
            throw new UsageError(
                    subject
                            + " has two documents on each line. If the first is the record's key, give --payload-separator ' '; if not, --payload-separator none");
        }
    }

    /** Text before JSON may be a key, or a part of the payload as in a line of a log. */
    private void refuseUnknownSeparator(String text) {
        Matcher inside = (OBJECT.matcher(text).lookingAt() ? JSON_AFTER_JSON : JSON_INSIDE).matcher(text);
        if (ARRAY.matcher(text).lookingAt() || !inside.find()) {
            return;
        }
        String above = text.substring(0, inside.end(1));
        if (!above.substring(above.lastIndexOf('\n') + 1).isBlank()) {
            throw new UsageError(subject + ", line " + above.lines().count()
                    + ", has text before its JSON. If that is the record's key, give --payload-separator '"
                    + (inside.group(1).isEmpty() ? "TEXT" : inside.group(1).replace("\t", "\\t"))
                    + "'; if the whole line is the payload of a job, give --payload-separator none");
        }
    }

    private List<FileRecord> lines(String text, boolean whole) {
        List<String> lines = text.lines().toList();
        List<FileRecord> found = IntStream.range(0, lines.size())
                .filter(index -> !lines.get(index).isBlank())
                .mapToObj(index -> FileRecord.of(
                        index + 1, !whole && ConsoleDump.NULLS.contains(lines.get(index)) ? null : lines.get(index)))
                .toList();
        List<String> payloads = lines.stream()
                .filter(line -> !line.isBlank() && !ConsoleDump.NULLS.contains(line))
                .toList();
        if (whole || payloads.isEmpty()) {
            return found;
        } else if (payloads.stream()
                .allMatch(line -> line.indexOf('\t') >= 0 && line.indexOf('\t') == line.lastIndexOf('\t'))) {
            throw new UsageError(
                    subject
                            + " has one tab in each line. If a key stands before it, give --payload-separator tab; if the whole line is the payload, give --payload-separator none");
        } else if (payloads.stream().allMatch(line -> line.startsWith("\"{") && line.endsWith("}\""))) {
            throw new UsageError(
                    subject
                            + " has JSON in quotes, as jq prints it without -r. Use jq -r, or give --payload-separator none to send the quotes too");
        }
        return found;
    }

    private void add(FileRecord record) {
        String value = record.value();
        if (value != null && value.contains("\uFFFD") && !value.startsWith("{")) {
            throw new UsageError(
                    subject + ", line " + record.line()
                            + ", has bytes that were lost when they were printed as text; --payload-topic sends a job a topic's own bytes");
        }
        if (forJob) {
            records.add(record);
        }
        if (value != null) {
            documents.add((forJob ? value : asDocument(record.line(), value)).getBytes(UTF_8));
        }
    }

    /** The value of a dump's record may be any text. */
    private String asDocument(int line, String value) {
        String text = value.strip();
        JsonText json = new JsonText(subject, text, false);
        if (!text.startsWith("{") || json.endOfObject(0, line) < text.length()) {
            throw json.notAnObject(line, "a record with another value, which only a --job can take");
        }
        return JsonText.oneLine(text);
    }
}
