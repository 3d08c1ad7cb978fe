package io.karve.core.accounts;

import io.karve.core.job.Association;
import io.karve.core.job.Job;
import io.karve.core.job.Owner;
import io.karve.core.site.AccountConfig;
import io.karve.core.site.Limits;
import io.karve.core.site.QosConfig;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The site's accounts and QOS, and the Unix groups of those who use them. */
public final class Accounts {
    private static final QosConfig PLAIN_QOS = new QosConfig(QosConfig.NORMAL, 0, List.of(), Limits.NONE, null);

    private final Map<String, AccountConfig> accounts = new TreeMap<>();
    private final Map<String, QosConfig> qos = new TreeMap<>();
    private final Map<String, Set<String>> groups = new HashMap<>();
    private final Map<String, List<String>> memberships = new HashMap<>();
    private final Runnable onChange;
    private @Nullable AccountTree tree;

    /** The listener hears of each change that may give a job another account or QOS, or other limits. */
    public Accounts(Runnable onChange) {
        this.onChange = onChange;
    }

    /** For a look at a state other than the machine's. */
    public static Accounts of(Collection<AccountConfig> accounts, Collection<QosConfig> qos) {
        var all = new Accounts(() -> {});
        accounts.forEach(all::put);
        qos.forEach(all::put);
        return all;
    }

    /** What is wrong with an account that was put: its place in the tree, or a QOS that it names. */
    public Optional<String> flawOf(String name) {
        if (account(name).isEmpty()) {
            var path = new LinkedHashSet<String>();
            String at = name;
            while (path.add(at)) {
                AccountConfig link = accounts.get(at);
                if (link == null) {
                    return Optional.of("there is no account " + at + " above it; create that, or correct the parent");
                }
                at = link.parent();
            }
            return Optional.of("its parents form a cycle: " + String.join(", ", path) + ", " + at
                    + "; give one of them another parent");
        }
        AccountConfig account = account(name).orElseThrow();
        return Stream.concat(Stream.of(""), account.users().keySet().stream())
                .flatMap(user -> qosFlaw(account, user).stream())
                .findFirst();
    }

    private Optional<String> qosFlaw(AccountConfig account, String user) {
        List<String> allowed = qosOf(account.name(), user);
        String wanted =
                user.isEmpty() ? account.defaultQos() : account.member(user).defaultQos();
        if (wanted != null && !allowed.contains(wanted)) {
            return Optional.of(
                    "the default QOS " + wanted + " is not among " + String.join(", ", allowed) + "; add it to those");
        }
        return allowed.stream()
                .filter(name -> qos(name).isEmpty())
                .findFirst()
                .map(name -> "there is no QOS " + name + ", which it names");
    }

    public void put(AccountConfig account) {
        changedIf(!account.equals(accounts.put(account.name(), account)));
    }

    public void removeAccount(String name) {
        changedIf(accounts.remove(name) != null);
    }

    public void put(QosConfig config) {
        changedIf(!config.equals(qos.put(config.name(), config)));
    }

    public void removeQos(String name) {
        changedIf(qos.remove(name) != null);
    }

    /** Says whether they are the user's first, which the listener does not hear of: only that user's jobs are touched. */
    public boolean putGroups(String user, Set<String> found) {
        Set<String> before = groups.put(user, found);
        memberships.remove(user);
        changedIf(before != null && !before.equals(found));
        return before == null;
    }

    private void changedIf(boolean changed) {
        if (changed) {
            tree = null;
            memberships.clear();
            onChange.run();
        }
    }

    private AccountTree tree() {
        if (tree == null) {
            tree = new AccountTree(accounts);
        }
        return tree;
    }

    public boolean isEmpty() {
        return accounts.isEmpty() && qos.isEmpty();
    }

    /** Whether it is known which accounts the user is in. */
    public boolean knows(String user) {
        return !hasGroups() || groups.containsKey(user);
    }

    public boolean hasAccounts() {
        return !accounts.isEmpty();
    }

    /** Whether some account has members by group. */
    public boolean hasGroups() {
        return tree().hasGroups();
    }

    /** Empty too for one that does not lead up to the root. */
    public Optional<AccountConfig> account(String name) {
        return lineage(name).stream().findFirst();
    }

    /** By name. */
    public List<AccountConfig> children(String account) {
        return tree().children(account);
    }

    /** The account, its parent, and so on to the root; empty if there is no such account. */
    public List<AccountConfig> lineage(String account) {
        return tree().lineage(account);
    }

    public List<QosConfig> allQos() {
        return Stream.concat(qos.keySet().stream(), Stream.of(QosConfig.NORMAL))
                .distinct()
                .flatMap(name -> qos(name).stream())
                .toList();
    }

    public Optional<QosConfig> qos(String name) {
        return Optional.ofNullable(qos.getOrDefault(name, name.equals(QosConfig.NORMAL) ? PLAIN_QOS : null));
    }

    /** Empty until a node has said. */
    public Optional<Set<String>> groupsOf(String user) {
        return Optional.ofNullable(groups.get(user));
    }

    /** Those that the user may charge, with the default first. */
    public List<String> accountsOf(String user) {
        return memberships.computeIfAbsent(user, _ -> {
            var all = new ArrayList<>(tree().accountsOf(user, groups.getOrDefault(user, Set.of())));
            all.sort(Comparator.comparingInt(name -> {
                Boolean isDefault = lineage(name).getFirst().member(user).isDefault();
                return isDefault == null ? 1 : isDefault ? 0 : 2;
            }));
            return all.isEmpty() && !lineage(AccountConfig.ROOT).getFirst().membersOnly()
                    ? List.of(AccountConfig.ROOT)
                    : List.copyOf(all);
        });
    }

    /** Empty for a user who is a member of none, and so at most a guest of the root. */
    public Optional<String> defaultOf(String user) {
        return accountsOf(user).stream()
                .findFirst()
                .filter(_ -> !tree().accountsOf(user, groups.getOrDefault(user, Set.of()))
                        .isEmpty());
    }

    /** Those that have members by group. */
    Stream<AccountConfig> ofGroups() {
        return accounts.values().stream().filter(account -> !account.groups().isEmpty());
    }

    /** What the job names, or else its owner's defaults. This does not say that the owner may use them. */
    public Association of(Job job) {
        return of(job.owner(), job.request());
    }

    public Association of(Owner owner, JobRequest request) {
        Optional<String> account = request.get(Field.ACCOUNT);
        Optional<String> asked = request.get(Field.QOS).map(name -> name.toLowerCase(Locale.ROOT));
        if (accounts.isEmpty()) {
            return new Association(account.orElse(""), asked.orElse(qos.isEmpty() ? "" : QosConfig.NORMAL));
        }
        String user = owner.name();
        String charged = account.map(name -> name.toLowerCase(Locale.ROOT))
                .or(() -> accountsOf(user).stream().findFirst())
                .orElse("");
        return new Association(
                charged, asked.orElseGet(() -> qosOf(charged, user).getFirst()));
    }

    /** Those that the user may ask for in the account, with the default first. */
    public List<String> qosOf(String account, String user) {
        List<String> allowed = nearest(account, user, AccountConfig.Member::qos, AccountConfig::qos)
                .orElse(List.of());
        // As in Slurm, a default from further up does not widen a list.
        String first = nearest(account, user, AccountConfig.Member::defaultQos, AccountConfig::defaultQos)
                .filter(name -> allowed.isEmpty() || allowed.contains(name))
                .orElse(
                        allowed.isEmpty() || allowed.contains(QosConfig.NORMAL)
                                ? QosConfig.NORMAL
                                : allowed.getFirst());
        return Stream.concat(Stream.of(first), allowed.stream()).distinct().toList();
    }

    private <T> Optional<T> nearest(
            String account,
            String user,
            Function<AccountConfig.Member, @Nullable T> ofMember,
            Function<AccountConfig, @Nullable T> ofAccount) {
        return account(account)
                .flatMap(own -> Optional.ofNullable(ofMember.apply(own.member(user))))
                .or(() -> lineage(account).stream()
                        .flatMap(above -> Stream.ofNullable(ofAccount.apply(above)))
                        .findFirst());
    }
}
