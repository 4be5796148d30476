package bench.spark;

import bench.api.Event;
import bench.api.Message;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Parses each row of value, partition, offset and timestamp into the columns of an event. */
final class Events implements FlatMapFunction<Row, Row> {
    private static final long serialVersionUID = 1;
    private static final String COLUMNS = "run string, seq long, key long, millis long, sides int, ballast binary";

    /** Null for a second scan of the same records, whose reads the first has reported. */
    private final @Nullable Receive receive;

    private final int ballastBytes;

    private Events(@Nullable Receive receive, int ballastBytes) {
        this.receive = receive;
        this.ballastBytes = ballastBytes;
    }

    static Dataset<Row> of(Dataset<Row> records, @Nullable Receive receive, int ballastBytes) {
        return records.flatMap(new Events(receive, ballastBytes), Encoders.row(StructType.fromDDL(COLUMNS)))
                .withColumn("time", functions.expr("timestamp_millis(millis)"));
    }

    @Override
    public Iterator<Row> call(Row row) throws IOException {
        Message message = receive == null ? Json.CODEC.parser().parse((byte[]) row.get(0)) : receive.receive(row);
        if (message == null) {
            return Collections.emptyIterator();
        }
        Event event = Event.of(message, ballastBytes);
        return List.of(RowFactory.create(
                        event.run(), event.seq(), event.key(), event.time(), event.sides(), event.ballast()))
                .iterator();
    }
}
