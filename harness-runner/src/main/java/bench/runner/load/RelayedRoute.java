package bench.runner.load;

import static java.util.Objects.requireNonNull;

import bench.core.Text;
import bench.core.UsageError;
import bench.core.explain.WireEvent;
import bench.core.ledger.Ledger;
import bench.core.result.Finding;
import bench.core.result.LinkFigures;
import bench.core.spec.NetworkSpec;
import bench.core.spec.RelaySpec;
import bench.core.spec.RunSpec;
import bench.core.spec.ZoneSpec;
import bench.core.summary.Summary;
import bench.core.value.Bandwidth;
import bench.core.value.Durations;
import bench.core.value.Fault;
import bench.core.value.JobVariables;
import bench.relay.Link;
import bench.relay.Relay;
import bench.runner.kafka.Zones;
import bench.runner.process.RunFailure;
import bench.runner.scope.ForkScope;
import bench.runner.scope.Route;
import bench.runner.scope.StepListener;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/** Sends a fork's subject through a relay, and under zones its producer too. It adds to the summary what their links did. */
final class RelayedRoute implements StepListener {
    private static final String BOOTSTRAP = "bootstrap.servers";
    private static final double TOLERANCE_MILLIS = 0.1;
    private static final double TOLERANCE_SHARE = 0.05;

    /** What the links had carried at one moment, and the messages that had been sent until then by this fork and by all. */
    private record Reading(Map<Link, Link.Account> accounts, long sends, long allSends) {}

    /** What the producer needs in order to connect. */
    final Map<String, String> producerProperties;

    private final ForkScope scope;
    private final RunSpec spec;
    private final Optional<Zones> zones;
    private final List<Link> links = new ArrayList<>();
    private final List<Link> jobsLinks = new ArrayList<>();
    private LongSupplier sends = () -> 0;
    private Optional<Reading> before = Optional.empty();
    private volatile boolean namedRack;

    RelayedRoute(ForkScope scope, RunSpec spec, RelaySpec own) {
        this.scope = scope;
        this.spec = spec;
        this.zones = scope.cluster().zones();
        NetworkSpec network = own.network();
        Route route = scope.route();
        Relay relay =
                new Relay(route::passed, linksOf("the job", network.rtt(), network.jitter(), network.bandwidth()));
        route.divert(relay, open(relay, own.port()));
        spec.clientRack()
                .ifPresent(rack -> route.onRequest(event -> {
                    if (!namedRack
                            && event instanceof WireEvent.Fetch fetch
                            && fetch.rack().equals(rack)) {
                        namedRack = true;
                    }
                }));
        producerProperties = new HashMap<>(scope.cluster().clientProperties());
        if (zones.isPresent()) {
            producerProperties.put(
                    BOOTSTRAP,
                    open(
                            new Relay(
                                    event -> {},
                                    linksOf("the producer", Duration.ZERO, Duration.ZERO, Optional.empty())),
                            Optional.empty()));
            links.add(zones.get().replication);
        }
        scope.note(RelaySpec.FACT, true);
    }

    /** One to the brokers in the client's own zone, and one to the others. The job's come first. */
    private Relay.Network linksOf(String client, Duration rtt, Duration jitter, Optional<Bandwidth> bandwidth) {
        Link.Interface machine =
                new Link.Interface(bandwidth.map(Bandwidth::bitsPerSecond).orElse(0L));
        Link near = new Link(client, rtt, jitter, machine, false);
        Optional<Link> far =
                zones.map(own -> new Link(client + ", across zones", rtt.plus(own.spec.rtt()), jitter, machine, true));
        if (!rtt.isZero() || bandwidth.isPresent()) {
            links.add(near);
        }
        far.ifPresent(links::add);
        if (jobsLinks.isEmpty()) {
            jobsLinks.add(near);
            far.ifPresent(jobsLinks::add);
        }
        return (broker, clientId) -> far.filter(any -> zones.orElseThrow().zoneOf(broker) != ZoneSpec.OF_CLIENTS)
                .orElse(near);
    }

    private String open(Relay relay, Optional<Integer> port) {
        scope.onClose(relay::close);
        try {
            return relay.open(requireNonNull(scope.cluster().clientProperties().get(BOOTSTRAP)), port.orElse(0));
        } catch (IOException e) {
            throw port.<RuntimeException>map(own ->
                            UsageError.must("--broker-port", "be free on 127.0.0.1", own + " (" + e.getMessage() + ")"))
                    .orElseGet(() -> RunFailure.of("The relay could not listen: " + e.getMessage(), e));
        }
    }

    RelayedRoute following(Ledger ledger) {
        sends = ledger::sends;
        zones.ifPresent(own -> scope.onClose(own.count(sends)));
        return this;
    }

    private Reading read() {
        return new Reading(
                links.stream().collect(Collectors.toMap(link -> link, Link::account)),
                sends.getAsLong(),
                zones.map(Zones::sends).orElse(0L));
    }

    @Override
    public void beforeStep() {
        before = Optional.of(read());
    }

    @Override
    public void addTo(Summary step) {
        Reading now = read();
        before.filter(then -> now.sends() > then.sends()).ifPresent(then -> {
            for (Link link : links) {
                Link.Account account = requireNonNull(now.accounts().get(link))
                        .since(requireNonNull(then.accounts().get(link)));
                // The replication of forks that run side by side cannot be told apart.
                if (zones.filter(own -> own.replication.equals(link)).isEmpty()
                        || now.allSends() - then.allSends() == now.sends() - then.sends()) {
                    add(step, link, account, now.sends() - then.sends());
                }
            }
            if (spec.clientRack().isPresent() && !namedRack) {
                step.findings.add(Finding.Kind.FAILED.saying(
                        "No fetch of the job named its rack, so it read from the leaders. Under --fetch-from closest it must set client.rack to $"
                                + JobVariables.CLIENT_RACK + "."));
            } else if ((!links.isEmpty() || spec.faults().hits(Fault.Target.NETWORK))
                    && jobsLinks.stream().allMatch(link -> link.account().bytes() == 0)) {
                step.findings.add(Finding.Kind.FAILED.saying(
                        "Nothing passed the job's link, so nothing was done to it. It must connect to $"
                                + JobVariables.BOOTSTRAP_SERVERS + ", or to the port of --broker-port."));
            }
        });
    }

    private void add(Summary step, Link link, Link.Account account, long messages) {
        if (account.bytes() == 0) {
            return;
        }
        double askedMillis = Durations.micros(link.rtt) / 1000.0;
        step.details.add(new LinkFigures(
                link.name,
                link.crossesZones,
                askedMillis,
                account.roundTripMillis(),
                account.lateMillis(99),
                Math.round(10.0 * account.bytes() / messages) / 10.0));
        double offMillis = 2 * account.lateMillis(50);
        if (!spec.faults().any()
                && askedMillis > 0
                && Math.abs(offMillis) > Math.max(TOLERANCE_MILLIS, TOLERANCE_SHARE * askedMillis)) {
            step.findings.add(Finding.Kind.DELAY_MISSED.saying("The round trips of " + link.name + " were "
                    + Text.millis(offMillis) + " ms longer than the " + Text.millis(askedMillis)
                    + " ms asked, since the relay had to wait for a core. Lower --rate, or use more cores."));
        }
    }
}
