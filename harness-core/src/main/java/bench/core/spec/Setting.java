package bench.core.spec;

import bench.core.UsageError;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One setting. Its flag, help text and JSON field follow from this declaration.
 *
 * @param label stands for the value in help; empty for a switch
 * @param byDefault the default, as a user would type it; null if there is none, or it depends on other settings
 */
public record Setting<T>(
        String name, String label, Type<T> type, @Nullable String byDefault, String help) {
    /** Turns what a user typed into a value, and a value into JSON that can be typed again. */
    public interface Type<T> {
        /** Throws {@link UsageError} for a wrong value. Only a repeatable type gets several texts. */
        T parse(String flag, List<String> texts);

        default Object toJson(T value) {
            return value instanceof Number || value instanceof Boolean || value instanceof List
                    ? value
                    : value.toString();
        }

        default boolean repeatable() {
            return false;
        }
    }

    /** The same setting as another command explains it. */
    public Setting<T> described(@Nullable String otherDefault, String otherHelp) {
        return new Setting<>(name, label, type, otherDefault, otherHelp);
    }

    public String flag() {
        return "--" + name;
    }

    /** The name in camel case. */
    public String jsonField() {
        return Pattern.compile("-(.)")
                .matcher(name)
                .replaceAll(dash -> dash.group(1).toUpperCase(Locale.ROOT));
    }
}
