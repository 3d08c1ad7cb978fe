package io.karve.operator.accounts;

import io.karve.core.site.AccountConfig;
import io.karve.core.site.Budget;
import io.karve.core.site.QosConfig;
import io.karve.crds.account.AccountSpec;
import io.karve.crds.account.AccountUser;
import io.karve.crds.account.BudgetSpec;
import io.karve.crds.account.QosSpec;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.operator.site.LimitForms;
import io.karve.operator.site.PreemptionForms;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The core's accounts and QOS, from their specs. A budget's day begins in the site's zone. */
record AccountForms(ZoneId zone) {
    AccountConfig of(String name, AccountSpec spec) {
        boolean isRoot = name.equals(AccountConfig.ROOT);
        if (isRoot && spec.parent() != null) {
            throw new InvalidInputException("parent: root is the top of the tree; leave it out");
        }
        if (!isRoot && spec.membersOnly() != null) {
            throw new InvalidInputException(
                    "membersOnly: every account but root is for its members only; leave it out");
        }
        var users = new TreeMap<String, AccountConfig.Member>();
        Objects.requireNonNullElse(spec.users(), List.<AccountUser>of())
                .forEach(user ->
                        users.put(user.name(), InvalidInputException.at("user " + user.name(), () -> of(user))));
        return new AccountConfig(
                name,
                isRoot ? "" : Objects.requireNonNullElse(spec.parent(), AccountConfig.ROOT),
                spec.shares(),
                users,
                LimitForms.names(spec.groups()),
                LimitForms.names(spec.coordinators()),
                Objects.requireNonNullElse(spec.membersOnly(), false),
                spec.qos(),
                spec.defaultQos(),
                LimitForms.of(spec.limits()),
                of(spec.budget()));
    }

    private static AccountConfig.Member of(AccountUser user) {
        return new AccountConfig.Member(
                user.shares(),
                user.isDefault(),
                user.qos(),
                user.defaultQos(),
                LimitForms.of(user.limits()),
                LimitForms.of(user.perJob()));
    }

    QosConfig of(String name, QosSpec spec) {
        return new QosConfig(
                name,
                spec.priority(),
                List.copyOf(LimitForms.names(spec.preempts())),
                LimitForms.of(spec.limits()),
                of(spec.budget()),
                PreemptionForms.of(spec.preemption()));
    }

    private @Nullable Budget of(@Nullable BudgetSpec spec) {
        if (spec == null) {
            return null;
        }
        try {
            return new Budget(
                    spec.coreHours() == null ? null : spec.coreHours().longValue(),
                    spec.gpuHours() == null ? null : spec.gpuHours().longValue(),
                    spec.since() == null
                            ? Instant.EPOCH
                            : LocalDate.parse(spec.since()).atStartOfDay(zone).toInstant());
        } catch (DateTimeParseException e) {
            throw new InvalidInputException("budget.since: expected a day such as 2027-01-31");
        }
    }
}
