package bench.producers;

import static java.nio.charset.StandardCharsets.UTF_8;

import bench.core.TextFiles;
import bench.core.UsageError;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads the user's documents: JSON Lines, one object to a line. */
public final class PayloadFile {
    /** The engines parse with Jackson's default limit of 1000 levels, one of which is our envelope. */
    private static final ObjectMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(
                            StreamReadConstraints.builder().maxNestingDepth(999).build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private PayloadFile() {}

    /** Each document as it was written, in UTF-8. Blank lines are skipped. */
    public static List<byte[]> read(Path file) {
        String subject = "--payload-file " + file;
        List<byte[]> documents = new ArrayList<>();
        int number = 0;
        for (String line : TextFiles.read(file, subject, false).lines().toList()) {
            number++;
            // Files that were joined end to end may have a byte-order mark on any line.
            String document = (line.startsWith("\uFEFF") ? line.substring(1) : line).strip();
            if (!document.isEmpty()) {
                check(document, subject + ", line " + number + ",");
                documents.add(document.getBytes(UTF_8));
            }
        }
        if (documents.isEmpty()) {
            throw UsageError.must(subject, "hold at least 1 JSON object", "none");
        }
        return documents;
    }

    private static void check(String document, String subject) {
        String problem;
        try {
            JsonNode parsed = JSON.readTree(document);
            if (parsed.isObject()) {
                return;
            }
            problem = "a JSON " + parsed.getNodeType().name().toLowerCase(Locale.ROOT);
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            problem = "broken JSON" + (at == null ? "" : " at column " + at.getColumnNr()) + ": "
                    + e.getOriginalMessage().replaceAll("\\s*[(:].*", "");
        }
        throw UsageError.must(subject, "be one JSON object", problem);
    }
}
