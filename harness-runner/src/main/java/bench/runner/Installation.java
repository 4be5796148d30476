package bench.runner;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import bench.core.UsageError;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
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

    public String brokerClassPath() {
        return lib.resolve("broker") + File.separator + "*";
    }

    /** The bundled engines, and those in the user's folders. */
    public EngineCatalog engines(List<String> usersFolders) {
        List<EngineDescriptor> engines = new ArrayList<>();
        list(lib).stream()
                .filter(folder -> folder.getFileName().toString().startsWith("consumers-"))
                .forEach(folder -> engines.addAll(EngineDescriptor.readAll(folder)));
        List<String> libraries = engines.stream()
                .map(engine -> engine.folder().getFileName().toString().replace("consumers-", ""))
                .distinct()
                .toList();
        for (String folder : usersFolders) {
            List<EngineDescriptor> found =
                    EngineDescriptor.readAll(Path.of(folder).toAbsolutePath());
            if (found.isEmpty()) {
                throw UsageError.must("--engine-dir", "hold a jar with names in its " + EngineDescriptor.ENTRY, folder);
            }
            for (EngineDescriptor engine : found) {
                // The name becomes part of file names, beside those of the logs.
                if (!engine.name().matches("(?!(broker|coordinator)$)[a-z][a-z0-9-]{0,40}")
                        || engines.stream().anyMatch(other -> other.answersTo(engine.name()))) {
                    throw UsageError.must(
                            "--engine-dir",
                            "give its engine a new name of small letters, digits and dashes",
                            engine.name());
                }
                engine.check(libraries);
                engines.add(engine);
            }
        }
        return new EngineCatalog(engines);
    }

    /** This release's API, the engine's own jars, and then those of the bundled engine whose libraries it borrows. */
    String classPathOf(EngineDescriptor engine) {
        Stream<Path> api = list(lib.resolve("harness-cli")).stream()
                .filter(jar -> jar.getFileName().toString().startsWith("harness-api"));
        Stream<Path> folders = Stream.concat(
                Stream.of(engine.folder()),
                engine.list("libraries").stream().map(name -> lib.resolve("consumers-" + name)));
        return Stream.concat(api.map(Path::toString), folders.map(folder -> folder + File.separator + "*"))
                .collect(joining(File.pathSeparator));
    }

    private static List<Path> list(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot list " + folder, e);
        }
    }
}
