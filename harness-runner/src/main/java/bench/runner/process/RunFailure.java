package bench.runner.process;

import bench.core.result.Finding;
import org.jspecify.annotations.Nullable;

/** What ended a fork early. It becomes a finding of the fork's result. */
public final class RunFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Finding.Kind kind;

    public RunFailure(Finding.Kind kind, String message) {
        this(kind, message, null);
    }

    public RunFailure(Finding.Kind kind, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
    }

    public Finding.Kind kind() {
        return kind;
    }

    public Finding finding() {
        return kind.saying(String.valueOf(getMessage()));
    }

    public boolean interrupted() {
        return kind == Finding.Kind.INTERRUPTED;
    }
}
