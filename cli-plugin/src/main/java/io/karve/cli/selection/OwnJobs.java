package io.karve.cli.selection;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Wildcard;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import java.time.Duration;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Finds jobs by name, as other schedulers' dependencies do. */
public final class OwnJobs {
    private static final Duration REMEMBERED = Duration.ofDays(1);

    private OwnJobs() {}

    /**
     * The caller's jobs and whole arrays that match, oldest first: those in the queue, where ended ones stay for some
     * minutes, or else the last that ran within a day.
     */
    public static List<JobId> named(String pattern, Caller caller, Gateway gateway) {
        var mine = JobFilter.ALL.ofUsers(List.of(Me.uid(caller, gateway))).withNames(exactly(pattern));
        Predicate<String> matches = matcher(pattern);
        GatewayCall.Jobs queue = gateway.call(new GatewayCall.ListJobs(mine, false));
        var ids = new TreeSet<JobId>();
        queue.jobs().stream().filter(job -> matches.test(job.name())).forEach(job -> ids.add(ArrayViews.arrayOf(job)));
        if (!ids.isEmpty()) {
            return List.copyOf(ids);
        }
        var history = new GatewayCall.History(mine, queue.now().minus(REMEMBERED), null, false);
        for (GatewayCall.Records page : new HistoryPages(gateway, history)) {
            page.records().stream()
                    .filter(record -> matches.test(record.job().name()))
                    .forEach(record -> ids.add(ArrayViews.arrayOf(record.job())));
        }
        return ids.isEmpty() ? List.of() : List.of(ids.last());
    }

    /** What a filter's names can say of a pattern. */
    public static List<String> exactly(String pattern) {
        return pattern.contains("*") ? List.of() : List.of(pattern);
    }

    /** A star stands for any text. */
    public static Predicate<String> matcher(String pattern) {
        return new Wildcard(pattern, false)::matches;
    }
}
