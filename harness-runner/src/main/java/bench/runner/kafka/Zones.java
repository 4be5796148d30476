package bench.runner.kafka;

import bench.api.internal.BrokerProtocol;
import bench.core.result.LinkFigures;
import bench.core.spec.ZoneSpec;
import bench.relay.Link;
import bench.relay.Relay;
import bench.runner.process.RunFailure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Utils;

/** The zones of a cluster of ours, with the relay through which its brokers replicate. */
public final class Zones implements AutoCloseable {
    /** How a broker's own clients begin their ids. */
    private static final Pattern SENDER = Pattern.compile("broker-(\\d{1,2})-");

    public final ZoneSpec spec;

    /** Shared by all the forks on the cluster. */
    public final Link replication;

    final Map<String, String> settings = new HashMap<>();
    private final Map<Integer, Integer> brokersByPort = new ConcurrentHashMap<>();
    private final Link within = Link.direct();
    private final Relay relay = new Relay(this::linkTo);
    private final List<LongSupplier> forks = new ArrayList<>();

    Zones(ZoneSpec spec, int brokers) {
        this.spec = spec;
        this.replication = new Link(LinkFigures.REPLICATION, spec.rtt(), Duration.ZERO, new Link.Interface(0), true);
        List<ServerSocket> reserved = new ArrayList<>();
        try {
            for (int broker = 1; broker <= brokers; broker++) {
                ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                reserved.add(free);
                brokersByPort.put(free.getLocalPort(), broker);
                settings.put(BrokerProtocol.RACK + broker, ZoneSpec.rack(spec.zoneOf(broker)));
                settings.put(BrokerProtocol.REPLICATION_PORT + broker, Integer.toString(free.getLocalPort()));
                settings.put(
                        BrokerProtocol.REPLICATION_ADDRESS + broker, relay.open("127.0.0.1:" + free.getLocalPort(), 0));
            }
        } catch (IOException e) {
            relay.close();
            throw RunFailure.of("The relay between the zones could not listen: " + e.getMessage(), e);
        } finally {
            reserved.forEach(socket -> Utils.closeQuietly(socket, "a free port"));
        }
    }

    private Link linkTo(InetSocketAddress broker, String clientId) {
        Matcher sender = SENDER.matcher(clientId);
        return sender.lookingAt() && spec.zoneOf(Integer.parseInt(sender.group(1))) == zoneOf(broker)
                ? within
                : replication;
    }

    /** Takes the addresses that clients are given, in the order of the brokers. */
    void serve(String bootstrapServers) {
        String[] addresses = bootstrapServers.split(",", -1);
        IntStream.range(0, addresses.length)
                .forEach(index -> brokersByPort.put(Utils.getPort(addresses[index]), index + 1));
    }

    public int zoneOf(InetSocketAddress broker) {
        return spec.zoneOf(brokersByPort.getOrDefault(broker.getPort(), 1));
    }

    /** Takes how many messages a fork has sent, and returns what is to be run when it ends. */
    public Runnable count(LongSupplier sends) {
        forks.add(sends);
        return () -> {
            long sent = sends.getAsLong();
            forks.set(forks.indexOf(sends), () -> sent);
        };
    }

    /** By all forks, whose replication cannot be told apart. */
    public long sends() {
        return forks.stream().mapToLong(LongSupplier::getAsLong).sum();
    }

    @Override
    public void close() {
        relay.close();
    }
}
