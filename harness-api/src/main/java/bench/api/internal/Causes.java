package bench.api.internal;

import static java.util.Objects.requireNonNullElse;

/** Exceptions as one line for a person. */
public final class Causes {
    private Causes() {}

    /** The innermost cause, which is where frameworks keep the reason. */
    public static String describe(Throwable thrown) {
        Throwable root = thrown;
        for (int depth = 0; depth < 32; depth++) {
            root = requireNonNullElse(root.getCause(), root);
        }
        String message = requireNonNullElse(root.getMessage(), "")
                .strip()
                .lines()
                .findFirst()
                .orElse("");
        return root.getClass().getSimpleName() + (message.isEmpty() ? "" : ": " + message);
    }
}
