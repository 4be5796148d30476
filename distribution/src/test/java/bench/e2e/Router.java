package bench.e2e;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;

/** A service on a fixed port, with two inputs, a table, two outputs and dead letters. */
final class Router {
    private Router() {}

    /** Of each four inputs, two are Ann's orders, one is a stranger's order, and one is Bob's refund. */
    static void setUp(Path folder) throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Files.writeString(folder.resolve("orders.txt"), "ann ${id}\nann ${id}\nnobody ${id}\n");
        Files.writeString(folder.resolve("refunds.txt"), "bob ${id}\n");
        Files.writeString(folder.resolve("bench.yaml"), """
        topic: [orders, refunds]
        topic-payload: {orders: orders.txt, refunds: refunds.txt}
        topic-share: {orders: 3}
        preload: {customers: customers.txt}
        output-topic: [north, south]
        dead-letter-topic: failed
        broker-port: %d
        job-env: {BROKERS: "localhost:%d"}
        rate: 100
        max-time: 3m
        """.formatted(port, port));
        Files.writeString(
                folder.resolve("customers.txt"),
                "{\"topic\":\"t\",\"partition\":0,\"offset\":1,\"key\":\"ann\",\"payload\":\"north\"}\n{\"topic\":\"t\",\"partition\":0,\"offset\":2,\"key\":\"bob\",\"payload\":\"south\"}\n");
    }

    static String job(String build) {
        return build + ":" + ServiceJob.command("routes " + build);
    }
}
