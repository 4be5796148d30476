package bench.api.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SampleJournalTest {
    @Test
    void rowsThatWereNotShippedComeBackInOrderOnceAlsoAroundTheEnd(@TempDir Path folder) throws IOException {
        SampleJournal journal = new SampleJournal(folder, 4);
        LongStream.of(0, 1, 2, 3, 5, 4).forEach(position -> journal.write(position, 10 + position, 1, 2, 3, 4));

        assertThat(SampleJournal.salvage(folder, 3).rows())
                .containsExactly(13, 1, 2, 3, 4, 14, 1, 2, 3, 4, 15, 1, 2, 3, 4);
        assertThat(SampleJournal.salvage(folder, 0).rows()).isEmpty();
    }
}
