package io.karve.cli.simulate;

import io.karve.cli.command.Gateway;
import io.karve.cli.selection.HistoryPages;
import io.karve.core.job.Association;
import io.karve.core.replay.Logged;
import io.karve.core.replay.Outcome;
import io.karve.core.replay.Trace;
import io.karve.core.site.AccountConfig;
import io.karve.core.site.Limits;
import io.karve.core.site.QosConfig;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.AccountsView;
import io.karve.protocol.gateway.Charge;
import io.karve.protocol.gateway.ClusterView;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.gateway.SiteField;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The site's ended jobs as a trace, with its present accounts and QOS.
 *
 * @param partitions none for all
 */
record SiteHistory(Gateway gateway, List<String> partitions) {
    /** The jobs that were submitted then, with the starts that they really had. */
    Outcome between(Instant from, Instant to, Optional<Integer> procs) {
        int cpus = cpus();
        var filter = JobFilter.ALL.inPartitions(partitions);
        var jobs = new ArrayList<Logged>();
        var starts = new HashMap<Long, Long>();
        for (GatewayCall.Records page : new HistoryPages(gateway, new GatewayCall.History(filter, from, to, false))) {
            for (JobRecord record : page.records()) {
                JobView job = record.job();
                Instant submitted = job.times().submitted();
                if (job.phase().isFinal() && !submitted.isBefore(from) && submitted.isBefore(to)) {
                    jobs.add(logged(job, page.now()));
                    starts.put(
                            job.id().value(),
                            Objects.requireNonNullElse(job.times().started(), submitted)
                                    .getEpochSecond());
                }
            }
            if (jobs.size() > Trace.MOST_JOBS) {
                throw new InvalidInputException(
                        "the period has over " + Trace.MOST_JOBS + " jobs; choose a shorter one");
            }
        }
        if (jobs.isEmpty()) {
            throw new InvalidInputException("no job of that period has ended; choose another with -S and -E");
        }
        AccountsView accounts = gateway.call(new GatewayCall.DescribeAccounts(List.of()));
        Trace trace = Trace.of(procs.orElse(cpus), jobs).among(accountsOf(accounts), qosOf(accounts));
        return new Outcome(
                trace,
                trace.jobs().stream()
                        .mapToLong(job -> starts.getOrDefault(job.number(), 0L))
                        .toArray());
    }

    private static Logged logged(JobView job, Instant now) {
        return new Logged(
                job.id().value(),
                job.times().submitted().getEpochSecond(),
                job.times().started() == null ? 0 : Math.max(1, Charge.secondsRun(job.times(), now)),
                job.timeLimit(),
                job.size().cpus(),
                job.owner().name(),
                new Association(
                        job.options().getOrDefault(Field.ACCOUNT.name(), ""),
                        job.options().getOrDefault(Field.QOS.name(), "")));
    }

    private int cpus() {
        ClusterView cluster = gateway.call(new GatewayCall.DescribeCluster());
        for (String name : partitions) {
            if (cluster.partitions().stream()
                    .noneMatch(partition -> partition.name().equals(name))) {
                throw new InvalidInputException(
                        "there is no partition " + Controls.masked(name) + "; sinfo lists them");
            }
        }
        var countsThreads = new HashMap<String, Boolean>();
        cluster.partitions().stream()
                .filter(partition -> partitions.isEmpty() || partitions.contains(partition.name()))
                .forEach(partition -> partition
                        .nodes()
                        .forEach(node -> countsThreads.merge(node, partition.countsThreads(), Boolean::logicalOr)));
        return cluster.nodes().stream()
                .filter(node -> countsThreads.containsKey(node.name()))
                .mapToInt(node -> node.offered().cores()
                        * (countsThreads.getOrDefault(node.name(), false)
                                ? node.hardware().threadsPerCore()
                                : 1))
                .sum();
    }

    /** Each account's row is followed by those of its users. */
    private static List<AccountConfig> accountsOf(AccountsView view) {
        var members = new HashMap<String, Map<String, AccountConfig.Member>>();
        var accounts = new ArrayList<AccountConfig>();
        for (AccountsView.Row row : view.associations()) {
            String name = row.get(SiteField.ACCOUNT);
            int shares = number(row, SiteField.SHARES, 1);
            Map<String, AccountConfig.Member> users = members.computeIfAbsent(name, _ -> new HashMap<>());
            if (row.get(SiteField.USER).isEmpty()) {
                accounts.add(AccountConfig.plain(name, row.get(SiteField.PARENT), shares, users));
            } else {
                users.put(
                        row.get(SiteField.USER),
                        new AccountConfig.Member(shares, null, null, null, Map.of(), Map.of()));
            }
        }
        return accounts;
    }

    private static List<QosConfig> qosOf(AccountsView view) {
        return view.qos().stream()
                .map(row -> new QosConfig(
                        row.get(SiteField.NAME), number(row, SiteField.PRIORITY, 0), List.of(), Limits.NONE, null))
                .toList();
    }

    private static int number(AccountsView.Row row, SiteField field, int otherwise) {
        return row.get(field).isEmpty() ? otherwise : Integer.parseInt(row.get(field));
    }
}
