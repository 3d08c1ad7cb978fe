package io.karve.cli.lsf;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.HistoryPages;
import io.karve.cli.selection.Lists;
import io.karve.cli.selection.Me;
import io.karve.cli.selection.OwnJobs;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.JobName;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that a command is about. As in LSF, ids win over the other options, which else mean the caller's jobs.
 *
 * @param all whether the id 0 was given
 */
record Choice(List<JobName> ids, boolean all, JobFilter filter, Predicate<String> names) {
    static final Flag USER = Flag.of("-u=USER", "jobs of this user, or of all");
    static final Flag NAME = Flag.of("-J=NAME", "only jobs with this name; * is any text");
    static final Flag QUEUE = Flag.of("-q=QUEUE", "only jobs in this queue");
    static final Flag HOST = Flag.of("-m=HOST", "only jobs on this host");
    static final Flag PROJECT = Flag.of("-P=PROJECT", "only jobs of this account");
    static final List<Flag> FLAGS = List.of(
            USER,
            NAME,
            QUEUE,
            HOST,
            PROJECT,
            Flag.refused("-g, -G, -app, -sla=NAME", "there are no groups, profiles or classes; use -J, -q or -P"));

    static Choice of(CommandLine line, Caller caller, Gateway gateway) {
        List<JobName> ids = line.operands().stream()
                .filter(word -> !word.equals("0"))
                .map(LsfIds::parse)
                .distinct()
                .toList();
        boolean all = line.operands().contains("0");
        if (all && !ids.isEmpty()) {
            throw new InvalidInputException("0 means all jobs, and does not go with other ids");
        }
        if (!ids.isEmpty()) {
            return new Choice(ids, false, JobFilter.ALL.naming(ids), _ -> true);
        }
        List<String> users = line.has(USER) ? list(line, USER) : List.of(Me.uid(caller, gateway));
        String name = line.last(NAME).orElse("*");
        return new Choice(
                ids,
                all,
                new JobFilter(
                        List.of(),
                        users.contains("all") ? List.of() : users,
                        OwnJobs.exactly(name),
                        list(line, QUEUE),
                        list(line, PROJECT),
                        List.of(),
                        list(line, HOST)),
                OwnJobs.matcher(name));
    }

    private static List<String> list(CommandLine line, Flag flag) {
        return line.last(flag, words -> Lists.split(words.replace(' ', ','))).orElse(List.of());
    }

    boolean has(JobView job) {
        return names.test(job.name());
    }

    /** Those in the queue, where ended ones stay for some minutes. */
    GatewayCall.Jobs listed(Gateway gateway) {
        GatewayCall.Jobs reply = gateway.call(new GatewayCall.ListJobs(filter, false));
        return new GatewayCall.Jobs(
                reply.now(), reply.jobs().stream().filter(this::has).toList());
    }

    /** From accounting, a page at a time. */
    Stream<JobLine> recorded(@Nullable Instant from, @Nullable Instant to, Caller caller, Gateway gateway) {
        var pages = new HistoryPages(gateway, new GatewayCall.History(filter, from, to, false));
        return StreamSupport.stream(pages.spliterator(), false)
                .flatMap(page -> page.records().stream()
                        .filter(record -> has(record.job()))
                        .map(record -> new JobLine(record.job(), record.usage(), page.now(), caller.zone())));
    }

    /** The ids that none of these jobs has. */
    List<JobName> missing(List<JobView> found) {
        Map<JobId, List<JobView>> byId = LsfIds.byId(found);
        return ids.stream().filter(id -> LsfIds.meant(id, byId).isEmpty()).toList();
    }
}
