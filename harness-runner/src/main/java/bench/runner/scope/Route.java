package bench.runner.scope;

import bench.core.explain.WireEvent;
import bench.core.ledger.Sighting;
import bench.relay.Relay;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** How a subject reaches its cluster, and who hears of what passes on the way. */
public final class Route {
    private final List<Consumer<WireEvent>> ofRequests = new CopyOnWriteArrayList<>();
    private final List<Consumer<Sighting>> ofOutputs = new ArrayList<>();
    private Map<String, String> clientProperties;
    private Optional<Relay> relay = Optional.empty();

    Route(Map<String, String> clientProperties) {
        this.clientProperties = clientProperties;
    }

    public Map<String, String> clientProperties() {
        return clientProperties;
    }

    /** For before the subject is wired. */
    public void divert(Relay through, String bootstrapServers) {
        relay = Optional.of(through);
        clientProperties = new HashMap<>(clientProperties);
        clientProperties.put("bootstrap.servers", bootstrapServers);
    }

    /** For a route that has been diverted. */
    public Relay relay() {
        return relay.orElseThrow();
    }

    /** Only a relay tells of any, and on threads of its own. */
    public void onRequest(Consumer<WireEvent> listener) {
        ofRequests.add(listener);
    }

    public void passed(WireEvent event) {
        ofRequests.forEach(listener -> listener.accept(event));
    }

    /** Hears where our own reader, which never takes this route, found each output. */
    public void onOutput(Consumer<Sighting> listener) {
        ofOutputs.add(listener);
    }

    public void seen(Sighting sighting) {
        ofOutputs.forEach(listener -> listener.accept(sighting));
    }
}
