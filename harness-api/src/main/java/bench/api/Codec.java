package bench.api;

import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * A job's JSON, in both directions, from whichever Jackson its framework brings:
 * {@code new Codec(mapper.readerFor(Message.class)::readValue, mapper::writeValueAsBytes)}.
 */
public record Codec(Parser parser, Printer printer) {
    /** Turns an age into JSON. */
    @FunctionalInterface
    public interface Printer {
        byte[] print(Age age) throws IOException;
    }

    /** The value of an output record. */
    public byte[] print(Age age) {
        try {
            return printer.print(age);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
