package bench.flink;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;

/** Has a job go on from its latest checkpoint when its JVM is started again, as Flink's high availability would. */
final class Checkpoints {
    private Checkpoints() {}

    static void keepIn(Path folder, Configuration config) throws IOException {
        config.setString("execution.checkpointing.dir", folder.toUri().toString());
        config.setString("execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION");
        // Each start has a folder of its own, and goes on counting. A checkpoint is whole once it has its metadata.
        try (Stream<Path> files = Files.find(folder, 3, (file, attributes) -> file.endsWith("_metadata"))) {
            files.map(file -> requireNonNull(file.getParent()))
                    .max(Comparator.comparingLong(checkpoint -> Long.parseLong(
                            String.valueOf(checkpoint.getFileName()).replace("chk-", ""))))
                    .ifPresent(latest -> config.setString(
                            "execution.state-recovery.path", latest.toUri().toString()));
        }
    }
}
