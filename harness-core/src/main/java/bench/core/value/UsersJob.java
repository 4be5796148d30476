package bench.core.value;

import bench.core.Text;
import bench.core.UsageError;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One {@code --job} or {@code --job-image}, and what its results are called.
 *
 * @param image whether the command is the name of an image
 */
public record UsersJob(String name, String command, boolean image) {
    public static final ValueType<List<UsersJob>> LIST = list(false);
    public static final ValueType<List<UsersJob>> IMAGES = list(true);

    static final String DEFAULT_NAME = "job";

    private static final Pattern NAMED = Pattern.compile("(?s)\\s*([A-Za-z0-9][A-Za-z0-9._-]{0,63}):(.*)");
    private static final Pattern NAMED_IMAGE = Pattern.compile("(?s)\\s*([A-Za-z0-9][A-Za-z0-9._-]{0,63})=(.*)");
    private static final int MAX_COMMAND = 30_000;

    private static ValueType<List<UsersJob>> list(boolean images) {
        return ValueType.of(
                (flag, texts) -> parse(flag, texts, images),
                jobs -> jobs.stream().map(UsersJob::text).toList(),
                true);
    }

    /** Jobs without a name are called job, job2 and so on, or image and image2. */
    private static List<UsersJob> parse(String flag, List<String> texts, boolean images) {
        List<UsersJob> jobs = new ArrayList<>();
        int unnamed = 0;
        for (String text : texts) {
            Matcher match = (images ? NAMED_IMAGE : NAMED).matcher(text);
            UsersJob job = match.matches()
                    ? new UsersJob(match.group(1), match.group(2).strip(), images)
                    : new UsersJob(
                            (images ? "image" : DEFAULT_NAME) + (++unnamed == 1 ? "" : unnamed), text.strip(), images);
            if (images && !job.command.matches("[A-Za-z0-9][\\w./:@-]{0,499}")) {
                throw new UsageError(
                        flag
                                + " must be the name of an image alone, such as shop/enrich:1.4. Configure it with --job-env, or give --job a docker compose command");
            } else if (job.command.isEmpty() || job.command.length() > MAX_COMMAND || job.command.contains("\0")) {
                throw UsageError.must(
                        flag,
                        "have a command of up to " + Text.count(MAX_COMMAND) + " characters of text",
                        job.command.isEmpty() ? "none" : "another for " + job.name);
            } else if (job.name.matches("(?i)all|broker|coordinator")
                    || jobs.stream().anyMatch(other -> other.name.equalsIgnoreCase(job.name))) {
                throw UsageError.must(flag, "have a name of its own, and not all, broker or coordinator", job.name);
            }
            jobs.add(job);
        }
        return List.copyOf(jobs);
    }

    /** A text of the option, with its command changed. */
    public static String withCommand(String text, UnaryOperator<String> change) {
        Matcher match = NAMED.matcher(text);
        return match.matches() ? match.group(1) + ":" + change.apply(match.group(2)) : change.apply(text);
    }

    /** As it is typed. */
    public String text() {
        return name + (image ? "=" : ":") + command;
    }
}
