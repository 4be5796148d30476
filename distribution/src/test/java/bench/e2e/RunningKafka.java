package bench.e2e;

import bench.core.Secrets;
import bench.core.format.ResultFolder;
import bench.core.scenario.Scenario;
import bench.core.scenario.ScenarioRules;
import bench.core.scenario.Settings;
import bench.runner.Installation;
import bench.runner.Progress;
import bench.runner.Workshop;
import bench.runner.cluster.Cluster;
import bench.runner.process.Children;
import bench.runner.process.Supervisor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;

/** A real broker that is there before and after a run, as a user's would be. */
final class RunningKafka implements AutoCloseable {
    private final Children children;
    private final Cluster cluster;
    final Admin admin;

    RunningKafka(Path folder, Map<String, List<String>> settings) {
        Supervisor supervisor = new Supervisor();
        children = new Children(supervisor, new Secrets(), false, Optional.empty());
        Workshop workshop = new Workshop(
                Installation.current(),
                ResultFolder.open(Optional.of(folder)),
                supervisor,
                children,
                new Secrets(),
                new Progress() {});
        cluster = Cluster.start(ScenarioRules.resolve(new Scenario(Settings.RUN, settings)), workshop);
        admin = Admin.create(config());
    }

    Map<String, Object> config() {
        return new HashMap<>(cluster.clientProperties());
    }

    ProcessHandle process() {
        return ProcessHandle.of(cluster.process().orElseThrow().pid()).orElseThrow();
    }

    String address() {
        return cluster.clientProperties().get("bootstrap.servers");
    }

    Set<String> topics() throws ExecutionException, InterruptedException {
        return admin.listTopics().names().get();
    }

    List<String> groups() throws ExecutionException, InterruptedException {
        return admin.listGroups().all().get().stream()
                .map(GroupListing::groupId)
                .toList();
    }

    @Override
    public void close() throws IOException {
        admin.close();
        cluster.close();
        children.close();
    }
}
