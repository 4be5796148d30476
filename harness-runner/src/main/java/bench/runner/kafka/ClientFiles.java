package bench.runner.kafka;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import bench.api.internal.Folders;
import bench.core.Text;
import bench.runner.process.Nodes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.SslConfigs;

/** What a job needs in order to connect, as files for the two families of clients. They may hold secrets. */
public final class ClientFiles {
    public static final String JAVA = "client.properties";
    public static final String LIBRDKAFKA = "librdkafka.properties";

    private static final Pattern LOGIN =
            Pattern.compile("\\b(username|password)\\s*=\\s*(?:\"((?:[^\"\\\\]|\\\\.)*+)\"|'([^']*+)'|([^\\s;]++))");

    private static final List<String> SAME_IN_BOTH =
            List.of("bootstrap.servers", "security.protocol", "sasl.mechanism", "ssl.key.password", "client.rack");

    /** Java's settings that hold PEM text, and librdkafka's for a file of it. */
    private static final Map<String, String> PEM_TEXTS = Map.of(
            SslConfigs.SSL_TRUSTSTORE_CERTIFICATES_CONFIG, "ssl.ca.location",
            SslConfigs.SSL_KEYSTORE_CERTIFICATE_CHAIN_CONFIG, "ssl.certificate.location",
            SslConfigs.SSL_KEYSTORE_KEY_CONFIG, "ssl.key.location");

    private ClientFiles() {}

    /** The settings that name a key store on this machine, with its path. */
    public static Map<String, Path> stores(Map<String, String> client) {
        Map<String, Path> stores = new TreeMap<>();
        for (String key : List.of(SslConfigs.SSL_TRUSTSTORE_LOCATION_CONFIG, SslConfigs.SSL_KEYSTORE_LOCATION_CONFIG)) {
            File file = new File(client.getOrDefault(key, "").strip());
            if (file.isFile()) {
                stores.put(key, file.toPath());
            }
        }
        return stores;
    }

    /** Only what must be is escaped, so that a plain address stays readable for a job that just splits each line. */
    public static Path forJava(Map<String, String> client, Path folder) throws IOException {
        List<String> lines = new ArrayList<>();
        new TreeMap<>(client)
                .forEach((key, value) ->
                        lines.add(escaped(key, "[^!-~]|[\\\\=:#!]") + "=" + escaped(value, "^ |[^ -~]|\\\\")));
        return Files.write(folder.resolve(JAVA), lines);
    }

    private static String escaped(String text, String special) {
        Matcher matcher = Pattern.compile(special).matcher(text);
        return matcher.replaceAll(found -> found.group()
                .chars()
                .mapToObj(unit -> Text.format("\\\\u%04x", unit))
                .collect(joining()));
    }

    /** Plain lines of {@code key=value}, for PLAIN, SCRAM and certificates in PEM. */
    public static Path forLibrdkafka(Map<String, String> client, Path folder) throws IOException {
        Map<String, String> file = new TreeMap<>(client);
        file.keySet().retainAll(SAME_IN_BOTH);
        file.replaceAll((key, value) -> value.strip());
        Matcher option = LOGIN.matcher(client.getOrDefault(SaslConfigs.SASL_JAAS_CONFIG, ""));
        while (option.find()) {
            String value =
                    option.group(2) != null ? option.group(2) : requireNonNullElse(option.group(3), option.group(4));
            file.put("sasl." + option.group(1), value.replaceAll("\\\\(.)", "$1"));
        }
        for (Map.Entry<String, String> pem : PEM_TEXTS.entrySet()) {
            String text = client.get(pem.getKey());
            if (text != null) {
                Path written = Files.writeString(folder.resolve(pem.getKey() + ".pem"), Pem.wrapped(text));
                file.put(pem.getValue(), written.toString());
            }
        }
        Map.of("ca", "truststore", "certificate", "keystore", "key", "keystore").forEach((part, store) -> {
            String location = client.get("ssl." + store + ".location");
            String type = client.getOrDefault("ssl." + store + ".type", "");
            if (location != null && type.strip().equals("PEM")) {
                file.put("ssl." + part + ".location", location.strip());
            }
        });
        if ("".equals(client.get(SslConfigs.SSL_ENDPOINT_IDENTIFICATION_ALGORITHM_CONFIG))) {
            file.put(SslConfigs.SSL_ENDPOINT_IDENTIFICATION_ALGORITHM_CONFIG, "none");
        }
        List<String> lines = new ArrayList<>();
        file.forEach((key, value) -> lines.add(key + "=" + value));
        return Files.write(folder.resolve(LIBRDKAFKA), lines);
    }

    /** By their names, those two and the files that they name, for a job that will have them all in a folder of another machine. */
    public static Map<String, byte[]> forFolder(Map<String, String> client, String folder) throws IOException {
        Path scratch = Files.createTempDirectory(Nodes.TEMPORARY, "bench-").toAbsolutePath();
        try {
            Map<String, String> moved = new HashMap<>(client);
            for (Map.Entry<String, Path> store : stores(client).entrySet()) {
                Files.copy(store.getValue(), scratch.resolve(store.getKey()));
                moved.put(store.getKey(), folder + "/" + store.getKey());
            }
            forJava(moved, scratch);
            Path plain = forLibrdkafka(moved, scratch);
            Files.writeString(plain, Files.readString(plain).replace(scratch.toString(), folder));
            Map<String, byte[]> files = new TreeMap<>();
            try (Stream<Path> written = Files.list(scratch)) {
                for (Path file : written.toList()) {
                    files.put(file.getFileName().toString(), Files.readAllBytes(file));
                }
            }
            return files;
        } finally {
            Folders.delete(scratch);
        }
    }
}
