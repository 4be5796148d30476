package bench.api;

import java.io.File;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The user's cluster of the framework, to which a job is submitted in place of running in this JVM.
 *
 * @param address as the user gave it
 * @param ownHost where that cluster can reach this machine
 * @param pluginJars the user's login plug-ins, which must go along
 */
public record RemoteCluster(String address, String ownHost, List<Path> pluginJars) {
    /** The jars to send along: the plug-ins, this API, and those of this JVM's class path whose names begin as the pattern says. */
    public List<Path> jars(String namePattern) {
        Stream<Path> own = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .map(Path::of)
                .filter(jar -> String.valueOf(jar.getFileName()).matches("(harness-api|" + namePattern + ").*\\.jar"));
        return List.copyOf(Stream.concat(own, pluginJars.stream())
                .collect(Collectors.toMap(Path::getFileName, jar -> jar, (first, again) -> first, LinkedHashMap::new))
                .values());
    }
}
