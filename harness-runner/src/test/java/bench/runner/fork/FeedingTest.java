package bench.runner.fork;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FeedingTest {
    /** For each second, R is a rush. In the answer F is a feed, a dot a rest, and D the end. */
    private static String follow(String jit) {
        Feeding feeding = new Feeding(4, 2);
        StringBuilder states = new StringBuilder();
        for (int second = 0; second < jit.length(); second++) {
            boolean before = feeding.fed();
            assertThat(feeding.advance(second, jit.charAt(second) == 'R')).isEqualTo(before != feeding.fed());
            states.append(feeding.done() ? 'D' : feeding.fed() ? 'F' : '.');
        }
        return states.toString();
    }

    @Test
    void calmJitStillGetsTheWholeFirstFeed() {
        assertThat(follow("------")).isEqualTo("FFFFDD");
    }

    @Test
    void calmDuringARestProvesNothingUntilTheNextFeedHasEnded() {
        assertThat(follow("RRRRRR--RR----")).isEqualTo("FFFF..FF..FFDD");
    }

    @Test
    void rushThatShowsAfterAFeedNeedsAnother() {
        assertThat(follow("-----RR---")).isEqualTo("FFFFD..FFD");
    }
}
