package io.karve.core.replay;

import io.karve.core.site.AccountConfig;
import io.karve.core.site.QosConfig;
import io.karve.jobspec.value.InvalidInputException;
import java.util.Comparator;
import java.util.List;

/**
 * The jobs that a machine can replay, in the order of their arrival.
 *
 * @param dropped how many more the log has, which never ran or are larger than the machine
 */
public record Trace(int procs, List<Logged> jobs, int dropped, List<AccountConfig> accounts, List<QosConfig> qos) {
    public static final int MOST_PROCS = 10_000_000;
    public static final int MOST_JOBS = 3_000_000;

    /** Jobs of one second arrive in the order given. */
    public static Trace of(int procs, List<Logged> all) {
        List<Logged> jobs = all.stream()
                .filter(job -> job.ran() > 0 && job.procs() > 0 && job.procs() <= procs)
                .sorted(Comparator.comparingLong(Logged::submitted))
                .toList();
        if (jobs.isEmpty()) {
            throw new InvalidInputException("it has no job that ran on at most " + procs + " processors");
        }
        return new Trace(procs, jobs, all.size() - jobs.size(), List.of(), List.of());
    }

    /** At a site with these shares and QOS priorities. */
    public Trace among(List<AccountConfig> sitesAccounts, List<QosConfig> sitesQos) {
        return new Trace(procs, jobs, dropped, sitesAccounts, sitesQos);
    }
}
