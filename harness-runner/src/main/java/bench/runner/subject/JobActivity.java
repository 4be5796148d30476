package bench.runner.subject;

import java.util.Set;

/** What the cluster shows of the user's job. */
public interface JobActivity {
    /** Of its group, while they agree on who reads what. */
    Set<String> members();

    /** Whether it has fetched from its input topic, as far as can be told. */
    boolean hasRead();
}
