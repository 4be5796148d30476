package bench.core.spec;

import bench.core.result.Span;
import bench.core.setting.JobSettings;
import bench.core.setting.ObserveSettings;
import bench.core.setting.Scenario;
import bench.core.setting.TopicSettings;
import java.time.Duration;
import java.util.List;

/**
 * The two topics of someone else's job, and how their records are paired.
 *
 * @param arrivalOnly whether the outputs' own timestamps are not to be trusted
 */
public record ObserveSpec(
        String inputTopic,
        String outputTopic,
        String inputKey,
        String outputKey,
        boolean arrivalOnly,
        Duration matchTimeout) {
    static ObserveSpec of(Scenario scenario) {
        return new ObserveSpec(
                scenario.find(ObserveSettings.INPUT_TOPIC).orElse(""),
                scenario.find(TopicSettings.OUTPUT_TOPIC)
                        .map(names -> names.get(0))
                        .orElse(""),
                scenario.get(JobSettings.INPUT_KEY),
                scenario.get(JobSettings.OUTPUT_KEY),
                scenario.is(ObserveSettings.OUTPUT_TIME, "arrival"),
                scenario.get(JobSettings.MATCH_TIMEOUT));
    }

    List<Span> spans() {
        return arrivalOnly
                ? List.of(Span.APPEND_SEEN, Span.ARRIVAL_SEEN)
                : List.of(Span.APPEND_OUTPUT, Span.APPEND_SEEN, Span.ARRIVAL_SEEN);
    }
}
