package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.Text;
import bench.core.result.Answers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The registry clients of Python, Node.js and Go read what bench encodes, and bench reads a field of what they write. */
@Tag("long")
class SchemaRegistryIT {
    private static final Path JOBS = Bench.CHECKOUT.resolve("distribution/src/test/jobs");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "order.avsc, node node/double.js order.avsc, node/node_modules",
        "order.proto, node node/double.js order.proto, node/node_modules",
        "order.avsc, go/target/double, go/target/double",
        "order.proto, ../../../../examples/python/target/bin/python python/double.py, ../../../../examples/python/target"
    })
    void everyOrderIsReadAndAnswered(String schema, String command, String built) throws IOException {
        Tools.need(
                built + ", from distribution/src/test/jobs/build or examples/build", Files.exists(JOBS.resolve(built)));

        Bench bench = Bench.run(
                folder,
                "--messages 100 --rate 100 --warmup 0s --input-key id --output-key id" + SharedKafka.option(),
                "--payload-file",
                JOBS.resolve("orders.json").toString(),
                "--payload-schema",
                JOBS.resolve(schema).toString(),
                "--job",
                "cd " + Text.quoted(JOBS.toString()) + " && " + command);

        assertThat(bench.result("job-1").answers()).isEqualTo(new Answers(100, 0));
        assertThat(Bench.read(folder.resolve("out/logs/job-1.log"))).containsPattern("got order-\\d{16} 21\n");
    }
}
