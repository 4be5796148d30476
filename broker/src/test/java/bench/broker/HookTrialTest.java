package bench.broker;

import static org.assertj.core.api.Assertions.assertThat;

import bench.broker.HookTrial.Commit;
import bench.broker.HookTrial.Send;
import java.util.List;
import org.junit.jupiter.api.Test;

class HookTrialTest {
    private static final List<Send> SENDS = List.of(new Send(100, 200), new Send(300, 400));

    @Test
    void hookFitsIfItReportsEachRecordBetweenItsSendAndItsAck() {
        assertThat(HookTrial.judge(SENDS, List.of(new Commit(0, 50), new Commit(1, 150), new Commit(2, 400))))
                .isEmpty();
    }

    @Test
    void silentLateRepeatedOrShiftedReportsAreAMisfit() {
        assertThat(List.of(
                        List.<Commit>of(),
                        List.of(new Commit(1, 150), new Commit(2, 401)),
                        List.of(new Commit(1, 150), new Commit(1, 160), new Commit(2, 350)),
                        List.of(new Commit(2, 150), new Commit(3, 350))))
                .allSatisfy(
                        reports -> assertThat(HookTrial.judge(SENDS, reports)).isPresent());
    }
}
