package bench.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;

/** The JSON value of an output record: a person's name, and their age in years on the day, in UTC, that the message was sent. */
public record Age(String run, long seq, String name, int age) {
    public static Age of(Message person) {
        LocalDate today = LocalDate.ofEpochDay(TimeUnit.MICROSECONDS.toDays(person.sent()));
        LocalDate born = LocalDate.parse(requireNonNull(person.birthDate()));
        return new Age(person.run(), person.seq(), person.firstName() + " " + person.lastName(), (int)
                ChronoUnit.YEARS.between(born, today));
    }

    /** The key of the output record. */
    public byte[] key() {
        return name.getBytes(UTF_8);
    }
}
