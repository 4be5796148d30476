package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The script at the root, with the real Maven, on a one-file project that builds at once. */
class LauncherIT {
    @Test
    void buildsOnFirstUseAndOnEachChangeFromAnyFolderAndThroughALink(@TempDir Path folder) throws IOException {
        Path root = Files.createDirectories(folder.resolve("my checkout"));
        Path source = Files.createDirectories(root.resolve("distribution/src/main/bin"))
                .resolve("bench");
        Files.copy(Bench.CHECKOUT.resolve("bench"), root.resolve("bench"), StandardCopyOption.COPY_ATTRIBUTES);
        Files.writeString(root.resolve("distribution/pom.xml"), "");
        Files.writeString(root.resolve("pom.xml"), """
                <project><modelVersion>4.0.0</modelVersion><groupId>t</groupId><artifactId>t</artifactId><version>1</version>
                <packaging>pom</packaging><build><outputDirectory>distribution/target/launcher/bench</outputDirectory>
                <resources><resource><directory>distribution/src/main</directory></resource></resources>
                <plugins><plugin><artifactId>maven-resources-plugin</artifactId><version>3.5.0</version><executions><execution>
                <phase>package</phase><goals><goal>resources</goal></goals></execution></executions></plugin></plugins></build></project>
                """);
        Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("my checkout/bench"));
        List<String> seen = new ArrayList<>();
        for (String version : List.of("one", "one", "two")) {
            Files.writeString(source, "#!/bin/sh\necho " + version + " \"$1\" \"${PWD##*/}\"\n")
                    .toFile()
                    .setExecutable(true);
            try (Bench bench =
                    new Bench(Files.createDirectories(folder.resolve("elsewhere")), List.of(link.toString(), "a  b"))) {
                seen.add(bench.exits(0).stdout().strip() + (bench.stderr().contains("building") ? ", built" : ""));
            }
        }
        assertThat(seen)
                .containsExactly("one a  b elsewhere, built", "one a  b elsewhere", "two a  b elsewhere, built");
    }
}
