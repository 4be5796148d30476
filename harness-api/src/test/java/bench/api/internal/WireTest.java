package bench.api.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class WireTest {
    @Test
    void framesSurviveTheLink() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        String token = UUID.randomUUID().toString();
        var note = new Frame.Note("started", Map.of("key", "zwölf\n" + "x".repeat(100_000)));
        Wire.writeGreeting(out, token);
        Wire.writeSamples(out, new long[] {1, 2, 3, 4, -5, 9, 9, 9, 9, 9}, 1, ByteBuffer.allocate(80));
        Wire.write(out, new Frame.Vitals(1, 2, 3, 4, 5));
        Wire.write(out, note);

        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()));
        assertThat(Wire.readGreeting(in)).isEqualTo(token);
        assertThat(((Frame.Samples) Wire.read(in)).rows()).containsExactly(1, 2, 3, 4, -5);
        assertThat(Wire.read(in)).isEqualTo(new Frame.Vitals(1, 2, 3, 4, 5));
        assertThat(Wire.read(in)).isEqualTo(note);
    }

    @Test
    void hugeLengthIsRefusedBeforeAnythingIsAllocated() {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(new byte[] {'S', 127, -1, -1, -1}));
        assertThatThrownBy(() -> Wire.read(in)).isInstanceOf(IOException.class).hasMessageContaining("outside");
    }
}
