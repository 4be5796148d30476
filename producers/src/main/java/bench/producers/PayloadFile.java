package bench.producers;

import static java.nio.charset.StandardCharsets.UTF_8;

import bench.core.TextFiles;
import bench.core.UsageError;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads the user's documents: JSON objects one after another, or in an array. */
public final class PayloadFile {
    /** The engines parse with Jackson's default limit of 1000 levels, one of which is our envelope. */
    private static final ObjectMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(
                            StreamReadConstraints.builder().maxNestingDepth(999).build())
                    .build())
            .build();

    private static final Pattern LINE_BREAK = Pattern.compile("(?<![ \\t])[ \\t]*+[\\r\\n]\\s*+");

    private PayloadFile() {}

    /** Each document as it was written, in UTF-8, but on one line: indentation would count toward the message's size. */
    public static List<byte[]> read(Path file) {
        String text = textOf(file);
        return documents(subjectOf(file), text, text);
    }

    /** A job's documents may have a bare placeholder for a number. A file in which no line begins as JSON has a payload on each. */
    public static List<byte[]> readForJob(Path file) {
        String text = textOf(file);
        if (text.isBlank()
                || text.stripLeading().startsWith("[")
                || text.lines().anyMatch(line -> line.stripLeading().startsWith("{"))) {
            return documents(subjectOf(file), text, Template.withDigits(text));
        } else if (text.contains("\0")) {
            throw UsageError.must(subjectOf(file), "be text; --payload-topic serves other bytes", "a zero byte");
        }
        return text.lines()
                .filter(line -> !line.isBlank())
                .map(line -> line.getBytes(UTF_8))
                .toList();
    }

    private static String subjectOf(Path file) {
        return "--payload-file " + file;
    }

    /** Files that were joined end to end may have a byte-order mark on any line. */
    private static String textOf(Path file) {
        return TextFiles.read(file, subjectOf(file), false).replace("\n\uFEFF", "\n");
    }

    /** Cuts the text where its JSON twin, of the same length, has its documents. */
    private static List<byte[]> documents(String subject, String text, String json) {
        List<byte[]> documents = new ArrayList<>();
        int openSinceLine = 0;
        try (JsonParser parser = JSON.createParser(json)) {
            while (parser.nextToken() != null) {
                // An array at the top only wraps its documents.
                if (parser.hasToken(JsonToken.END_ARRAY)
                        || (parser.isExpectedStartArrayToken()
                                && parser.getParsingContext().getNestingDepth() == 1)) {
                    continue;
                }
                JsonLocation start = parser.currentTokenLocation();
                openSinceLine = start.getLineNr();
                JsonNode value = parser.readValueAsTree();
                if (!value.isObject()) {
                    throw UsageError.must(
                            subject + ", line " + openSinceLine + ",",
                            "be a JSON object",
                            "a JSON " + value.getNodeType().name().toLowerCase(Locale.ROOT));
                }
                documents.add(oneLine(text.substring((int) start.getCharOffset(), (int)
                        parser.currentLocation().getCharOffset())));
                openSinceLine = 0;
            }
        } catch (JsonProcessingException e) {
            throw broken(subject, openSinceLine, e);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read text in memory", e);
        }
        if (documents.isEmpty()) {
            throw UsageError.must(subject, "hold at least 1 JSON object", "none");
        }
        return documents;
    }

    private static byte[] oneLine(String document) {
        return LINE_BREAK
                .matcher(document)
                .replaceAll(gap -> ",:".indexOf(document.charAt(gap.start() - 1)) < 0 ? "" : " ")
                .getBytes(UTF_8);
    }

    /** A document that was cut short shows as broken only in the next, so the line where it begins is named first. */
    private static UsageError broken(String subject, int openSinceLine, JsonProcessingException e) {
        JsonLocation at = e.getLocation();
        int line = openSinceLine > 0 || at == null ? openSinceLine : at.getLineNr();
        return UsageError.must(
                subject + ", line " + line + ",",
                "be a JSON object",
                "broken JSON" + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr()) + ": "
                        + e.getOriginalMessage().replaceAll("(?s)\\s*[(:].*", ""));
    }
}
