package bench.runner.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientFilesTest {
    private static final Map<String, String> CLIENT = Map.of(
            "bootstrap.servers", "kafka:9092",
            "sasl.mechanism", "PLAIN",
            "sasl.jaas.config", "a.PlainLoginModule required username='me' password=\"p\\\\ä\\\"ss\";",
            "ssl.truststore.certificates", "BEGIN\nabc\nEND");

    @TempDir
    Path folder;

    @Test
    void javaReadsBackWhatWasGivenAndTheAddressIsPlain() throws IOException {
        Path file = ClientFiles.forJava(CLIENT, folder);
        Properties read = new Properties();
        try (InputStream in = Files.newInputStream(file)) {
            read.load(in);
        }

        assertThat(read).isEqualTo(CLIENT);
        assertThat(Files.readAllLines(file)).contains("bootstrap.servers=kafka:9092");
    }

    @Test
    void librdkafkaGetsItsOwnKeys() throws IOException {
        Path authority = folder.resolve("ssl.truststore.certificates.pem");

        assertThat(Files.readAllLines(ClientFiles.forLibrdkafka(CLIENT, folder)))
                .containsExactly(
                        "bootstrap.servers=kafka:9092",
                        "sasl.mechanism=PLAIN",
                        "sasl.password=p\\ä\"ss",
                        "sasl.username=me",
                        "ssl.ca.location=" + authority);
        assertThat(authority).hasContent("BEGIN\nabc\nEND");
    }
}
