package bench.core.value;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import bench.core.UsageError;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The sizes of messages, by weight. Within a range all are equally likely. */
public record SizeDistribution(List<Range> ranges) {
    private static final int MAX_RANGES = 100;
    private static final Pattern RANGE = Pattern.compile("([^:]+?)(?:\\.\\.([^:]+))?:([^:]+)");

    public record Range(int from, int to, int weight) {}

    public static SizeDistribution parse(String flag, List<String> texts) {
        String[] parts = texts.get(0).strip().split("[,\\s]+", -1);
        if (parts.length > MAX_RANGES) {
            throw UsageError.must(flag, "have at most " + MAX_RANGES + " sizes", parts.length);
        }
        ValueType<Integer> sizes = Types.ints(64, 64 << 20);
        List<Range> ranges = new ArrayList<>();
        for (String part : parts) {
            Matcher range = RANGE.matcher(part);
            if (part.length() > 100 || !range.matches()) {
                throw UsageError.must(
                        flag, "be BYTES:WEIGHT or BYTES..BYTES:WEIGHT, such as '200:95 10k:5'", texts.get(0));
            }
            int from = sizes.parse("A size in " + flag, List.of(range.group(1)));
            int to = Types.ints(from, 64 << 20)
                    .parse(
                            "The end of a range in " + flag,
                            List.of(requireNonNullElse(range.group(2), range.group(1))));
            ranges.add(new Range(
                    from,
                    to,
                    Types.ints(1, 10_000_000)
                            .parse("A weight in " + flag, List.of(range.group(3).replaceFirst("%$", "")))));
        }
        return new SizeDistribution(List.copyOf(ranges));
    }

    public IntSupplier sampler(long seed) {
        SplittableRandom random = new SplittableRandom(seed).split().split();
        int total = ranges.stream().mapToInt(Range::weight).sum();
        return () -> {
            int index = 0;
            for (int left = random.nextInt(total); left >= ranges.get(index).weight(); index++) {
                left -= ranges.get(index).weight();
            }
            return random.nextInt(ranges.get(index).from(), ranges.get(index).to() + 1);
        };
    }

    public int least() {
        return ranges.stream().mapToInt(Range::from).min().orElseThrow();
    }

    public int mean() {
        return (int) (ranges.stream()
                        .mapToDouble(range -> (range.from() + (double) range.to()) / 2 * range.weight())
                        .sum()
                / ranges.stream().mapToInt(Range::weight).sum());
    }

    @Override
    public String toString() {
        return ranges.stream()
                .map(range ->
                        range.from() + (range.to() == range.from() ? "" : ".." + range.to()) + ":" + range.weight())
                .collect(joining(" "));
    }
}
