package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.Text;
import bench.core.result.Answers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jobs in examples/, and the action that gates on a job. */
@Tag("long")
class ExamplesIT {
    private static final Path EXAMPLES = Bench.CHECKOUT.resolve("examples");

    @TempDir
    Path folder;

    private static String built(String file) {
        Tools.need("examples/" + file + ", from examples/build", Files.exists(EXAMPLES.resolve(file)));
        return Text.quoted(EXAMPLES.resolve(file).toString());
    }

    private void assertAnswersEveryOrder(String options, String command) throws IOException {
        Saved result = Bench.run(
                        folder,
                        "--messages 500 --rate 500 --warmup 0s " + options,
                        "--payload-file",
                        EXAMPLES.resolve("orders.json").toString(),
                        "--job",
                        command)
                .result("job-1");
        assertThat(result.answers()).isEqualTo(new Answers(500, 0));
    }

    @Test
    void pythonLogsInWithItsOwnKindOfFile() throws IOException {
        assertAnswersEveryOrder(
                "--security sasl-ssl", built("python/target/bin/python") + " " + built("python/enrich.py"));
    }

    @Test
    void servicePricesItsAvroOrdersAndGivesUpOnThoseOfAStranger() throws IOException {
        Saved result = Bench.run(
                        folder,
                        "--messages 300 --warmup 0s",
                        "--setup",
                        EXAMPLES.resolve("service/bench.yaml").toString(),
                        "--job",
                        built("python/target/bin/python") + " " + built("service/service.py"))
                .result("job-1");

        assertThat(result.answers()).isEqualTo(new Answers(270, 30));
    }

    @Test
    void goKeepsTheOrdersId() throws IOException {
        assertAnswersEveryOrder(
                SharedKafka.option() + "--key-field orderId --output-key orderId", built("go/target/enrich"));
    }

    @Test
    void springAnswersEveryOrder() throws IOException {
        assertAnswersEveryOrder(
                SharedKafka.option(),
                Text.quoted(System.getProperty("java.home")) + "/bin/java -jar " + built("spring/target/enrich.jar"));
    }

    @Test
    void actionFailsABranchThatLosesRecordsAndSaysSoInTheSummary() throws IOException {
        try (Bench action = new Bench(
                folder,
                List.of(
                        "env",
                        "BENCH=" + Bench.HOME.resolve("bin/bench"),
                        "GATE_BASE=printenv NOTE >note.txt; " + SampleJob.command("copies"),
                        "GATE_HEAD=" + SampleJob.command("drops"),
                        "GATE_LIMIT=p50 > 1000%",
                        "GATE_OPTIONS=--warmup 1s --rate 600 --match-timeout 2s\n--job-env 'NOTE=a $(touch planted) b'",
                        "GATE_OUT=out",
                        "GITHUB_STEP_SUMMARY=summary.md",
                        Bench.CHECKOUT.resolve("scripts/action").toString()))) {
            action.exits(3);

            assertThat(Bench.read(folder.resolve("summary.md"))).contains("head lost or garbled records");
            assertThat(folder.resolve("note.txt")).hasContent("a $(touch planted) b");
            assertThat(folder.resolve("planted")).doesNotExist();
        }
    }
}
