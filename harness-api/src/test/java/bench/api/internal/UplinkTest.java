package bench.api.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class UplinkTest {
    /** Opens a link, closes the coordinator's end, and returns once the link has noticed. */
    private static LinkAddress endedRun() throws Exception {
        CompletableFuture<Boolean> closed = new CompletableFuture<>();
        LinkAddress address;
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            address = new LinkAddress(
                    server.getInetAddress().getHostAddress(),
                    server.getLocalPort(),
                    UUID.randomUUID().toString());
            CompletableFuture<Uplink> opening = CompletableFuture.supplyAsync(() -> Uplink.to(address));
            try (Socket socket = server.accept()) {
                socket.getOutputStream().write(new byte[Uplink.FIRST_PINGS]);
                opening.get(30, TimeUnit.SECONDS).whenClosed(() -> closed.complete(true));
            }
        }
        closed.get(30, TimeUnit.SECONDS);
        return address;
    }

    @Test
    void closedLinkIsKeptOnlyUntilTheNextRunOpensItsOwn() throws Exception {
        LinkAddress first = endedRun();
        assertThat(Uplink.to(first)).isSameAs(Uplink.to(first));

        endedRun();

        assertThatThrownBy(() -> Uplink.to(first)).hasMessageContaining("cannot reach the coordinator");
    }
}
