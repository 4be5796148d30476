package bench.api.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;

/** The encoding of the link, and of the settings and commands on a child's standard input. */
public final class Wire {
    public static final int VERSION = 1;
    public static final int MAX_ROWS = 8192;
    private static final int MAGIC = 0x42454e43;
    private static final int MAX_TEXT_BYTES = 1 << 27;
    private static final int TOKEN_LENGTH = 36;

    private Wire() {}

    /** Opens a link. The token is a UUID that only the coordinator and this child know. */
    public static void writeGreeting(DataOutputStream out, String token) throws IOException {
        out.writeInt(MAGIC);
        out.writeInt(VERSION);
        out.write(token.getBytes(US_ASCII));
        out.flush();
    }

    /** Returns the token. Reads a fixed few bytes, since the other side is still a stranger. */
    public static String readGreeting(DataInputStream in) throws IOException {
        if (in.readInt() != MAGIC || in.readInt() != VERSION) {
            throw new IOException("not version " + VERSION + " of the link");
        }
        return new String(in.readNBytes(TOKEN_LENGTH), US_ASCII);
    }

    public static void writeSamples(DataOutputStream out, long[] rows, int count, ByteBuffer scratch)
            throws IOException {
        out.writeByte('S');
        out.writeInt(count);
        scratch.asLongBuffer().put(rows, 0, count * SampleRing.WIDTH);
        out.write(scratch.array(), scratch.arrayOffset(), count * SampleRing.WIDTH * Long.BYTES);
    }

    public static void write(DataOutputStream out, Frame.Vitals vitals) throws IOException {
        writeLongs(
                out,
                'V',
                vitals.atMicros(),
                vitals.cpuNanos(),
                vitals.compileMillis(),
                vitals.heapBytes(),
                vitals.lostSamples());
    }

    public static void write(DataOutputStream out, Frame.Pause pause) throws IOException {
        writeLongs(out, 'P', pause.startMicros(), pause.millis(), pause.heapAfterBytes());
    }

    public static void write(DataOutputStream out, Frame.Pong pong) throws IOException {
        writeLongs(out, 'T', pong.atMicros());
        out.flush();
    }

    public static void write(DataOutputStream out, Frame.Note note) throws IOException {
        out.writeByte('N');
        writeText(out, note.kind());
        out.writeInt(note.values().size());
        for (Map.Entry<String, String> entry : note.values().entrySet()) {
            writeText(out, entry.getKey());
            writeText(out, entry.getValue());
        }
        out.flush();
    }

    public static Frame read(DataInputStream in) throws IOException {
        int type = in.readUnsignedByte();
        return switch (type) {
            case 'S' -> readSamples(in);
            case 'V' -> new Frame.Vitals(in.readLong(), in.readLong(), in.readLong(), in.readLong(), in.readLong());
            case 'P' -> new Frame.Pause(in.readLong(), in.readLong(), in.readLong());
            case 'T' -> new Frame.Pong(in.readLong());
            case 'N' -> readNote(in);
            default -> throw new IOException("unknown frame type " + type);
        };
    }

    private static Frame readSamples(DataInputStream in) throws IOException {
        long[] rows = new long[readLength(in, MAX_ROWS) * SampleRing.WIDTH];
        byte[] bytes = new byte[rows.length * Long.BYTES];
        in.readFully(bytes);
        ByteBuffer.wrap(bytes).asLongBuffer().get(rows);
        return new Frame.Samples(rows);
    }

    private static Frame readNote(DataInputStream in) throws IOException {
        String kind = readText(in);
        Map<String, String> values = new LinkedHashMap<>();
        for (int left = readLength(in, MAX_TEXT_BYTES); left > 0; left--) {
            values.put(readText(in), readText(in));
        }
        return new Frame.Note(kind, values);
    }

    private static void writeLongs(DataOutputStream out, char type, long... values) throws IOException {
        out.writeByte(type);
        for (long value : values) {
            out.writeLong(value);
        }
    }

    private static void writeText(DataOutputStream out, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static String readText(DataInputStream in) throws IOException {
        byte[] bytes = new byte[readLength(in, MAX_TEXT_BYTES)];
        in.readFully(bytes);
        return new String(bytes, UTF_8);
    }

    private static int readLength(DataInputStream in, int limit) throws IOException {
        int length = in.readInt();
        if (length < 0 || length > limit) {
            throw new IOException("a length of " + length + " is outside 0 to " + limit);
        }
        return length;
    }
}
