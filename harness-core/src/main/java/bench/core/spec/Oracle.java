package bench.core.spec;

import bench.api.internal.Payloads;
import org.jspecify.annotations.Nullable;

/** Checks a job's outputs without keeping its inputs: each must come to the number that was noted at the send. */
public interface Oracle {
    record Output(long seq, long answer) {}

    /** For the value that the payloads made last. */
    long expected(Payloads inputs, long sentMicros);

    /** Null for someone else's record. An output of ours that is garbled so shows as missing. */
    @Nullable
    Output read(byte[] value, String run);

    /** About the size of an output. */
    int outputBytes();
}
