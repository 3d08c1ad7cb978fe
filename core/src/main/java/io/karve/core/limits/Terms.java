package io.karve.core.limits;

import io.karve.core.accounts.Accounts;
import io.karve.core.job.Why;
import io.karve.core.site.AccountConfig;
import io.karve.core.site.Budget;
import io.karve.core.site.Limits;
import io.karve.core.site.Measure;
import io.karve.core.site.PartitionTerms;
import io.karve.jobspec.value.TimeLimit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that one payer's jobs are under, worked out once for each state of the site. */
final class Terms {
    final Optional<Why> barred;
    final List<Limit> limits = new ArrayList<>();
    final List<Purse> purses = new ArrayList<>();

    /** Those that its jobs count in. They may have no limit for this payer, and one for another. */
    final Set<Circle> circles = new LinkedHashSet<>();

    private final Payer payer;

    Terms(Accounts accounts, Payer payer, PartitionTerms partition) {
        this.payer = payer;
        barred = new Access(accounts, payer, partition).refusal();
        addAccounts(accounts.lineage(payer.association().account()));
        accounts.qos(payer.association().qos()).ifPresent(qos -> {
            var holder = Holder.qos(qos.name());
            add(holder, qos.limits(), new HashMap<>());
            addPurse(holder, qos.budget());
        });
        add(new Holder(Holder.Kind.PARTITION, payer.partition()), partition.limits(), new HashMap<>());
    }

    /** Of a job with parts in several partitions, or of one that waits in several, for counting it as submitted. */
    Terms(List<Terms> each) {
        payer = each.getFirst().payer;
        barred = each.stream().flatMap(terms -> terms.barred.stream()).findFirst();
        purses.addAll(each.getFirst().purses);
        each.stream().flatMap(terms -> terms.limits.stream()).distinct().forEach(limits::add);
        each.forEach(terms -> circles.addAll(terms.circles));
    }

    private record Setting(Circle.Scope scope, Measure measure) {}

    /** Every total on the way to the root holds. So does any other limit, unless one further down is higher. */
    private void addAccounts(List<AccountConfig> lineage) {
        var set = new HashMap<Setting, Long>();
        lineage.stream().findFirst().ifPresent(own -> {
            AccountConfig.Member member = own.member(payer.user());
            add(Holder.account(own.name()), new Limits(Map.of(), Map.of(), member.limits(), member.perJob()), set);
        });
        for (AccountConfig account : lineage) {
            add(Holder.account(account.name()), account.limits(), set);
            addPurse(Holder.account(account.name()), account.budget());
        }
    }

    private void add(Holder holder, Limits given, Map<Setting, Long> set) {
        add(new Circle(holder, Circle.Scope.JOB, ""), given.perJob(), set);
        add(new Circle(holder, Circle.Scope.USER, payer.user()), given.perUser(), set);
        add(
                new Circle(
                        holder,
                        Circle.Scope.ACCOUNT,
                        Rulebook.orBuiltIn(payer.association()).account()),
                given.perAccount(),
                set);
        add(new Circle(holder, Circle.Scope.ALL, ""), given.total(), new HashMap<>());
    }

    private void add(Circle circle, Map<Measure, Long> given, Map<Setting, Long> set) {
        for (Measure measure : Measure.values()) {
            Long most = given.get(measure);
            if (most != null && most.equals(set.merge(new Setting(circle.scope(), measure), most, Math::max))) {
                limits.add(new Limit(circle, measure, most));
            }
        }
        if (!given.isEmpty() && circle.scope() != Circle.Scope.JOB) {
            circles.add(circle);
        }
    }

    private void addPurse(Holder holder, @Nullable Budget budget) {
        if (budget != null) {
            purses.add(new Purse(holder, budget));
        }
    }

    TimeLimit longestTime() {
        return limits.stream()
                .filter(limit -> limit.measure() == Measure.SECONDS && limit.most() != Long.MAX_VALUE)
                .map(limit -> new TimeLimit(limit.most()))
                .min(Comparator.comparingLong(TimeLimit::seconds))
                .orElse(TimeLimit.UNLIMITED);
    }
}
