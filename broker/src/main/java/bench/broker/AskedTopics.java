package bench.broker;

import bench.api.internal.BrokerProtocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.kafka.common.Endpoint;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.SecurityDisabledException;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.server.authorizer.AclCreateResult;
import org.apache.kafka.server.authorizer.AclDeleteResult;
import org.apache.kafka.server.authorizer.Action;
import org.apache.kafka.server.authorizer.AuthorizableRequestContext;
import org.apache.kafka.server.authorizer.AuthorizationResult;
import org.apache.kafka.server.authorizer.Authorizer;
import org.apache.kafka.server.authorizer.AuthorizerServerInfo;

/** An authorizer that allows everything. It is the one plug-in that hears the name of a topic which a job asks for in vain. */
public final class AskedTopics implements Authorizer {
    private static final int MAX_NAMES = 100_000;

    private final Set<String> noted = ConcurrentHashMap.newKeySet();

    /** Kafka calls it. */
    public AskedTopics() {}

    @Override
    public List<AuthorizationResult> authorize(AuthorizableRequestContext context, List<Action> actions) {
        if (context.requestType() == ApiKeys.METADATA.id) {
            actions.stream()
                    .map(Action::resourcePattern)
                    .filter(resource -> resource.resourceType() == ResourceType.TOPIC)
                    .forEach(topic -> note(topic.name()));
        }
        return Collections.nCopies(actions.size(), AuthorizationResult.ALLOWED);
    }

    /** A child's temporary folder is its own. */
    private void note(String topic) {
        if (noted.size() < MAX_NAMES && noted.add(topic)) {
            try {
                Files.writeString(
                        Path.of(System.getProperty("java.io.tmpdir"), BrokerProtocol.ASKED_TOPICS),
                        topic + "\n",
                        StandardOpenOption.CREATE,
                        StandardOpenOption.APPEND);
            } catch (IOException e) {
                // Only a hint in an error message is lost.
            }
        }
    }

    @Override
    public AuthorizationResult authorizeByResourceType(
            AuthorizableRequestContext context, AclOperation operation, ResourceType type) {
        return AuthorizationResult.ALLOWED;
    }

    @Override
    public Map<Endpoint, CompletionStage<Void>> start(AuthorizerServerInfo server) {
        return server.endpoints().stream()
                .collect(Collectors.toMap(endpoint -> endpoint, endpoint -> CompletableFuture.allOf()));
    }

    @Override
    public List<CompletionStage<AclCreateResult>> createAcls(
            AuthorizableRequestContext context, List<AclBinding> bindings) {
        throw new SecurityDisabledException("This broker has no ACLs.");
    }

    @Override
    public List<CompletionStage<AclDeleteResult>> deleteAcls(
            AuthorizableRequestContext context, List<AclBindingFilter> filters) {
        throw new SecurityDisabledException("This broker has no ACLs.");
    }

    @Override
    public Iterable<AclBinding> acls(AclBindingFilter filter) {
        return List.of();
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
}
