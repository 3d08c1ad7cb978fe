package io.karve.core.accounts;

import io.karve.core.site.AccountConfig;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The accounts that lead up to the root. The others are out of use until they do. */
final class AccountTree {
    private static final AccountConfig PLAIN_ROOT = AccountConfig.plain(AccountConfig.ROOT, "", 1, Map.of());

    private final Map<String, List<AccountConfig>> children = new HashMap<>();
    private final Map<String, List<AccountConfig>> lineages = new HashMap<>();
    private final Map<String, Set<String>> byUser = new HashMap<>();
    private final Map<String, Set<String>> byGroup = new HashMap<>();

    AccountTree(Map<String, AccountConfig> accounts) {
        accounts.values()
                .forEach(account -> children.computeIfAbsent(account.parent(), _ -> new ArrayList<>())
                        .add(account));
        var next = new ArrayDeque<>(List.of(accounts.getOrDefault(AccountConfig.ROOT, PLAIN_ROOT)));
        while (!next.isEmpty()) {
            AccountConfig account = next.remove();
            lineages.put(
                    account.name(),
                    Stream.concat(Stream.of(account), lineage(account.parent()).stream())
                            .toList());
            account.users().keySet().forEach(user -> enter(byUser, user, account));
            account.groups().forEach(group -> enter(byGroup, group, account));
            next.addAll(children(account.name()));
        }
    }

    private static void enter(Map<String, Set<String>> index, String member, AccountConfig account) {
        index.computeIfAbsent(member, _ -> new TreeSet<>()).add(account.name());
    }

    List<AccountConfig> children(String account) {
        return children.getOrDefault(account, List.of());
    }

    List<AccountConfig> lineage(String account) {
        return lineages.getOrDefault(account, List.of());
    }

    boolean hasGroups() {
        return !byGroup.isEmpty();
    }

    /** Those that name the user come before those that name a group, and each kind is in order of name. */
    List<String> accountsOf(String user, Set<String> groups) {
        return Stream.concat(
                        byUser.getOrDefault(user, Set.of()).stream(),
                        groups.stream()
                                .flatMap(group -> byGroup.getOrDefault(group, Set.of()).stream())
                                .sorted())
                .distinct()
                .toList();
    }
}
