package io.karve.operator.gateway;

import io.karve.core.accounts.Accounts;
import io.karve.core.backfill.Effort;
import io.karve.core.job.Phase;
import io.karve.core.site.AccountConfig;
import io.karve.operator.accounting.Books;
import io.karve.operator.identity.Caller;
import io.karve.operator.jobs.JobTable;
import io.karve.operator.jobs.Ledger;
import io.karve.operator.loop.Loop;
import io.karve.operator.meters.Tallies;
import io.karve.operator.reports.ReportPeriod;
import io.karve.operator.site.Site;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.gateway.Statistics;
import io.karve.protocol.gateway.UsageReport;
import io.karve.protocol.link.Call;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What sreport and sdiag ask. */
public final class ReportCalls {
    private final Loop loop;
    private final Site site;
    private final JobTable table;
    private final Ledger ledger;

    /** On the loop. */
    private Effort atReset = Effort.NONE;

    public ReportCalls(Loop loop, Site site, JobTable table, Ledger ledger) {
        this.loop = loop;
        this.site = site;
        this.table = table;
        this.ledger = ledger;
    }

    UsageReport usage(GatewayCall.ReportUsage call) {
        ZoneId zone = site.timeZone();
        var period = ReportPeriod.of(call.start(), call.end(), Loop.now().atZone(zone));
        List<JobView> started =
                lines().stream().filter(job -> job.times().started() != null).toList();
        Books.Sums sums =
                ledger.sums(period.from().getEpochSecond(), period.until().getEpochSecond(), started);
        return new UsageReport(
                site.spec().name(),
                zone.getId(),
                period.from(),
                period.until(),
                sums.uses(),
                sums.capacity(),
                loop.ask(this::parents));
    }

    private Map<String, String> parents() {
        Accounts accounts = loop.machine().accounts();
        var parents = new HashMap<String, String>();
        var left = new ArrayDeque<>(accounts.children(AccountConfig.ROOT));
        while (!left.isEmpty()) {
            AccountConfig account = left.remove();
            parents.put(account.name(), account.parent());
            left.addAll(accounts.children(account.name()));
        }
        return parents;
    }

    private List<JobView> lines() {
        return loop.ask(() -> Listing.of(table, JobFilter.ALL, Map.of())).lines();
    }

    Statistics statistics() {
        List<JobView> jobs = lines();
        return Tallies.current()
                .with(
                        loop.ask(() -> loop.machine().effort().since(atReset)),
                        count(jobs, Phase.PENDING),
                        count(jobs, Phase.RUNNING));
    }

    private static long count(List<JobView> jobs, Phase phase) {
        return jobs.stream()
                .filter(job -> job.phase() == phase)
                .mapToLong(ArrayViews::countOf)
                .sum();
    }

    Call.Done reset(Caller caller) {
        caller.requireAdmin("reset the statistics");
        return loop.ask(() -> {
            atReset = loop.machine().effort();
            Tallies.reset();
            return new Call.Done();
        });
    }
}
