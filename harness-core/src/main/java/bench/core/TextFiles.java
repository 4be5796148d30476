package bench.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** The one place where users' text files are decoded, however an editor or a shell saved them. */
public final class TextFiles {
    private static final long MAX_BYTES = 256L << 20;

    private TextFiles() {}

    /**
     * Reads UTF-8 or UTF-16, with or without a byte-order mark.
     *
     * @param subject how an error names the file
     * @param lenient whether to fall back to Windows-1252; for files whose meaning lies in their ASCII
     */
    public static String read(Path file, String subject, boolean lenient) {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes((int) MAX_BYTES + 1);
        } catch (IOException e) {
            throw new UsageError(subject + " cannot be read: " + UsageError.reason(e));
        }
        if (bytes.length > MAX_BYTES) {
            throw new UsageError(subject + " must be at most " + (MAX_BYTES >> 20) + " MB, and is larger");
        }
        ByteBuffer input = ByteBuffer.wrap(bytes);
        Charset charset = charsetOf(bytes);
        try {
            return charset.newDecoder().decode(input).toString().replaceFirst("^\uFEFF+", "");
        } catch (CharacterCodingException e) {
            if (lenient) {
                return new String(bytes, charset.equals(UTF_8) ? Charset.forName("windows-1252") : charset);
            }
            long line = new String(bytes, 0, input.position(), charset)
                            .chars()
                            .filter(c -> c == '\n')
                            .count()
                    + 1;
            throw new UsageError(subject + ", line " + line + ": not valid " + charset + "; save the file as UTF-8");
        }
    }

    private static Charset charsetOf(byte[] bytes) {
        if (bytes.length < 2) {
            return UTF_8;
        } else if ((bytes[0] == (byte) 0xFF && bytes[1] == (byte) 0xFE) || (bytes[0] != 0 && bytes[1] == 0)) {
            return StandardCharsets.UTF_16LE;
        } else if ((bytes[0] == (byte) 0xFE && bytes[1] == (byte) 0xFF) || (bytes[0] == 0 && bytes[1] != 0)) {
            return StandardCharsets.UTF_16BE;
        }
        return UTF_8;
    }
}
