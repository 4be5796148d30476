package bench.runner.subject;

import bench.core.result.Finding;
import bench.runner.process.RunFailure;
import bench.runner.scope.ForkScope;

/** A service that runs already. Nothing is done to it but to write to its topic. */
record DeployedService(ForkScope scope, String name) implements JobLauncher {
    @Override
    public void launch() {
        scope.enter("waiting for the service");
    }

    @Override
    public Instances<?> instances() {
        throw new IllegalStateException("bench has no hold on a deployed service");
    }

    @Override
    public RunFailure failure(Finding.Kind kind, String what, String cause) {
        return scope.failureOfSubject(kind, "The service " + name + " " + what, ": " + cause + ".");
    }
}
