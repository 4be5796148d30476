package bench.runner.process;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What Linux says, under this root, about the cores that bench may use. Elsewhere it knows nothing. */
record Host(Path root) {
    static final Host THIS = new Host(Path.of("/"));

    List<Integer> cpus() {
        return Pattern.compile("(\\d+)(?:-(\\d+))?")
                .matcher(field("proc/self/status", "Cpus_allowed_list").orElse(""))
                .results()
                .flatMap(range -> IntStream.rangeClosed(
                                Integer.parseInt(range.group(1)),
                                Integer.parseInt(requireNonNullElse(range.group(2), range.group(1))))
                        .boxed())
                .filter(cpu -> Files.exists(root.resolve("sys/devices/system/cpu/cpu" + cpu)))
                .toList();
    }

    /** Under a quota, spinners would use it up. */
    boolean gainsFromSpinning() {
        boolean virtual = field("proc/cpuinfo", "flags").orElse("").contains("hypervisor")
                || field("sys/hypervisor/type", "").isPresent()
                || field("sys/class/dmi/id/product_name", "").orElse("").matches("(?i).*(virtual|kvm|qemu).*");
        return virtual
                && lines("proc/self/cgroup").stream()
                        .map(line -> line.split(":", 3)[2])
                        .noneMatch(this::hasQuota);
    }

    /** A group's quota binds all below it. A container sees its own group at the top. */
    private boolean hasQuota(String group) {
        return Stream.iterate(Path.of(group), Objects::nonNull, Path::getParent)
                .flatMap(level -> Stream.of(
                        "sys/fs/cgroup" + level + "/cpu.max", "sys/fs/cgroup/cpu" + level + "/cpu.cfs_quota_us"))
                .anyMatch(file -> field(file, "").orElse("").matches("\\d.*"));
    }

    /** What follows the colon, if there is one, on the file's first line with this key. */
    Optional<String> field(String file, String key) {
        return lines(file).stream()
                .filter(line -> line.startsWith(key))
                .findFirst()
                .map(line -> line.substring(line.indexOf(':') + 1).strip());
    }

    /** A size in kB in a process's status, such as {@code VmRSS}. */
    Optional<Long> bytes(String file, String key) {
        return field(file, key).map(value -> Long.parseLong(value.replaceAll("\\D", "")) * 1024);
    }

    List<String> lines(String file) {
        try {
            return Files.readAllLines(root.resolve(file));
        } catch (IOException absent) {
            return List.of();
        }
    }
}
