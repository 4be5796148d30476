package bench.cli;

import static java.util.Map.entry;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** What to type in place of an option of Kafka's performance tools or its console clients. */
final class KafkaToolOptions {
    private static final Pattern OURS = Pattern.compile("--[a-z-]+");

    /** The first option in each sentence is the one that a command must have. */
    private static final Map<String, String> INSTEAD = Map.ofEntries(
            entry("--num-records --num-messages --max-messages --messages", "give --messages N"),
            entry("--record-size", "give --message-size BYTES"),
            entry("--record-key-size", "give --key-size BYTES"),
            entry("--throughput", "give --rate N, or --rate max for -1"),
            entry("--warmup-records", "give --warmup-messages N"),
            entry("--broker-list --bootstrap-servers --zookeeper", "give --bootstrap-server HOST:PORT"),
            entry(
                    "--producer-props",
                    "give --producer-property KEY=VALUE for each, and --bootstrap-server for the address"),
            entry("--command-property", "give --producer-property KEY=VALUE or --consumer-property KEY=VALUE"),
            entry("--producer.config --consumer.config --consumer-config", "give --command-config FILE"),
            entry("--producer-acks --request-required-acks", "give --producer-property acks=N"),
            entry("--compression-codec", "give --producer-property compression.type=CODEC"),
            entry("--batch-size", "give --producer-property batch.size=BYTES"),
            entry("--fetch-size", "give --consumer-property max.partition.fetch.bytes=BYTES"),
            entry("--socket-buffer-size", "give --consumer-property receive.buffer.bytes=BYTES"),
            entry("--isolation-level", "give --consumer-property isolation.level=LEVEL"),
            entry("--threads --num-fetch-threads", "give --parallelism N"),
            entry("--timeout --timeout-ms", "give --stall-timeout TIME"),
            entry("--include --whitelist", "give --topic with one topic"),
            entry("--group", "give --command-config a file with group.id; without it each fork has a new group"),
            entry(
                    "--transactional-id --transaction-duration-ms",
                    "give --delivery exactly-once, for the transactions of a pipeline"),
            entry("--payload-delimiter", "give --payload-file JSON objects, or for a job a payload on each line"),
            entry("--payload-monotonic", "give --payload-file a document with ${id} in it, for a job"),
            entry(
                    "--num-headers --record-header-size --record-header-key-size",
                    "give --payload-file the dump of a topic with headers, for a job"),
            entry("--from-beginning", "give --backlog N to start a reader behind"),
            entry("--from-latest", "leave it out, since a reader is ready before the load unless you give --backlog"),
            entry(
                    "--print-metrics --show-detailed-stats --show-consumer-stats --reporting-interval",
                    "leave it out: the details are always saved in the folder of --out"),
            entry("--date-format --hide-header", "give --format to choose how results are printed"));

    /** For a command that lacks the option above. */
    private static final Map<String, String> OTHERWISE = Map.of(
            "--warmup-messages", "give --warmup TIME",
            "--messages", "give --duration TIME",
            "--topic", "give --input-topic with one topic");

    private KafkaToolOptions() {}

    /** Nothing unless the word is an option of those tools. Where this command has no such option, another is named. */
    static Optional<String> advice(String word, CommandSpec command) {
        Optional<String> instead = INSTEAD.entrySet().stream()
                .filter(theirs -> List.of(theirs.getKey().split(" ", -1)).contains(word))
                .map(Map.Entry::getValue)
                .findFirst();
        return instead.map(sentence -> word + " is an option of Kafka's own tools; "
                + Stream.concat(Stream.of(sentence), Stream.ofNullable(OTHERWISE.get(optionIn(sentence))))
                        .filter(one -> takes(command, optionIn(one)))
                        .findFirst()
                        .orElseGet(() -> "with " + commandThatTakes(command, optionIn(sentence)) + ", " + sentence));
    }

    private static String optionIn(String sentence) {
        return OURS.matcher(sentence)
                .results()
                .map(MatchResult::group)
                .findFirst()
                .orElseThrow();
    }

    private static boolean takes(CommandSpec command, String option) {
        return command.options().stream()
                .anyMatch(own -> !own.hidden() && Set.of(own.names()).contains(option));
    }

    private static String commandThatTakes(CommandSpec command, String option) {
        return command.root().subcommands().values().stream()
                .map(CommandLine::getCommandSpec)
                .filter(other -> takes(other, option))
                .findFirst()
                .orElseThrow()
                .qualifiedName();
    }
}
