package bench.runner.load;

import static java.util.Objects.requireNonNull;

import bench.core.UsageError;
import bench.core.spec.RelaySpec;
import bench.relay.Relay;
import bench.runner.process.RunFailure;
import bench.runner.scope.ForkScope;
import bench.runner.scope.Route;
import java.io.IOException;

/** Sends a fork's subject through a relay. */
final class RelayedRoute {
    private RelayedRoute() {}

    static void open(ForkScope scope, RelaySpec spec) {
        Route route = scope.route();
        Relay relay = new Relay(route::passed);
        scope.onClose(relay::close);
        try {
            route.divert(relay.open(
                    requireNonNull(route.clientProperties().get("bootstrap.servers")),
                    spec.port().orElse(0)));
        } catch (IOException e) {
            throw spec.port()
                    .<RuntimeException>map(port -> UsageError.must(
                            "--broker-port", "be free on 127.0.0.1", port + " (" + e.getMessage() + ")"))
                    .orElseGet(() -> RunFailure.of("The relay could not listen: " + e.getMessage(), e));
        }
        scope.note(RelaySpec.FACT, true);
    }
}
