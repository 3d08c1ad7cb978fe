package io.karve.operator.streams;

import io.fabric8.kubernetes.api.model.authentication.TokenReviewBuilder;
import io.fabric8.kubernetes.api.model.authentication.TokenReviewStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.link.CallException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Has the API server say which node a pod's token belongs to. */
public final class AgentTokens {
    private static final String NODE_NAME = "authentication.kubernetes.io/node-name";

    /** Each request under way takes a connection, and a new one costs both ends more than the review. */
    private final Semaphore reviews = new Semaphore(8, true);

    private final KubernetesClient client;
    private final String agentAccount;

    public AgentTokens(KubernetesClient client, String namespace) {
        this.client = client;
        agentAccount = "system:serviceaccount:" + namespace + ":karve-agent";
    }

    String nodeOf(String token) {
        TokenReviewStatus review = review(token);
        if (review == null
                || !Objects.equals(review.getAuthenticated(), true)
                || !review.getAudiences().contains(ToOperator.TOKEN_AUDIENCE)) {
            throw refusal("the token is not a valid one for the audience " + ToOperator.TOKEN_AUDIENCE);
        }
        if (!agentAccount.equals(review.getUser().getUsername())) {
            throw refusal("the token is of " + review.getUser().getUsername() + ", not of " + agentAccount);
        }
        List<String> nodes = review.getUser().getExtra().getOrDefault(NODE_NAME, List.of());
        if (nodes.size() != 1) {
            throw refusal("the token names no node; use the projected token of the agent's pod");
        }
        return nodes.getFirst();
    }

    private @Nullable TokenReviewStatus review(String token) {
        reviews.acquireUninterruptibly();
        try {
            return client.tokenReviews()
                    .create(new TokenReviewBuilder()
                            .withNewSpec()
                            .withToken(token)
                            .withAudiences(ToOperator.TOKEN_AUDIENCE)
                            .endSpec()
                            .build())
                    .getStatus();
        } finally {
            reviews.release();
        }
    }

    private static CallException refusal(String message) {
        return new CallException(CallException.Kind.FORBIDDEN, message);
    }
}
