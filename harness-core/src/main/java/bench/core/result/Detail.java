package bench.core.result;

import static java.util.Objects.requireNonNull;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.stream.Stream;

/** A part that only some results have. Its {@link Saved} annotation is all that it takes to have it written and read. */
public sealed interface Detail
        permits Details.OutputCounts,
                Answers,
                TopicFigures,
                OffsetCommits,
                LinkFigures,
                Throttling,
                Matching,
                FaultFigures,
                Details.Stall,
                StageFigures,
                Details.CatchUp,
                Details.Volume,
                Capacity,
                Details.Background,
                Breakdown,
                Explanation,
                Details.BrokerClock,
                Details.RemoteClockOffset,
                Details.GroupFigures,
                WorkerFigures,
                Details.FineTimeline {
    /** Its field in the JSON. */
    @Retention(RetentionPolicy.RUNTIME)
    @interface Saved {
        String as();

        /** Whether a result may have several, which are then a list. */
        boolean several() default false;
    }

    static List<Class<? extends Detail>> types() {
        return Stream.of(Detail.class.getPermittedSubclasses())
                .<Class<? extends Detail>>map(type -> type.asSubclass(Detail.class))
                .toList();
    }

    static Saved saved(Class<? extends Detail> type) {
        return requireNonNull(type.getAnnotation(Saved.class));
    }
}
