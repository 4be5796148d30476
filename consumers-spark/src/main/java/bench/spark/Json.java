package bench.spark;

import bench.api.Message;
import bench.api.Parser;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;

/** The parser of every Spark mode. Static, so that each executor has its own and no closure carries it. */
final class Json {
    private static final ObjectReader READER = new ObjectMapper().readerFor(Message.class);
    static final Parser PARSER = READER::readValue;

    private Json() {}
}
