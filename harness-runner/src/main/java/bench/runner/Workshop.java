package bench.runner;

import bench.core.Secrets;
import bench.core.format.ResultFolder;
import bench.runner.process.Children;
import bench.runner.process.Supervisor;

/** What every part of a study works with. */
public record Workshop(
        Installation installation,
        ResultFolder folder,
        Supervisor supervisor,
        Children children,
        Secrets secrets,
        Progress progress) {
    /** Names the phase, both for the user and for a failure's message. */
    public void enter(String subject, String phase) {
        supervisor.enter(phase);
        progress.phase(subject + ": " + phase);
    }
}
