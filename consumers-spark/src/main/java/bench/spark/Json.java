package bench.spark;

import bench.api.Codec;
import bench.api.Message;
import com.fasterxml.jackson.databind.ObjectMapper;

/** The JSON of every Spark mode. Static, so that each executor has its own and no closure carries it. */
final class Json {
    private static final ObjectMapper MAPPER = new ObjectMapper();
    static final Codec CODEC = new Codec(MAPPER.readerFor(Message.class)::readValue, MAPPER::writeValueAsBytes);

    private Json() {}
}
