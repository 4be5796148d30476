package bench.runner.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import bench.core.UsageError;
import bench.core.spec.RunSpec;
import bench.core.value.Recording;
import bench.core.value.Replay;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The file is the fixture of the first version of the format. */
class RecordingTest {
    private static final Path FILE = Path.of("src/test/resources/recording-1.jsonl");

    @TempDir
    Path folder;

    @Test
    void recordingGivesThePartitionsTheCountAndTheTimes() {
        RunSpec spec = Planned.run("replay=" + FILE + " speed=2").spec();
        Replay replay = spec.load().measured().replay().orElseThrow();

        assertThat(spec.topics().partitions()).isEqualTo(2);
        assertThat(spec.load().measured().messages()).isEqualTo(4);
        assertThat(LongStream.range(0, 6).map(replay::microsAt))
                .containsExactly(0L, 500L, 500L, 750_000L, 1_000_000L, 1_000_500L);
        assertThat(Planned.run("replay=" + FILE + " duration=5s").load().messages())
                .isEqualTo(11);
        assertThat(spec.load().measured().at(20, Duration.ofMillis(500)).messages())
                .isEqualTo(12);
    }

    @Test
    void itIsWrittenAsItWasRead() throws IOException {
        StringWriter text = new StringWriter();

        Recording.read(FILE).write(text);

        assertThat(FILE).hasContent(text.toString());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        "records":4       | "records":5       | has 4 of its 5 records
        [1000,1,          | [1000,2,          | its record 3 is out of order or of range
        [1000,0,          | [2000,0,          | its record 3 is out of order or of range
        -1,null,[]]       | -1,nu             | damaged at its record 4
        "formatVersion":1 | "formatVersion":2 | newer version
        "kind":"recording" | "kind":"order"   | give --payload-file
        """)
    void damageIsRefusedWithItsPlace(String from, String to, String message) throws IOException {
        Path file =
                Files.writeString(folder.resolve("r"), Files.readString(FILE).replace(from, to));

        assertThatThrownBy(() -> Recording.read(file))
                .isInstanceOf(UsageError.class)
                .hasMessageContaining(message);
    }
}
