package bench.api;

import java.io.IOException;

/** Turns a record's JSON into a message; with Jackson, {@code objectReader::readValue}. */
@FunctionalInterface
public interface Parser {
    Message parse(byte[] json) throws IOException;
}
