package io.karve.operator.portal;

import io.karve.operator.identity.KubernetesUser;
import io.karve.protocol.link.CallException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How an ID token names its person and their groups. These mean what the API server's {@code --oidc-*} flags do. */
public record Claims(String username, String usernamePrefix, String groups, String groupsPrefix) {
    /** Kubernetes' own names, of which system:masters makes an admin. No provider speaks for them. */
    private static final String RESERVED = "system:";

    KubernetesUser userOf(Map<String, Object> token) {
        if (!(token.get(username) instanceof String name) || name.isEmpty()) {
            throw refusal("its token has no claim " + username
                    + "; ask an admin to check dashboard.oidc.usernameClaim and the scopes");
        }
        if (username.equals("email") && !Boolean.TRUE.equals(token.getOrDefault("email_verified", true))) {
            throw refusal("it has not verified the address " + name);
        }
        if ((usernamePrefix + name).startsWith(RESERVED)) {
            throw refusal("names that begin with " + RESERVED + " are Kubernetes' own");
        }
        Object claimed = token.get(groups);
        return new KubernetesUser(
                usernamePrefix + name,
                (claimed instanceof List<?> several ? several.stream() : Stream.ofNullable(claimed))
                        .map(group -> groupsPrefix + group)
                        .filter(group -> !group.startsWith(RESERVED))
                        .toList());
    }

    static CallException refusal(String why) {
        return new CallException(
                CallException.Kind.FORBIDDEN, "The identity provider's answer was not accepted: " + why);
    }
}
