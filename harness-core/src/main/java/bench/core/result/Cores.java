package bench.core.result;

import org.jspecify.annotations.Nullable;

/**
 * Shares of all the machine's cores over the measurement, where the system tells them.
 *
 * @param stolen the time for which a virtual machine's host kept a core from it
 */
public record Cores(@Nullable Double busy, @Nullable Double stolen) {
    public static final Cores UNKNOWN = new Cores(null, null);
}
