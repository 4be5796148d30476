package bench.core.value;

import bench.core.UsageError;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a link carries. */
public record Bandwidth(long bitsPerSecond) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,12}(?:\\.\\d{1,6})?) ?([kKMG]?)(bit(?:/s)?|bps|B/s)");
    private static final long LEAST = 10_000;

    public static Bandwidth parse(String flag, List<String> texts) {
        Matcher form = FORM.matcher(texts.get(0).strip());
        double bits = !form.matches()
                ? 0
                : Double.parseDouble(form.group(1))
                        * Math.pow(
                                1000,
                                form.group(2).isEmpty()
                                        ? 0
                                        : 1 + "KMG".indexOf(form.group(2).toUpperCase(Locale.ROOT)))
                        * (form.group(3).startsWith("B") ? 8 : 1);
        if (bits < LEAST || bits > 1e12) {
            throw UsageError.must(
                    flag, "be from 10kbit to 1000Gbit, with a unit as in 100Mbit or 12MB/s", texts.get(0));
        }
        return new Bandwidth(Math.round(bits));
    }

    @Override
    public String toString() {
        return BigDecimal.valueOf(bitsPerSecond, 6).stripTrailingZeros().toPlainString() + "Mbit";
    }
}
