package io.karve.cli.sge;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.Lists;
import io.karve.cli.selection.Me;
import io.karve.cli.selection.OwnJobs;
import io.karve.core.job.Phase;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.sge.SgeOption;
import io.karve.jobspec.sge.TaskRange;
import io.karve.jobspec.value.Allowance;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.JobName;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The waiting and running jobs that a command's words name: 12, 12.3-9:2, a name or a pattern, or all of some users.
 *
 * @param missing the words that name none
 */
record Chosen(List<Chosen.Job> jobs, List<String> missing) {
    static final Flag USERS = Flag.of("-u=USER,...", "Jobs of these users, or with '*' of all");
    static final Flag TASKS = Flag.of("-t=FIRST[-LAST[:STEP]]", "Only these tasks");
    static final Flag HELP = SgeOption.HELP.flag();

    private static final Pattern ID = Pattern.compile("(\\d++)(?:\\.(.++))?");

    /** A job, or some tasks of an array, with the views of all that it stands for. */
    record Job(JobId id, @Nullable TaskRange tasks, List<JobView> views) {
        boolean hasStarted() {
            return views.stream().anyMatch(view -> view.phase() != Phase.PENDING);
        }

        /** As Grid Engine's messages have it. */
        @Override
        public String toString() {
            if (tasks == null) {
                return "job " + id;
            }
            return tasks.first() == tasks.last()
                    ? "job-array task " + id + "." + tasks.first()
                    : "job-array tasks " + tasks + " of job " + id;
        }
    }

    static List<String> words(CommandLine line) {
        List<String> words = line.operands().stream()
                .flatMap(list -> Lists.split(list).stream())
                .toList();
        if (words.isEmpty() && !line.has(USERS)) {
            throw new InvalidInputException("name jobs by id, name or pattern, or users with -u");
        }
        return words;
    }

    /** The caller, unless the line names others. Empty stands for all. */
    static List<String> users(CommandLine line, Caller caller, Gateway gateway) {
        List<String> users = line.last(USERS, Lists::split).orElse(List.of("$user"));
        return users.contains("*")
                ? List.of()
                : users.stream()
                        .map(user -> user.equals("$user") ? Me.uid(caller, gateway) : user)
                        .toList();
    }

    static JobFilter live(List<String> users, List<String> partitions) {
        return JobFilter.ALL.ofUsers(users).inPartitions(partitions).inPhases(Phase.LIVE);
    }

    static Chosen of(List<String> words, CommandLine line, Caller caller, Gateway gateway) {
        TaskRange some = line.last(TASKS, TaskRange::parse).orElse(null);
        List<JobId> ids = words.stream()
                .map(ID::matcher)
                .filter(Matcher::matches)
                .map(id -> JobId.parse(id.group(1)))
                .toList();
        Map<JobId, List<JobView>> byId = ids.isEmpty()
                ? Map.of()
                : list(
                        live(line.has(USERS) ? users(line, caller, gateway) : List.of(), List.of())
                                .naming(ids.stream()
                                        .map(id -> new JobName(id, null))
                                        .toList()),
                        gateway);
        Map<JobId, List<JobView>> owned = !words.isEmpty() && ids.size() == words.size()
                ? Map.of()
                : list(live(users(line, caller, gateway), List.of()), gateway);
        var jobs = new LinkedHashSet<Job>();
        var missing = new ArrayList<String>();
        for (String word : words.isEmpty() ? List.of("*") : words) {
            Matcher id = ID.matcher(word);
            List<Job> found = id.matches()
                    ? withId(
                            JobId.parse(id.group(1)),
                            id.group(2) == null
                                    ? some
                                    : InvalidInputException.at(word, () -> TaskRange.parse(id.group(2))),
                            byId)
                    : named(word.equals("all") ? "*" : word, some, owned);
            if (found.isEmpty()) {
                missing.add(word);
            }
            jobs.addAll(found);
        }
        var allowance = new Allowance();
        jobs.stream().map(Job::tasks).filter(Objects::nonNull).forEach(range -> allowance.take(range.indices()));
        return new Chosen(List.copyOf(jobs), missing);
    }

    private static Map<JobId, List<JobView>> list(JobFilter filter, Gateway gateway) {
        return gateway.jobs(filter).stream()
                .collect(Collectors.groupingBy(ArrayViews::arrayOf, TreeMap::new, Collectors.toList()));
    }

    private static List<Job> withId(JobId id, @Nullable TaskRange tasks, Map<JobId, List<JobView>> known) {
        Predicate<JobView> meant =
                JobFilter.ALL.naming(List.of(nameOf(id, tasks))).matcher();
        List<JobView> views =
                known.getOrDefault(id, List.of()).stream().filter(meant).toList();
        return views.isEmpty() ? List.of() : List.of(new Job(id, tasks, views));
    }

    private static List<Job> named(String pattern, @Nullable TaskRange tasks, Map<JobId, List<JobView>> known) {
        Predicate<String> matches = OwnJobs.matcher(pattern);
        return known.entrySet().stream()
                .filter(entry -> matches.test(entry.getValue().getFirst().name()))
                .flatMap(entry -> withId(entry.getKey(), tasks, known).stream())
                .toList();
    }

    private static JobName nameOf(JobId id, @Nullable TaskRange tasks) {
        return new JobName(id, tasks == null ? null : tasks.indices());
    }

    /** Changes the jobs and says so of each, or why not. Gives whether all that was named has changed. */
    boolean change(
            GatewayCall.JobChange change,
            Map<String, String> fields,
            Function<Job, String> done,
            Caller caller,
            Gateway gateway) {
        var failures = new HashMap<JobId, String>();
        if (!jobs.isEmpty()) {
            JobFilter filter = JobFilter.ALL.naming(
                    jobs.stream().map(job -> nameOf(job.id(), job.tasks())).toList());
            gateway.change(filter, change, fields)
                    .forEach(failure ->
                            failures.put(failure.id(), failure.problem().message()));
        }
        for (Job job : jobs) {
            Stream.concat(Stream.of(job.id()), job.views().stream().map(JobView::id))
                    .filter(failures::containsKey)
                    .findFirst()
                    .ifPresentOrElse(
                            id -> caller.err()
                                    .println("denied: " + job + ": "
                                            + Controls.masked(String.valueOf(failures.get(id)))),
                            () -> caller.out().println(done.apply(job)));
        }
        return reportMissing(caller) && failures.isEmpty();
    }

    /** Gives whether nothing is. */
    boolean reportMissing(Caller caller) {
        missing.forEach(word -> caller.err().println("denied: job \"" + Controls.masked(word) + "\" does not exist"));
        return missing.isEmpty();
    }
}
