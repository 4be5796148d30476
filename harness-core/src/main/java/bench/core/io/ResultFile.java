package bench.core.io;

import bench.core.TextFiles;
import bench.core.UsageError;
import bench.core.result.Result;
import bench.core.stats.SavedFork;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Tells by its content what a file is, and reads it or says what is wrong with it. */
public final class ResultFile {
    private static final Pattern JSON_START = Pattern.compile("\\s*(\\{\\s*(\"|}|$)|\\[\\s*[{\\]\"])");

    private static final Pattern HISTOGRAMS = Pattern.compile(
            "Histogram log format|\"StartTimestamp\"|,HIST[A-Za-z0-9+/]{8}|Value\\W+Percentile\\W+TotalCount");

    private ResultFile() {}

    public static SavedFork read(Path file) {
        String text = TextFiles.read(file, file.toString(), true);
        if (text.isBlank()) {
            throw new UsageError(file + " is empty");
        } else if (HISTOGRAMS
                .matcher(text)
                .region(0, Math.min(text.length(), 4096))
                .find()) {
            throw new UsageError(
                    file
                            + (text.contains("#Values are microseconds")
                                    ? " is a histogram log of bench, without the .json of the same name that it belongs to"
                                    : " is another tool's HdrHistogram output. Its unit is unknown, so its figures could be wrong a thousandfold, and it is not read"));
        }
        // A log with one JSON object to a line is text, however it begins.
        boolean json = JSON_START.matcher(text).lookingAt()
                && (text.contains("\"formatVersion\"") || !BlockLines.holdsBlock(text));
        return json ? JsonInput.read(file, text) : TextInput.read(file, text);
    }

    static UsageError newer(Path file, long version) {
        return new UsageError(file + " is from a newer version of bench: its format is " + version
                + ", and this version reads up to " + Result.FORMAT_VERSION);
    }

    static UsageError at(Path file, long line, String cause) {
        return new UsageError(file + ", line " + line + ": " + cause);
    }
}
