package io.karve.core.site;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An account. Its limits and budget are for its whole subtree.
 *
 * @param parent empty for the root
 * @param groups the Unix groups whose users are members too
 * @param membersOnly for the root: whether users in no account are refused
 * @param qos those that its jobs may ask for; where absent, the parent's, as with the default
 */
public record AccountConfig(
        String name,
        String parent,
        int shares,
        Map<String, Member> users,
        Set<String> groups,
        Set<String> coordinators,
        boolean membersOnly,
        @Nullable List<String> qos,
        @Nullable String defaultQos,
        Limits limits,
        @Nullable Budget budget) {
    /** Exists even if nobody defines it. */
    public static final String ROOT = "root";

    /** With shares and members, and no other terms. */
    public static AccountConfig plain(String name, String parent, int shares, Map<String, Member> users) {
        return new AccountConfig(name, parent, shares, users, Set.of(), Set.of(), false, null, null, Limits.NONE, null);
    }

    /**
     * A user's place in an account. What it sets stands in for the account's own.
     *
     * @param isDefault whether the user's jobs come here when they name no account; if false, only when there is no other
     */
    public record Member(
            int shares,
            @Nullable Boolean isDefault,
            @Nullable List<String> qos,
            @Nullable String defaultQos,
            Map<Measure, Long> limits,
            Map<Measure, Long> perJob) {
        public static final Member PLAIN = new Member(1, null, null, null, Map.of(), Map.of());
    }

    public Member member(String user) {
        return users.getOrDefault(user, Member.PLAIN);
    }
}
