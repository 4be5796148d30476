package bench.core.value;

import bench.core.Text;
import bench.core.UsageError;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One {@code --job}, {@code --job-image} or {@code --deployed}, and what its results are called.
 *
 * @param command the name of an image, if it is one; empty for a service that is deployed
 */
public record UsersJob(String name, String command, Kind kind) {
    /** How it comes to run. */
    public enum Kind {
        COMMAND,
        IMAGE,
        DEPLOYED
    }

    public static final ValueType<List<UsersJob>> LIST = list(Kind.COMMAND);
    public static final ValueType<List<UsersJob>> IMAGES = list(Kind.IMAGE);
    public static final ValueType<List<UsersJob>> SERVICES = list(Kind.DEPLOYED);

    static final String DEFAULT_NAME = "job";

    private static final Pattern NAMED = Pattern.compile("(?s)\\s*([A-Za-z0-9][A-Za-z0-9._-]{0,63}):(.*)");
    private static final Pattern NAMED_IMAGE = Pattern.compile("(?s)\\s*([A-Za-z0-9][A-Za-z0-9._-]{0,63})=(.*)");
    private static final Pattern ENGINES = Pattern.compile("(^|[\\s;&|(/])(docker|podman)(-compose)?\\s");
    private static final int MAX_COMMAND = 30_000;

    private static ValueType<List<UsersJob>> list(Kind kind) {
        return ValueType.of(
                (flag, texts) -> parse(flag, texts, kind),
                jobs -> jobs.stream().map(UsersJob::text).toList(),
                true);
    }

    /** Jobs without a name are called job, job2 and so on, or image and image2. */
    private static List<UsersJob> parse(String flag, List<String> texts, Kind kind) {
        boolean images = kind == Kind.IMAGE;
        List<UsersJob> jobs = new ArrayList<>();
        int unnamed = 0;
        for (String text : texts) {
            Matcher match = (images ? NAMED_IMAGE : NAMED).matcher(text);
            UsersJob job = kind == Kind.DEPLOYED
                    ? deployed(flag, text.strip())
                    : match.matches()
                            ? new UsersJob(match.group(1), match.group(2).strip(), kind)
                            : new UsersJob(
                                    (images ? "image" : DEFAULT_NAME) + (++unnamed == 1 ? "" : unnamed),
                                    text.strip(),
                                    kind);
            if (images && !job.command.matches("[A-Za-z0-9][\\w./:@-]{0,499}")) {
                throw new UsageError(
                        flag
                                + " must be the name of an image alone, such as shop/enrich:1.4. Configure it with --job-env, or give --job a docker compose command");
            } else if ((job.command.isEmpty() && !job.deployed())
                    || job.command.length() > MAX_COMMAND
                    || job.command.contains("\0")) {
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

    private static UsersJob deployed(String flag, String name) {
        if (!NAMED.matcher(name + ":").matches() || name.contains(":")) {
            throw new UsageError(
                    flag
                            + " must be a name for the results, of up to 64 letters, digits, dots, dashes and underscores. The service is found by --topic and --output-topic");
        }
        return new UsersJob(name, "", Kind.DEPLOYED);
    }

    /** How messages name an instance, by its number from 0. */
    public String title(int number) {
        return (name.equals(DEFAULT_NAME) ? "The job" : "The job " + name)
                + (number == 0 ? "" : " (instance " + (number + 1) + ")");
    }

    public boolean image() {
        return kind == Kind.IMAGE;
    }

    /** As far as its command shows. */
    public boolean inContainers() {
        return image() || ENGINES.matcher(command).find();
    }

    public boolean deployed() {
        return kind == Kind.DEPLOYED;
    }

    /** A text of the option, with its command changed. */
    public static String withCommand(String text, UnaryOperator<String> change) {
        Matcher match = NAMED.matcher(text);
        return match.matches() ? match.group(1) + ":" + change.apply(match.group(2)) : change.apply(text);
    }

    /** As it is typed. */
    public String text() {
        return deployed() ? name : name + (image() ? "=" : ":") + command;
    }
}
