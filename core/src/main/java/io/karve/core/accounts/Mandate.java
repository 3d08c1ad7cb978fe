package io.karve.core.accounts;

import io.karve.core.site.AccountConfig;
import io.karve.core.site.Limits;
import io.karve.core.site.Measure;
import io.karve.core.site.PartitionConfig;
import io.karve.core.site.PartitionTerms;
import io.karve.core.site.QosConfig;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What a coordinator may do: manage the members of an account, and all of its sub-accounts, within what that account has.
 *
 * @param promised names of accounts that do not exist, and that another account already refers to
 */
public record Mandate(
        String user, Accounts before, Accounts after, Set<String> promised, List<PartitionConfig> partitions) {
    /** Why the user may not make this account what it is afterwards. */
    public Optional<String> objection(String name) {
        Optional<AccountConfig> old = before.account(name);
        Optional<AccountConfig> changed = after.account(name);
        if (old.isEmpty()
                && (changed.isEmpty()
                        || promised.contains(name)
                        || partitions.stream()
                                .anyMatch(partition ->
                                        partition.terms().accounts().contains(name)))) {
            return Optional.of("only an admin may create or mend account " + name);
        }
        if (old.isPresent() && held(name).isEmpty()) {
            return notHeld(name);
        }
        boolean isTop = old.isPresent() && held(old.get().parent()).isEmpty();
        if (isTop && !changed.map(Mandate::grants).equals(old.map(Mandate::grants))) {
            return Optional.of("a coordinator manages the members and sub-accounts of " + name
                    + ", and only an admin the account itself");
        }
        boolean moves = !changed.map(AccountConfig::parent).equals(old.map(AccountConfig::parent));
        if (moves && before.lineage(name).stream().anyMatch(above -> above.budget() != null)) {
            return Optional.of(
                    "what " + name + " has used counts against a budget, so only an admin may move or delete it");
        }
        return changed.flatMap(account -> {
            String place = isTop ? name : account.parent();
            AccountConfig top = held(place).orElse(null);
            return top == null
                    ? notHeld(place)
                    : excess(top, moves ? Optional.empty() : old, account)
                            .or(() -> moves ? multiplied(top) : Optional.empty())
                            .or(() -> captured(old, account));
        });
    }

    /** One more account is one more helping of each perAccount limit, unless an admin has set a total. */
    private Optional<String> multiplied(AccountConfig top) {
        List<AccountConfig> lineage = before.lineage(top.name());
        return Stream.of(
                        lineage.stream().map(AccountConfig::limits),
                        before.qosOf(top.name(), "").stream()
                                .flatMap(name -> before.qos(name).stream())
                                .map(QosConfig::limits),
                        partitions.stream()
                                .map(PartitionConfig::terms)
                                .filter(terms -> terms.accounts().isEmpty()
                                        || lineage.stream()
                                                .anyMatch(above ->
                                                        terms.accounts().contains(above.name())))
                                .map(PartitionTerms::limits))
                .flatMap(some -> some)
                .flatMap(limits -> limits.perAccount().keySet().stream())
                .filter(measure -> !top.limits().total().containsKey(measure))
                .findFirst()
                .map(measure -> "each sub-account would get the perAccount limit on " + words(measure)
                        + " anew, so only an admin may add one until account " + top.name() + " has a total for that");
    }

    /** Jobs that name no account must not be drawn away from one that is not the coordinator's. */
    private Optional<String> captured(Optional<AccountConfig> old, AccountConfig account) {
        if (!old.map(AccountConfig::groups).orElse(Set.of()).containsAll(account.groups())
                && before.ofGroups().anyMatch(other -> held(other.name()).isEmpty())) {
            return Optional.of(
                    "a group could change its users' default account, so only an admin may add one; add the users by name");
        }
        return account.users().keySet().stream()
                .flatMap(member -> before
                        .defaultOf(member)
                        .filter(was ->
                                held(was).isEmpty() && !after.defaultOf(member).equals(Optional.of(was)))
                        .map(was -> "the default account of " + member + " is " + was
                                + ", which only they or an admin may change")
                        .stream())
                .findFirst();
    }

    private static String words(Measure measure) {
        return measure.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private Optional<String> notHeld(String account) {
        return Optional.of(user + " is neither an admin nor a coordinator of account " + account);
    }

    /** The highest account, from this one up, that the user coordinates. */
    private Optional<AccountConfig> held(String account) {
        return before.lineage(account).reversed().stream()
                .filter(above -> above.coordinators().contains(user))
                .findFirst();
    }

    private static List<Object> grants(AccountConfig account) {
        return Arrays.asList(
                account.parent(),
                account.shares(),
                account.membersOnly(),
                account.qos(),
                account.defaultQos(),
                account.limits(),
                account.budget());
    }

    /** What an admin has granted beyond the top account may stay. */
    private Optional<String> excess(AccountConfig top, Optional<AccountConfig> old, AccountConfig account) {
        var found = new ArrayList<String>();
        Limits was = old.map(AccountConfig::limits).orElse(Limits.NONE);
        for (Function<Limits, Map<Measure, Long>> part :
                List.<Function<Limits, Map<Measure, Long>>>of(Limits::perAccount, Limits::perUser, Limits::perJob)) {
            raised(top, part, part.apply(was), part.apply(account.limits())).forEach(found::add);
        }
        widened(top, old.isPresent(), account.name(), "").forEach(found::add);
        account.users().forEach((name, member) -> {
            AccountConfig.Member earlier =
                    old.map(config -> config.member(name)).orElse(AccountConfig.Member.PLAIN);
            raised(top, Limits::perUser, earlier.limits(), member.limits()).forEach(found::add);
            raised(top, Limits::perJob, earlier.perJob(), member.perJob()).forEach(found::add);
            widened(top, old.isPresent(), account.name(), name).forEach(found::add);
        });
        return found.stream()
                .findFirst()
                .map(what -> "a coordinator cannot grant more than account " + top.name() + " has: " + what);
    }

    private Stream<String> raised(
            AccountConfig top,
            Function<Limits, Map<Measure, Long>> part,
            Map<Measure, Long> was,
            Map<Measure, Long> now) {
        return now.entrySet().stream()
                .filter(limit -> !limit.getValue().equals(was.get(limit.getKey())))
                .flatMap(limit -> before.lineage(top.name()).stream()
                        .flatMap(above ->
                                Stream.ofNullable(part.apply(above.limits()).get(limit.getKey())))
                        .limit(1)
                        .filter(most -> limit.getValue() > most)
                        .map(most -> "its limit on " + words(limit.getKey()) + " is " + most));
    }

    private Stream<String> widened(AccountConfig top, boolean existed, String account, String member) {
        var had = new HashSet<>(before.qosOf(top.name(), ""));
        if (existed) {
            had.addAll(before.qosOf(account, member));
            had.addAll(before.qosOf(account, ""));
        }
        return after.qosOf(account, member).stream()
                .filter(qos -> !had.contains(qos))
                .map(qos -> "it may not use QOS " + qos);
    }
}
