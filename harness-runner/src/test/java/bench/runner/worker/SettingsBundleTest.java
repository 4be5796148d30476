package bench.runner.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import bench.core.Subcommand;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class SettingsBundleTest {
    @Test
    void largeJarArrivesWholeInShortLines() throws IOException {
        byte[] jar = new byte[20 << 20];
        new SplittableRandom(1).nextBytes(jar);
        SettingsBundle sent = new SettingsBundle(
                Subcommand.RUN, Map.of("rate", List.of("2M")), Map.of("a.jar", jar), List.of("\"é😀\""), null);

        List<WorkerMessage.BundleChunk> received = new ArrayList<>();
        for (WorkerMessage.BundleChunk chunk : sent.chunks()) {
            byte[] line = WorkerProtocol.write(chunk);
            assertThat(line.length).isLessThan(8192);
            received.add((WorkerMessage.BundleChunk) WorkerProtocol.read(new String(line, UTF_8).strip()));
        }
        SettingsBundle arrived = SettingsBundle.of(received);

        assertThat(arrived.files().get("a.jar")).isEqualTo(jar);
        assertThat(arrived.settings()).isEqualTo(sent.settings());
        assertThat(arrived.documents()).isEqualTo(sent.documents());
    }
}
