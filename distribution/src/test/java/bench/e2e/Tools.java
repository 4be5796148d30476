package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Programs that some tests need. Without one the test is skipped and says so, except when CI=true. */
final class Tools {
    private Tools() {}

    static void need(String what, boolean present) {
        if ("true".equals(System.getenv("CI"))) {
            assertThat(present)
                    .as(what + " is there, as it must be when CI=true")
                    .isTrue();
        } else if (!present) {
            System.out.println("Skipping a test that needs " + what + ".");
        }
        assumeTrue(present, "needs " + what);
    }

    /** The first of these that is on the PATH. */
    static String find(String... names) {
        Optional<Path> found = Stream.of(names)
                .flatMap(name -> Pattern.compile(File.pathSeparator)
                        .splitAsStream(System.getenv("PATH"))
                        .map(folder -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst();
        need(names[0], found.isPresent());
        return found.orElseThrow().toString();
    }
}
