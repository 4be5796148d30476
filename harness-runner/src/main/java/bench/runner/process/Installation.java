package bench.runner.process;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The {@code lib/} folder that this program runs from: one folder of jars for each process. */
public record Installation(Path lib) {
    /** Found through the {@code bench.home} property, which the start script sets. */
    public static Installation current() {
        return new Installation(
                Path.of(System.getProperty("bench.home", "."), "lib").toAbsolutePath());
    }

    public static String version() {
        return requireNonNullElse(Installation.class.getPackage().getImplementationVersion(), "unknown");
    }

    public static List<Path> list(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot list " + folder, e);
        }
    }
}
