package bench.api;

/** A setting that would be ignored or cannot work. The user gets the message and exit code 2. */
public final class RefusedSetting extends RuntimeException {
    private static final long serialVersionUID = 1;

    public RefusedSetting(String message) {
        super(message);
    }
}
