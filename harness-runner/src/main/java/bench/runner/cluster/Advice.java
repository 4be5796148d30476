package bench.runner.cluster;

import static java.util.stream.Collectors.joining;

import bench.api.internal.Causes;
import java.util.Objects;
import java.util.stream.Stream;

/** A client's failure with what to try about it. */
public final class Advice {
    private Advice() {}

    public static String explain(Throwable thrown) {
        String all = Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(32)
                .map(Throwable::toString)
                .collect(joining(" "));
        String advice = "";
        if (all.matches("(?s).*No (subject alternative|name matching).*")) {
            advice = "The broker's certificate is for another host name: connect by that name.";
        } else if (all.matches("(?s).*(PKIX|CertPath|ValidatorException|SignatureException).*")) {
            advice = "The broker's certificate is not trusted: put its authority in ssl.truststore.location.";
        } else if (all.contains("SslAuthenticationException")) {
            advice =
                    "The TLS handshake failed: if the broker asks for a client certificate, set ssl.keystore.location.";
        } else if (all.matches("(?s).*(UnsupportedSaslMechanism|IllegalSaslState)Exception.*")) {
            advice = "Check sasl.mechanism and security.protocol.";
        } else if (all.contains("SaslAuthenticationException")) {
            advice = "Check the user name and password in sasl.jaas.config.";
        } else if (all.matches("(?s).*(No LoginModule found|ClassNotFoundException|could not be found).*")) {
            advice = "Give the plug-in's jar with --client-jar.";
        } else if (all.contains("TopicAuthorizationException")) {
            advice = "Ask for that right, use a --name-prefix that your ACLs allow, or name an existing --topic.";
        } else if (all.matches("(?s).*(Group|TransactionalId)AuthorizationException.*")) {
            advice = "Use a --name-prefix that your ACLs allow, or set group.id in --command-config.";
        }
        return (Causes.describe(thrown).replaceFirst("\\.*$", ". ") + advice).strip();
    }
}
