package bench.core.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import bench.core.UsageError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A folder of results. Nothing in it is ever overwritten, even by another run at the same time. */
public final class ResultFolder {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH-mm-ss", Locale.ROOT);

    public static final Path DEFAULT_PARENT = Path.of("results", "local");

    private final Path path;

    private ResultFolder(Path path) {
        this.path = path;
    }

    /** Makes the folder and proves that it can be written, before anything is measured. */
    public static ResultFolder open(Optional<Path> given) {

        try {
            Path path = given.isPresent()
                    ? Files.createDirectories(given.get())
                    : newFolderIn(Files.createDirectories(DEFAULT_PARENT));
            Files.delete(Files.createTempFile(path, ".writable", ""));
            Files.delete(Files.createTempFile(Files.createDirectories(path.resolve("logs")), ".writable", ""));
            return new ResultFolder(path);
        } catch (IOException e) {
            throw UsageError.must(
                    "--out",
                    "be a folder that can be written",
                    given.orElse(DEFAULT_PARENT) + " (" + UsageError.reason(e) + ")");
        }
    }

    private static Path newFolderIn(Path parent) throws IOException {
        String time = TIME.format(LocalDateTime.now(ZoneId.systemDefault()));
        for (int attempt = 1; ; attempt++) {
            try {
                return Files.createDirectory(parent.resolve(attempt == 1 ? time : time + "_" + attempt));
            } catch (FileAlreadyExistsException taken) {
                // Another run began in the same second.
            }
        }
    }

    /** The subfolder of a sweep's point. */
    public ResultFolder below(String name) {
        return open(Optional.of(path.resolve(name)));
    }

    public Path path() {
        return path;
    }

    /** Makes an empty log with a number that no file of this name has had. Making it is what reserves the number. */
    public Path newLog(String name) {
        return logPath(name, reserve(name));
    }

    /** Reserves the next fork of a framework. */
    public ForkFiles newFork(String framework, boolean raw) {
        int fork = reserve(framework);
        return new ForkFiles(path, framework, fork, logPath(framework, fork), raw);
    }

    private int reserve(String name) {
        Pattern numbered = Pattern.compile(Pattern.quote(name) + "-(\\d{1,9})\\..*");
        try (Stream<Path> files = Files.list(path)) {
            int number = files.map(file -> numbered.matcher(file.getFileName().toString()))
                            .filter(Matcher::matches)
                            .mapToInt(match -> Integer.parseInt(match.group(1)))
                            .max()
                            .orElse(0)
                    + 1;
            while (!logPath(name, number).toFile().createNewFile()) {
                number++;
            }
            return number;
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write in " + path, e);
        }
    }

    private Path logPath(String name, int number) {
        return path.resolve("logs").resolve(name + "-" + number + ".log");
    }

    /** Writes a file so that a reader sees all of it or none. */
    public static void writeAtomically(Path file, String content) throws IOException {
        Path partial = file.resolveSibling(
                "." + file.getFileName() + "." + ProcessHandle.current().pid() + ".partial");
        try {
            Files.write(partial, content.getBytes(UTF_8));
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }
}
