package bench.runner.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import bench.core.Secrets;
import bench.core.UsageError;
import bench.core.spec.ClusterSettings;
import bench.core.spec.Scenario;
import bench.core.spec.Settings;
import bench.core.spec.Subcommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandConfigTest {
    private final Secrets secrets = new Secrets();
    private final List<String> warnings = new ArrayList<>();

    @TempDir
    Path folder;

    private Scenario read(String text) throws IOException {
        Path file = Files.writeString(folder.resolve("c.properties"), text);
        return CommandConfig.merge(
                Scenario.of(Subcommand.RUN, Map.of("command-config", List.of(file.toString()))),
                secrets,
                warnings::add);
    }

    private static Map<String, ?> loginOf(Scenario scenario) {
        return JaasContext.loadClientContext(Map.of(
                        "sasl.jaas.config",
                        new Password(scenario.get(ClusterSettings.CONNECTION).get("sasl.jaas.config"))))
                .configurationEntries()
                .get(0)
                .getOptions();
    }

    @Test
    void librdkafkaLoginReachesKafkaAsItWasTyped() throws IOException {
        Scenario scenario = read(
                "metadata.broker.list=a:1\r\nsasl.mechanisms=SCRAM-SHA-512 \r\nsasl.username=ann\r\nsasl.password=a\\new \"one\";\r\nqueue.buffering.max.ms=7\r\n");

        assertThat(loginOf(scenario)).isEqualTo(Map.of("username", "ann", "password", "a\\new \"one\";"));
        assertThat(scenario.toJson())
                .containsEntry("bootstrapServer", "a:1")
                .containsEntry("producerProperty", Map.of("linger.ms", "7"));
        assertThat(secrets.hide("a\\new \"one\";")).isEqualTo(Secrets.MASK);
        assertThat(warnings).isEmpty();
    }

    @Test
    void librdkafkaOauthBecomesKafkasOwnHandler() throws IOException {
        Scenario scenario = read(
                "sasl.mechanism=OAUTHBEARER\nsasl.oauthbearer.method=oidc\nsasl.oauthbearer.client.id=me\nsasl.oauthbearer.client.secret=hunter22\nsasl.oauthbearer.extensions=pool=p1,cluster=c1\n");

        assertThat(loginOf(scenario))
                .isEqualTo(Map.of(
                        "clientId",
                        "me",
                        "clientSecret",
                        "hunter22",
                        "extension_pool",
                        "p1",
                        "extension_cluster",
                        "c1"));
        assertThat(warnings).isEmpty();
    }

    @Test
    void misspeltKeyGetsTheNearestAndALostPieceOfASecretIsNotQuoted() throws IOException {
        read("linger,ms=5\nsasl.pasword=hunter22\nhunter33==\n");

        assertThat(String.join("\n", warnings))
                .hasLineCount(3)
                .contains("linger,ms is no setting", "(did you mean linger.ms?)", "(did you mean sasl.password?)")
                .doesNotContain("hunter");
    }

    @ParameterizedTest
    @CsvSource({
        "sasl.username=ann, needs sasl.username",
        "enable.ssl.certificate.verification=false, give ssl.ca.location",
        "ssl.key.pem=-----BEGIN RSA PRIVATE KEY-----, openssl pkcs8"
    })
    void whatJavaCannotDoIsRefusedWithItsRemedy(String line, String remedy) {
        assertThatThrownBy(() -> read(line)).isInstanceOf(UsageError.class).hasMessageContaining(remedy);
    }

    @Test
    void sessionTimeoutOfTheFileIsPassedOverWhereTheBrokerDecidesIt(@TempDir Path own) throws IOException {
        Path file = Files.writeString(own.resolve("client.properties"), "session.timeout.ms=45000\n");
        List<String> said = new ArrayList<>();
        Function<String, Map<String, String>> under = subscription -> CommandConfig.merge(
                        Scenario.of(
                                Subcommand.RUN,
                                Map.of(
                                        "command-config",
                                        List.of(file.toString()),
                                        "subscription",
                                        List.of(subscription))),
                        new Secrets(),
                        said::add)
                .get(Settings.CONSUMER_PROPERTY);

        assertThat(under.apply("classic")).containsEntry("session.timeout.ms", "45000");
        assertThat(under.apply("consumer")).isEmpty();
        assertThat(said).singleElement().asString().endsWith("not used: session.timeout.ms");
    }
}
