package bench.runner.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import bench.core.Clock;
import bench.core.result.Finding;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SupervisorTest {
    private final AtomicLong nanos = new AtomicLong();
    private final Supervisor supervisor = new Supervisor(Clock.driven(nanos), new Progress() {});

    @Test
    void waitEndsAtItsDeadlineOrWhenItsConditionHolds() {
        assertThat(supervisor.within(Duration.ofHours(1), () -> nanos.get() > 5e9))
                .isTrue();
        assertThat(nanos.get() / 1e9).isBetween(5.0, 5.1);
        assertThat(supervisor.within(Duration.ofSeconds(10), () -> false)).isFalse();
        assertThat(nanos.get() / 1e9).isBetween(15.0, 15.2);
    }

    @Test
    void earlierCheckIsBlamedFirstAndAClosedOneNotAtAll() {
        supervisor.enter("flink-1", "measuring");
        List<Supervisor.Registration> checks = Stream.of("The broker died", "The engine hung")
                .map(what -> supervisor.watch(() -> {
                    throw supervisor.failure(Finding.Kind.FAILED, what, ".");
                }))
                .toList();

        assertThatThrownBy(() -> supervisor.until(() -> true)).hasMessage("The broker died while measuring.");
        checks.get(0).close();
        assertThatThrownBy(() -> supervisor.until(() -> true)).hasMessage("The engine hung while measuring.");
    }

    @Test
    void ctrlCEndsAnyWait() {
        var unused = supervisor.watch(supervisor::interrupt);

        assertThatThrownBy(() -> supervisor.until(() -> false))
                .isInstanceOfSatisfying(
                        RunFailure.class,
                        failure -> assertThat(failure.interrupted()).isTrue());
    }

    @Test
    void answerThatNeverComesIsAHangThatNamesItsLimit() {
        assertThatThrownBy(() -> supervisor.get(new CompletableFuture<>(), Duration.ofMinutes(2), "The cluster"))
                .hasMessage("The cluster did not answer in 120s while starting.");
    }
}
