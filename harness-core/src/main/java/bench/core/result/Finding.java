package bench.core.result;

import bench.core.Text;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Something that makes a result less than valid. The message gives the evidence and a remedy.
 *
 * @param cause {@link #JOB} or {@link #HARNESS} for saturation and for what invalidates, and else null
 */
public record Finding(String code, String message, @Nullable String cause) {
    public static final String JOB = "job";

    /** The sender, the broker, the host, or how the run was set up. */
    public static final String HARNESS = "harness";

    public enum Kind {
        SATURATED(false),
        READER_BEHIND(false),
        TOO_SHORT(false),
        UNTESTABLE(false),
        UNSETTLED(false),
        DISTURBED(false),
        CPU_EXHAUSTED(false),
        CPU_STOLEN(false),
        POD_ALTERED(false),
        CLOCK(false),
        DUPLICATES(false),
        REORDERED(false),
        REBALANCED(false),
        UNRECOVERED(false),
        FEW_SAMPLES(false),
        STALLED(false),
        UNMATCHED(false),
        AMBIGUOUS_KEYS(false),
        COPIED_TIMESTAMP(false),
        DEAD_LETTERS(false),
        FAN_OUT(false),
        COARSE(false),
        THROTTLED(false),
        DELAY_MISSED(false),
        NO_MATCHES(true),
        WRONG_OUTPUT(true),
        NOT_EXACTLY_ONCE(true),
        MISSING(true),
        SEND_FAILED(true),
        OVERFLOW(true),
        CHILD_DIED(true),
        HUNG(true),
        FAILED(true),
        INTERRUPTED(true);

        private final boolean invalidates;

        Kind(boolean invalidates) {
            this.invalidates = invalidates;
        }

        public String code() {
            return Text.label(this);
        }

        public boolean invalidates() {
            return invalidates;
        }

        /** The harness is the cause, if the kind has one. */
        public Finding saying(String message) {
            return new Finding(code(), message, invalidates || this == SATURATED ? HARNESS : null);
        }

        public Finding ofTheJob(String message) {
            return new Finding(code(), message, JOB);
        }
    }

    public boolean invalidates() {
        return Arrays.stream(Kind.values()).anyMatch(kind -> kind.invalidates && is(kind));
    }

    public boolean is(Kind kind) {
        return code.equals(kind.code());
    }

    boolean causedByTheJob() {
        return JOB.equals(cause);
    }

    /** Whether a wrong clock may have shortened this span. A commit that was noted late is no fault of a clock. */
    public boolean mistimes(String span) {
        return is(Kind.CLOCK)
                && (message.startsWith("The clock stepped")
                        || (message.contains("samples of " + span + " ") && !span.startsWith("commit"))
                        || (message.contains("append is off") && span.startsWith("append")));
    }

    /** What a job did to deserve one that invalidates. */
    public String deed() {
        return is(Kind.HUNG)
                ? "hung"
                : is(Kind.CHILD_DIED) ? "crashed" : is(Kind.FAILED) ? "broke down" : "lost or garbled records";
    }
}
