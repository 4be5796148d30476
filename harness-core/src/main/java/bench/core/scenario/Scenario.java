package bench.core.scenario;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;

/** The values of a command's settings. Immutable; every value has passed its own setting's check. */
public final class Scenario {
    private final List<Setting<?>> settings;
    private final Map<String, List<String>> given;

    /** Takes what the user typed, by the setting's name. */
    public Scenario(List<Setting<?>> settings, Map<String, List<String>> given) {
        this.settings = settings;
        this.given = Map.copyOf(given);
        settings.forEach(this::find);
    }

    /** Whether the setting has a value other than through its declared default. */
    public boolean has(Setting<?> setting) {
        return given.containsKey(setting.name());
    }

    /** Whether this scenario's command has the setting at all. */
    public boolean offers(Setting<?> setting) {
        return settings.stream().anyMatch(own -> own.name().equals(setting.name()));
    }

    public <T> Optional<T> find(Setting<T> setting) {
        List<String> texts = texts(setting);
        return texts.isEmpty() && !setting.type().repeatable()
                ? Optional.empty()
                : Optional.of(setting.type().parse(setting.flag(), texts));
    }

    public <T> T get(Setting<T> setting) {
        return find(setting).orElseThrow(() -> new NoSuchElementException(setting.flag()));
    }

    /** The value as it was typed, or else the default. */
    public List<String> texts(Setting<?> setting) {
        String byDefault = setting.byDefault();
        return given.getOrDefault(setting.name(), byDefault == null ? List.of() : List.of(byDefault));
    }

    public Scenario with(Setting<?> setting, List<String> texts) {
        Map<String, List<String>> changed = new HashMap<>(given);
        changed.put(setting.name(), List.copyOf(texts));
        return new Scenario(settings, changed);
    }

    public Scenario with(Setting<?> setting, Object value) {
        return with(setting, List.of(value.toString()));
    }

    public Scenario withDefault(Setting<?> setting, Object value) {
        return has(setting) ? this : with(setting, value);
    }

    /** Every setting that has a value, by its JSON field, with secrets masked. */
    public Map<String, Object> toJson() {
        Map<String, Object> json = new LinkedHashMap<>();
        settings.stream()
                .filter(setting -> !setting.equals(Settings.OUT) && !setting.equals(Settings.JUNIT))
                .forEach(setting -> put(json, setting));
        return json;
    }

    private <T> void put(Map<String, Object> json, Setting<T> setting) {
        find(setting)
                .ifPresent(value -> json.put(setting.jsonField(), setting.type().toJson(value)));
    }
}
