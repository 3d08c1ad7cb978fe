package io.karve.core.limits;

import io.karve.core.accounts.Accounts;
import io.karve.core.job.Reason;
import io.karve.core.job.Why;
import io.karve.core.site.AccountConfig;
import io.karve.core.site.PartitionTerms;
import io.karve.core.site.QosConfig;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Whether a user may use an account, a QOS and a partition at all. */
record Access(Accounts accounts, Payer payer, PartitionTerms terms) {
    private static final int MOST_NAMED = 10;

    Optional<Why> refusal() {
        if (!accounts.knows(payer.user())
                || (!terms.groups().isEmpty() && accounts.groupsOf(payer.user()).isEmpty())) {
            return Optional.of(new Why(
                    Reason.ACCOUNTING_POLICY,
                    "No node has said yet which groups " + payer.user()
                            + " is in. If this lasts, an admin should check the hosts' directory service."));
        }
        return ofAccount().or(this::ofQos).or(this::ofPartition);
    }

    private Optional<Why> ofAccount() {
        String account = payer.association().account();
        List<String> own = accounts.accountsOf(payer.user());
        if (!accounts.hasAccounts() || own.contains(account)) {
            return Optional.empty();
        }
        String problem = account.isEmpty()
                ? payer.user() + " is in no account"
                : accounts.account(account).isEmpty()
                        ? "there is no account " + account
                        : payer.user() + " is not a member of account " + account;
        return Optional.of(new Why(
                Reason.INVALID_ACCOUNT,
                "Invalid account or account/partition combination specified: " + problem
                        + (own.isEmpty()
                                ? "; ask an admin or a coordinator to be added to one"
                                : "; choose with --account from: " + listed(own))));
    }

    private Optional<Why> ofQos() {
        String qos = payer.association().qos();
        List<String> allowed = accounts.qosOf(
                accounts.hasAccounts() ? payer.association().account() : AccountConfig.ROOT, payer.user());
        boolean exists = accounts.qos(qos).isPresent();
        if (qos.isEmpty() || (exists && allowed.contains(qos))) {
            return Optional.empty();
        }
        List<String> usable =
                allowed.stream().filter(name -> accounts.qos(name).isPresent()).toList();
        return Optional.of(new Why(
                Reason.INVALID_QOS,
                "Invalid qos specification: "
                        + (exists ? "no Account grants QOS " + qos + " to this job" : "there is no QOS " + qos)
                        + (usable.isEmpty()
                                ? "; an admin must create it"
                                : "; choose with --qos from: " + listed(usable))));
    }

    private Optional<Why> ofPartition() {
        String open = "partition " + payer.partition() + " is open only to ";
        if (!terms.groups().isEmpty()
                && Collections.disjoint(
                        terms.groups(), accounts.groupsOf(payer.user()).orElseThrow())) {
            return Optional.of(new Why(
                    Reason.PARTITION_CONFIG,
                    "User's group not permitted to use this partition: " + open + "the groups "
                            + listed(terms.groups())));
        }
        if (!admits(payer.association().account())) {
            List<String> others = accounts.accountsOf(payer.user()).stream()
                    .filter(this::admits)
                    .toList();
            return Optional.of(new Why(
                    Reason.ACCOUNT_NOT_ALLOWED,
                    "Invalid account or account/partition combination specified: " + open + "the accounts "
                            + listed(terms.accounts())
                            + (others.isEmpty() ? "" : "; choose with --account from: " + listed(others))));
        }
        String qos = payer.association().qos();
        return terms.qos().isEmpty() || terms.qos().contains(QosConfig.orNormal(qos))
                ? Optional.empty()
                : Optional.of(new Why(
                        Reason.QOS_NOT_ALLOWED,
                        "Invalid qos specification: " + open + "the QOS " + listed(terms.qos())));
    }

    private boolean admits(String account) {
        return terms.accounts().isEmpty()
                || accounts.lineage(account).stream()
                        .anyMatch(above -> terms.accounts().contains(above.name()));
    }

    private static String listed(Collection<String> names) {
        return names.stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
                + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "");
    }
}
