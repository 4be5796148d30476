package bench.runner.worker;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.ledger.Delivery;
import bench.core.workload.Oracle;
import java.util.List;
import org.junit.jupiter.api.Test;

class SightingsTest {
    @Test
    void rowsArriveAsTheyWereSent() {
        List<Sightings.Row> rows = List.of(
                new Sightings.Row(
                        new Oracle.Output(499_999_999_999L, Long.MIN_VALUE + 7),
                        300,
                        Delivery.UNKNOWN,
                        1_800_000_000_000_000L),
                new Sightings.Row(new Oracle.Output(-3, 2000), 0, 1_800_000_000_000L, 1));

        assertThat(Sightings.decode(Sightings.encode(rows))).isEqualTo(rows);
        assertThat(Sightings.decode(Sightings.none("t").value())).isEmpty();
    }
}
