package bench.api.internal;

import java.io.Serializable;

/** Where the coordinator listens, and the token that lets a JVM in. */
public record LinkAddress(String host, int port, String token) implements Serializable {
    @Override
    public String toString() {
        return host + ":" + port;
    }
}
