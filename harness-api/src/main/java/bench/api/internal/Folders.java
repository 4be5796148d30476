package bench.api.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Removes scratch folders. */
public final class Folders {
    private Folders() {}

    /** Removes a tree without following links, trying again if a dying process still writes to it. */
    public static boolean delete(Path root) {
        for (int attempt = 0; attempt < 3 && Files.exists(root); attempt++) {
            try (Stream<Path> tree = Files.walk(root)) {
                tree.sorted(Comparator.reverseOrder())
                        .forEach(path -> path.toFile().delete());
            } catch (IOException | UncheckedIOException vanishedMeanwhile) {
                // The next attempt sees what is left.
            }
        }
        return !Files.exists(root);
    }
}
