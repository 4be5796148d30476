package bench.api.internal;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** The first note on a child's standard input. Nothing reaches a child as an argument, where others could read it. */
public final class ChildSettings {
    public static final String LINK_HOST = "link.host";
    public static final String LINK_PORT = "link.port";
    public static final String LINK_TOKEN = "link.token";
    public static final String WORK_DIR = "workDir";

    private final Map<String, String> values;

    public ChildSettings(Map<String, String> values) {
        this.values = Map.copyOf(values);
    }

    public String text(String key) {
        return requireNonNull(values.get(key), key);
    }

    public int number(String key) {
        return Integer.parseInt(text(key));
    }

    public boolean has(String key) {
        return values.containsKey(key);
    }

    /** The settings whose keys begin with a prefix, without it. */
    public Map<String, String> under(String prefix) {
        Map<String, String> found = new TreeMap<>();
        values.forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                found.put(key.substring(prefix.length()), value);
            }
        });
        return found;
    }

    public LinkAddress link() {
        return new LinkAddress(text(LINK_HOST), number(LINK_PORT), text(LINK_TOKEN));
    }

    public Path workDir() {
        return Path.of(text(WORK_DIR));
    }
}
