package bench.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Keeps the values of secret settings out of everything that is printed or saved. Thread-safe. */
public final class Secrets {
    public static final String MASK = "[hidden]";

    private static final Pattern SECRET_KEY = Pattern.compile(
            "(?i)passw|passphrase|pwd|secret|jaas|credential|user\\.?info|token$|(keystore|private|api|access|account)[._-]?key$|key\\.pem$");
    /** Such a key says where a secret is, or whether there is one. */
    private static final Pattern ABOUT_A_SECRET =
            Pattern.compile("(?i)\\.(source|location|path|file|class|enabled?|client\\.id)$");

    private static final Pattern SECRET_OPTION = Pattern.compile(
            "(?i)(?:\\w*(?:passw|secret|token|key(?!tab))\\w*|user_[^\\s=]+)\\s*=\\s*(?:\"((?:[^\"\\\\]|\\\\.)*)\"|'([^']*)'|([^\\s;]+))");
    private static final Pattern URL_PASSWORD = Pattern.compile("://[^\\s/:@]*+:([^\\s/@$][^\\s/@]*+)@");
    /** {@code NAME=value} or {@code --name value} in a command. A value that the shell fills in is not in it. */
    private static final Pattern ASSIGNMENT = Pattern.compile(
            "(?<![\\w.-])(?=([\\w.-]++(?==)|-[\\w.-]++)[= ] *+(?:'([^']++)'|\"([^\"$][^\"]*+)\"|([^\\s'\"$;&|-][^\\s;&|]*+)))");
    /** A shorter value would blank out parts of ordinary words and numbers. */
    private static final int MIN_LENGTH = 4;

    private final Set<String> values = new ConcurrentSkipListSet<>(
            Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    public static boolean isSecret(String key) {
        return SECRET_KEY.matcher(key).find() && !ABOUT_A_SECRET.matcher(key).find();
    }

    /** By its key, or by a password inside a URL. */
    public static boolean isSecret(String key, String value) {
        return isSecret(key) || URL_PASSWORD.matcher(value).find();
    }

    public static String maskedCommand(String command) {
        Secrets found = new Secrets();
        found.learnCommand(command);
        return found.hide(command);
    }

    public void learnCommand(String command) {
        URL_PASSWORD.matcher(command).results().forEach(url -> remember(url.group(1)));
        ASSIGNMENT
                .matcher(command)
                .results()
                .forEach(pair -> IntStream.rangeClosed(2, 4)
                        .mapToObj(pair::group)
                        .filter(Objects::nonNull)
                        .forEach(value -> learn(Map.of(pair.group(1), value))));
    }

    public static Map<String, String> masked(Map<String, String> properties) {
        Map<String, String> masked = new TreeMap<>();
        properties.forEach((key, value) -> masked.put(key, isSecret(key, value) ? MASK : value));
        return masked;
    }

    /** Remembers the secret values among these, with the passwords inside a JAAS line and the lines of a key. */
    public void learn(Map<String, String> properties) {
        properties.forEach((key, value) -> {
            URL_PASSWORD.matcher(value).results().forEach(url -> remember(url.group(1)));
            if (isSecret(key)) {
                value.lines().forEach(this::remember);
                SECRET_OPTION
                        .matcher(value)
                        .results()
                        .forEach(option -> IntStream.rangeClosed(1, 3)
                                .mapToObj(option::group)
                                .filter(Objects::nonNull)
                                .forEach(this::remember));
            }
        });
    }

    public String hide(String text) {
        String hidden = text;
        for (String value : values) {
            hidden = hidden.replace(value, MASK);
        }
        return hidden;
    }

    /** A stream that passes whole lines on, without the secrets that are known by then. */
    public PrintStream hiding(PrintStream target) {
        return new PrintStream(
                new ByteArrayOutputStream() {
                    @Override
                    public synchronized void flush() {
                        if (count > 0 && buf[count - 1] == '\n') {
                            target.print(hide(toString(UTF_8)));
                            reset();
                        }
                    }
                },
                true,
                UTF_8);
    }

    private void remember(String value) {
        if (value.strip().length() >= MIN_LENGTH && !value.strip().matches("(?i)true|false")) {
            values.add(value.strip());
        }
    }
}
