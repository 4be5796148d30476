package bench.producers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Bytes in which {@code ${id}} and {@code ${now}} stand for numbers. Those have a fixed width, so every copy has one size. */
final class Template {
    static final String ID = "${id}";
    static final String NOW = "${now}";
    static final int ID_DIGITS = 16;

    private static final int NOW_DIGITS = 13;
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{(id|now)}");
    private static final int[] NOWHERE = {};

    private final byte[] bytes;
    private final int[] ids;
    private final int[] nows;
    private final int contentHash;

    private Template(byte[] bytes, int[] ids, int[] nows) {
        this.bytes = bytes;
        this.ids = ids;
        this.nows = nows;
        this.contentHash = Arrays.hashCode(bytes);
    }

    static Template literal(byte[] bytes) {
        return new Template(bytes, NOWHERE, NOWHERE);
    }

    static Template of(byte[] bytes) {
        String text = new String(bytes, ISO_8859_1);
        return text.contains("${") ? of(text) : literal(bytes);
    }

    /** Takes bytes, one to a character. */
    static Template of(String text) {
        StringBuilder wide = new StringBuilder();
        IntStream.Builder ids = IntStream.builder();
        IntStream.Builder nows = IntStream.builder();
        Matcher match = PLACEHOLDER.matcher(text);
        while (match.find()) {
            boolean id = match.group().equals(ID);
            match.appendReplacement(wide, "");
            (id ? ids : nows).add(wide.length());
            wide.append("0".repeat(id ? ID_DIGITS : NOW_DIGITS));
        }
        byte[] bytes = match.appendTail(wide).toString().getBytes(ISO_8859_1);
        return new Template(bytes, ids.build().toArray(), nows.build().toArray());
    }

    /** The text at its own length, as a JSON parser can take it. */
    static String withDigits(String text) {
        return text.replace(ID, "1".repeat(ID.length())).replace(NOW, "1".repeat(NOW.length()));
    }

    int length() {
        return bytes.length;
    }

    boolean hasId() {
        return ids.length > 0;
    }

    boolean hasNow() {
        return nows.length > 0;
    }

    byte[] fill(long id) {
        byte[] copy = bytes.clone();
        put(id, ID_DIGITS, ids, copy);
        return copy;
    }

    byte[] filled(long id, long epochMillis) {
        byte[] copy = fill(id);
        stamp(copy, epochMillis);
        return copy;
    }

    /** The same for equal texts, in every fork. */
    int contentHash() {
        return contentHash;
    }

    /** Takes what {@link #fill} gave. */
    void stamp(byte[] filled, long epochMillis) {
        put(epochMillis, NOW_DIGITS, nows, filled);
    }

    private static void put(long number, int digits, int[] places, byte[] target) {
        for (int place : places) {
            long rest = number;
            for (int at = place + digits - 1; at >= place; at--, rest /= 10) {
                target[at] = (byte) ('0' + rest % 10);
            }
        }
    }
}
