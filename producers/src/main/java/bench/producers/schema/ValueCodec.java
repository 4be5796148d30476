package bench.producers.schema;

import java.nio.ByteBuffer;

/** Between JSON and what follows the schema's id in a value. Both ways throw {@link IllegalArgumentException} for what does not fit. */
interface ValueCodec {
    byte[] encode(byte[] json);

    byte[] decode(ByteBuffer body);
}
