/** Turns JSON into the Schema Registry's wire format for Avro and Protobuf, and back. */
@NullMarked
package bench.producers.schema;

import org.jspecify.annotations.NullMarked;
