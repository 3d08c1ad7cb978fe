package io.karve.cli.pbs;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.Lists;
import io.karve.core.job.Phase;
import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.flags.FlagParser;
import io.karve.jobspec.pbs.PbsId;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobName;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Shows jobs, queues or the server. */
public final class Qstat extends PbsCommand {
    static final Flag FULL = Flag.of("-f", "Show every attribute");
    static final Flag QUEUES = Flag.of("-Q", "Show queues");
    static final Flag LIMITS = Flag.of("-q", "Show queues with their limits");
    static final Flag SERVER = Flag.of("-B", "Show the server");
    static final Flag NODES = Flag.of("-n", "Show each job's nodes too");
    static final Flag COMMENTS = Flag.of("-s", "Show why each job waits or has ended too");
    static final Flag ONE_LINE = Flag.of("-1", "Put what -n or -s adds on the job's own line");
    static final Flag WIDE = Flag.of("-w", "Wider columns");
    private static final Flag ALL = Flag.of("-a", "Show the sizes and times of jobs");
    private static final Flag IDLE = Flag.of("-i", "The same, of those that wait");
    private static final Flag RUNNING = Flag.of("-r", "The same, of those that run");
    private static final Flag ENDED = Flag.of("-H", "The same, of those that have ended");
    private static final Flag USERS = Flag.of("-u=USER,...", "The same, of these users' jobs");
    private static final Flag HISTORY =
            Flag.of("-x", "Show the jobs that have ended too: those named, or of the last 14 days");
    private static final Flag SUBJOBS = Flag.of("-t", "Show the subjobs of arrays too");
    private static final Flag ARRAYS = Flag.of("-J", "Show only arrays, or with -t only their subjobs");
    private static final Flag SORTED = Flag.of("-E", "Sort named jobs by id");
    private static final FlagParser TABLE = table(
            FULL,
            Stanza.FORMAT,
            ALL,
            IDLE,
            RUNNING,
            ENDED,
            USERS,
            NODES,
            COMMENTS,
            ONE_LINE,
            WIDE,
            HISTORY,
            SUBJOBS,
            ARRAYS,
            SORTED,
            QUEUES,
            LIMITS,
            SERVER,
            Flag.refused("-T", "squeue --start shows when jobs should start"),
            Flag.refused("-p", "qstat -f counts an array's subjobs by state"),
            Flag.refused("-G", "sizes are shown in the unit that fits"),
            Flag.refused("-M", "sizes are shown in the unit that fits"),
            Flag.refused("-D=DELIMITER", "use -F json"),
            Flag.refused("-e", "every queue runs jobs; leave it out"),
            Flag.refused("-R", "disks are not reserved"));

    public Qstat() {
        super("qstat [OPTION...] [JOB... | QUEUE...]", TABLE);
    }

    @Override
    protected CommandLine parse(FlagParser table, List<String> args) {
        CommandLine line = table.parse(args);
        if (Stanza.asksForJson(line) && !line.has(FULL)) {
            throw new InvalidInputException("-F json goes with -f");
        }
        // Grid Engine's -s takes these letters, which here would be a queue's name.
        if (line.has(COMMENTS) && line.operands().stream().anyMatch(word -> word.matches("[prsz]{1,4}|h[uosdja]?|a"))) {
            throw new InvalidInputException("-s takes no value");
        }
        if (line.all(USERS).contains("*")) {
            throw new InvalidInputException("-u takes names; without it everyone's jobs are shown");
        }
        return line;
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) throws IOException {
        if (line.has(QUEUES) || line.has(LIMITS) || line.has(SERVER)) {
            var listing = new QueueListing(gateway);
            return requireQueues(
                    line.has(SERVER) ? List.of() : line.operands(),
                    listing.names(),
                    caller,
                    () -> listing.print(line, caller));
        }
        List<String> queues = line.operands().stream()
                .filter(word -> !word.isEmpty() && !Character.isDigit(word.charAt(0)))
                .map(word -> word.split("@", -1)[0])
                .filter(name -> !name.isEmpty())
                .toList();
        List<JobName> names = line.operands().stream()
                .filter(word -> word.matches("(?s)\\d.*|"))
                .map(PbsId::parse)
                .distinct()
                .toList();
        List<String> users = Lists.words(line, USERS).stream()
                .map(user -> user.split("@", -1)[0])
                .toList();
        if (!names.isEmpty() && !queues.isEmpty()) {
            throw new InvalidInputException("name jobs or queues, and not both");
        }
        if (!names.isEmpty()) {
            return showNamed(line, names, users, caller, new JobSurvey(gateway));
        }
        List<String> known = queues.isEmpty()
                ? queues
                : gateway.call(new GatewayCall.DescribeCluster()).partitions().stream()
                        .map(PartitionConfig::name)
                        .toList();
        return requireQueues(queues, known, caller, () -> {
            var survey = new JobSurvey(gateway);
            survey.addListed(
                    JobFilter.ALL.ofUsers(users).inPartitions(queues).inPhases(Phase.LIVE),
                    !line.has(FULL) && !isAlternate(line));
            if (line.has(HISTORY) || line.has(ENDED)) {
                survey.addRecorded(JobFilter.ALL.ofUsers(users).inPartitions(queues));
            }
            print(line, survey.all(line.has(SUBJOBS)), survey.now(), caller);
        });
    }

    private interface Listing {
        void print() throws IOException;
    }

    private int requireQueues(List<String> queues, List<String> known, Caller caller, Listing listing)
            throws IOException {
        for (String queue : queues) {
            if (!known.contains(queue)) {
                complain("Unknown queue " + queue + "; there are " + String.join(", ", known), caller);
                return UNKNOWN_QUEUE;
            }
        }
        listing.print();
        return 0;
    }

    private int showNamed(CommandLine line, List<JobName> names, List<String> users, Caller caller, JobSurvey survey)
            throws IOException {
        boolean history = line.has(HISTORY) || line.has(ENDED);
        survey.addListed(JobFilter.ALL.inPhases(Phase.LIVE).naming(names), false);
        List<JobName> over = names.stream()
                .filter(name -> history || survey.named(name, false).isEmpty())
                .toList();
        if (!over.isEmpty()) {
            survey.addRecorded(JobFilter.ALL.naming(over));
        }
        int code = 0;
        var rows = new ArrayList<PbsJob>();
        for (JobName name : line.has(SORTED)
                ? names.stream().sorted(Comparator.comparing(JobName::id)).toList()
                : names) {
            List<PbsJob> found = survey.named(name, line.has(SUBJOBS));
            if (found.isEmpty()) {
                complain(
                        "Unknown Job Id " + name.id() + (name.tasks() == null ? "" : "[" + name.tasks() + "]") + "."
                                + PbsId.SERVER,
                        caller);
                code = UNKNOWN_JOB;
            } else if (found.getFirst().state() == 'F' && !history) {
                complain(
                        found.getFirst().id() + " Job has finished, use -x or -H to obtain historical job information",
                        caller);
                code = FINISHED;
            } else {
                rows.addAll(found.size() == 1 && line.has(FULL) ? List.of(survey.measured(found.getFirst())) : found);
            }
        }
        print(
                line,
                rows.stream()
                        .filter(job -> users.isEmpty()
                                || users.contains(job.view().owner().name())),
                survey.now(),
                caller);
        return code;
    }

    private static boolean isAlternate(CommandLine line) {
        return Stream.of(ALL, IDLE, RUNNING, ENDED, USERS, NODES, COMMENTS).anyMatch(line::has);
    }

    private static void print(CommandLine line, Stream<PbsJob> found, Instant now, Caller caller) throws IOException {
        String states =
                (line.has(IDLE) ? "QHW" : "") + (line.has(RUNNING) ? "RSB" : "") + (line.has(ENDED) ? "FX" : "");
        boolean onlyOfArrays = line.has(ARRAYS);
        List<PbsJob> jobs = found.filter(job -> states.isEmpty() || states.indexOf(job.state()) >= 0)
                .filter(job -> !onlyOfArrays || (job.id().contains("[") && job.isArray() != line.has(SUBJOBS)))
                .toList();
        Stream<Stanza> stanzas = jobs.stream().map(job -> JobAttributes.of(job, now, caller.zone()));
        if (line.has(Stanza.FORMAT)) {
            Stanza.printJson(caller.out(), "Jobs", stanzas.iterator(), now);
        } else if (line.has(FULL)) {
            stanzas.forEach(stanza -> stanza.print(caller.out(), "Job Id: ", 4));
        } else if (!jobs.isEmpty() && isAlternate(line)) {
            JobTables.printAlternate(line, jobs, now, caller.out());
        } else if (!jobs.isEmpty()) {
            JobTables.printDefault(line, jobs, now, caller.out());
        }
    }
}
