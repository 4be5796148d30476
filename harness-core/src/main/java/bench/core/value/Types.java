package bench.core.value;

import bench.core.Secrets;
import bench.core.UsageError;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The kinds of value that settings take. */
public final class Types {
    private static final Pattern NUMBER = Pattern.compile("(-?\\d{1,30}(?:\\.\\d{1,9})?)([kKM]?)");

    private static final int MAX_TOPICS = 16;

    /** It may hold a login, and is then not saved. */
    public static final ValueType<URI> URL =
            ValueType.of(Types::url, url -> url.getRawUserInfo() == null ? url.toString() : Secrets.MASK, false);

    public static final ValueType<String> TEXT = (flag, texts) -> {
        if (texts.get(0).isBlank()) {
            throw UsageError.must(flag, "not be empty", texts.get(0));
        }
        return texts.get(0);
    };

    public static final ValueType<Path> PATH = (flag, texts) -> {
        try {
            return Path.of(TEXT.parse(flag, texts));
        } catch (InvalidPathException e) {
            throw UsageError.must(flag, "be a path that this system's locale can spell", texts.get(0));
        }
    };

    public static final ValueType<Boolean> SWITCH =
            (flag, texts) -> Boolean.valueOf(oneOf("true", "false").parse(flag, texts));

    public static final ValueType<List<String>> TEXTS =
            ValueType.of((flag, texts) -> List.copyOf(texts), texts -> texts, true);

    public static final ValueType<Map<String, String>> PROPERTIES = ValueType.of(Types::pairs, Secrets::masked, true);

    public static final ValueType<Map<String, String>> VARIABLES =
            ValueType.of(Types::variables, variables -> variables, true);

    public static final ValueType<String> ADDRESSES = (flag, texts) -> {
        for (String address : texts.get(0).split(",", -1)) {
            Matcher match = Pattern.compile("(?:\\w+://)?(?:[\\w.-]+|\\[[\\w:.%]+]):(\\d{1,5})")
                    .matcher(address.strip());
            if (!match.matches() || Integer.parseInt(match.group(1)) > 65_535) {
                throw UsageError.must(flag, "be HOST:PORT, or several with commas between", texts.get(0));
            }
        }
        return texts.get(0);
    };

    public static final ValueType<String> KAFKA_NAME =
            matching("[A-Za-z0-9._-]{1,249}", "be letters, digits, dots, dashes and underscores");

    /** With commas between, and saved in that form. */
    public static final ValueType<List<String>> KAFKA_NAMES =
            ValueType.of(Types::kafkaNames, names -> String.join(",", names), false);

    public static final ValueType<String> FILE_NAME =
            matching("[A-Za-z0-9][A-Za-z0-9_-]{0,63}", "be up to 64 letters, digits, dashes and underscores");

    public static final ValueType<BigDecimal> PRICE = (flag, texts) ->
            new BigDecimal(matching("(?=.*[1-9])\\d{1,6}(\\.\\d{1,6})?", "be a number above 0, such as 0.208")
                    .parse(flag, texts));

    /** As Kubernetes spells them. */
    public static final ValueType<Double> CORES = (flag, texts) -> {
        String text = matching("\\d{1,4}(\\.\\d{1,3})?|\\d{1,7}m", "be cores such as 0.5, or thousandths such as 500m")
                .parse(flag, texts);
        double cores = text.endsWith("m") ? Integer.parseInt(text.replace("m", "")) / 1000.0 : Double.parseDouble(text);
        if (cores < 0.01 || cores > 1024) {
            throw UsageError.must(flag, "be from 0.01 to 1024 cores", text);
        }
        return cores;
    };

    public static final ValueType<Double> FACTOR = (flag, texts) -> Double.valueOf(
            matching("(?=.*[1-9])\\d{1,4}(\\.\\d{1,3})?x?", "be a factor above 0 and under 10,000, such as 2 or 0.5")
                    .parse(flag, texts)
                    .replace("x", ""));

    public static final ValueType<Double> PERCENT = (flag, texts) ->
            Double.valueOf(matching("(?=.*[1-9])\\d{1,2}(\\.\\d{1,3})? ?%", "be above 0% and under 100%, such as 2%")
                    .parse(flag, texts)
                    .replace("%", ""));

    private Types() {}

    private static URI url(String flag, List<String> texts) {
        String text = texts.get(0).strip().replaceFirst("/+$", "");
        UsageError wrong = UsageError.must(
                flag, "be a URL such as http://localhost:8081", text.contains("@") ? Secrets.MASK : text);
        try {
            URI url = new URI(text);
            if (url.getHost() == null || !text.matches("https?://[^?#]*")) {
                throw wrong;
            }
            return url;
        } catch (URISyntaxException e) {
            throw wrong;
        }
    }

    private static List<String> kafkaNames(String flag, List<String> texts) {
        List<String> names = Stream.of(texts.get(0).split(",", -1))
                .map(name -> KAFKA_NAME.parse(flag, List.of(name.strip())))
                .toList();
        if (names.size() > MAX_TOPICS) {
            throw UsageError.must(flag, "name at most " + MAX_TOPICS + " topics", names.size());
        }
        return names;
    }

    /** Pairs of {@code TOPIC=VALUE}. */
    public static <T> ValueType<Map<String, T>> byTopic(ValueType<T> values) {
        return ValueType.of(
                (flag, texts) -> {
                    Map<String, T> parsed = new TreeMap<>();
                    for (String text : texts) {
                        String[] pair = text.split("=", 2);
                        if (pair.length < 2) {
                            throw UsageError.must(flag, "begin with a topic and an equals sign", text);
                        }
                        String topic = KAFKA_NAME.parse("The topic of " + flag, List.of(pair[0].strip()));
                        parsed.put(topic, values.parse(flag + " " + topic, List.of(pair[1].strip())));
                    }
                    return parsed;
                },
                parsed -> parsed.entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey,
                                pair -> values.toJson(pair.getValue()),
                                (one, other) -> one,
                                TreeMap::new)),
                true);
    }

    public static ValueType<String> matching(String pattern, String limit) {
        return (flag, texts) -> {
            if (!texts.get(0).matches(pattern)) {
                throw UsageError.must(flag, limit, texts.get(0));
            }
            return texts.get(0);
        };
    }

    public static ValueType<String> oneOf(String... choices) {
        return (flag, texts) -> {
            if (!List.of(choices).contains(texts.get(0))) {
                throw UsageError.must(flag, "be " + String.join(" or ", choices), texts.get(0));
            }
            return texts.get(0);
        };
    }

    public static ValueType<Integer> ints(int min, int max) {
        return (flag, texts) -> longs(min, max).parse(flag, texts).intValue();
    }

    public static ValueType<Long> longs(long min, long max) {
        return (flag, texts) -> {
            String text = texts.get(0);
            String hint = text.matches("(?i).*\\d ?[kmg]i?b") ? ", such as 1500000 or 1.5M, with no unit" : "";
            BigDecimal value =
                    wholeNumber(text).orElseThrow(() -> UsageError.must(flag, "be a whole number" + hint, text));
            if (value.compareTo(BigDecimal.valueOf(min)) < 0) {
                throw UsageError.must(flag, "be at least " + min, text);
            } else if (value.compareTo(BigDecimal.valueOf(max)) > 0) {
                throw UsageError.must(flag, "be at most " + max, text);
            }
            return value.longValue();
        };
    }

    /** Takes {@code k} for thousands and {@code M} for millions. {@code 1.000} is refused, being a thousand to many. */
    public static Optional<BigDecimal> wholeNumber(String text) {
        Matcher match = NUMBER.matcher(text.replace("_", ""));
        if (!match.matches() || (match.group(2).isEmpty() && text.contains("."))) {
            return Optional.empty();
        }
        int zeros = match.group(2).isEmpty() ? 0 : match.group(2).equals("M") ? 6 : 3;
        return Optional.of(new BigDecimal(match.group(1)).movePointRight(zeros))
                .filter(value -> value.stripTrailingZeros().scale() <= 0);
    }

    public static ValueType<Duration> durations(String min, String max) {
        return ValueType.of((flag, texts) -> duration(flag, texts.get(0), min, max), Durations::format, false);
    }

    private static Duration duration(String flag, String text, String min, String max) {
        Duration value = Durations.parse(text)
                .orElseThrow(() -> UsageError.must(flag, "be a duration such as 500ms, 20s or 5m", text));
        if (value.compareTo(Durations.parse(min).orElseThrow()) < 0) {
            throw UsageError.must(flag, "be at least " + min, text);
        } else if (value.compareTo(Durations.parse(max).orElseThrow()) > 0) {
            throw UsageError.must(flag, "be at most " + max, text);
        }
        return value;
    }

    /** A duration, or nothing for {@code auto}. */
    public static ValueType<Optional<Duration>> autoOr(ValueType<Duration> durations) {
        return ValueType.<Optional<Duration>>of(
                (flag, texts) ->
                        texts.get(0).equals("auto") ? Optional.empty() : Optional.of(durations.parse(flag, texts)),
                value -> value.map(Durations::format).orElse("auto"),
                false);
    }

    private static Map<String, String> pairs(String flag, List<String> texts) {
        Map<String, String> properties = new TreeMap<>();
        for (String text : texts) {
            int equals = text.indexOf('=');
            if (equals < 1) {
                throw UsageError.must(flag, "be key=value", Secrets.isSecret(text) ? Secrets.MASK : text);
            }
            properties.put(text.substring(0, equals).strip(), text.substring(equals + 1));
        }
        return Collections.unmodifiableMap(properties);
    }

    private static Map<String, String> variables(String flag, List<String> texts) {
        // What has no name before it may be the value alone, and so is not quoted.
        if (!texts.stream().allMatch(text -> text.matches("(?s)\\s*(?:[\\w.-]+:)?[\\w.-]+\\s*=.*"))) {
            throw UsageError.must(flag, "be NAME=VALUE, with a name of letters, digits and underscores", Secrets.MASK);
        }
        return pairs(flag, texts);
    }
}
