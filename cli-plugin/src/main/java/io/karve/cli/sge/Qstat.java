package io.karve.cli.sge;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.DialectCommand;
import io.karve.cli.selection.Lists;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.flags.FlagParser;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists jobs as Grid Engine does. */
public final class Qstat extends DialectCommand {
    private static final int CHARS_PER_WRITE = 64 << 10;
    private static final String BY_SINFO = "sinfo shows partitions and nodes";
    private static final String BY_SPRIO = "sprio shows what makes up a job's priority";

    private static final Flag JOBS = Flag.of("-j=JOBS", "Describe these ids, names or patterns, and say why they wait");
    private static final Flag STATES =
            Flag.of("-s=STATES", "Only jobs that are p(ending), r(unning), s(uspended) or h(eld); a(ll)");
    private static final Flag QUEUES = Flag.of("-q=QUEUE,...", "Only jobs in these partitions");
    private static final Flag GROUPING = Flag.of("-g=d", "A line for each waiting task of an array");
    private static final Flag XML = Flag.of("-xml", "Print the list as XML");

    public Qstat() {
        super(
                "qstat [OPTION...]",
                FlagParser.ofWords(List.of(
                        Chosen.USERS,
                        JOBS,
                        STATES,
                        QUEUES,
                        GROUPING,
                        XML,
                        Chosen.HELP,
                        Flag.refused("-f", BY_SINFO),
                        Flag.refused("-F", BY_SINFO),
                        Flag.refused("-ne", BY_SINFO),
                        Flag.refused("-qs=STATES", BY_SINFO),
                        Flag.refused("-explain=WHAT", "sinfo -R says why nodes are out of service"),
                        Flag.refused("-U=USERS", "sacctmgr show associations says what a user may use"),
                        Flag.refused("-l=RESOURCES", "jobs are picked by -u, -s and -q"),
                        Flag.refused("-pe=NAMES", "a job does not keep the name of its parallel environment"),
                        Flag.refused("-r", "qstat -j shows what a job asks for"),
                        Flag.refused("-t", "squeue --steps shows what runs inside jobs"),
                        Flag.refused("-ncb", "no binding is shown in any case"),
                        Flag.refused("-ext", BY_SPRIO),
                        Flag.refused("-pri", BY_SPRIO),
                        Flag.refused("-urg", BY_SPRIO))));
    }

    @Override
    protected CommandLine parse(FlagParser table, List<String> args) {
        CommandLine line = table.parse(args);
        if (!line.operands().isEmpty()) {
            throw new InvalidInputException(
                    "\"" + line.operands().getFirst() + "\" is not an option; name jobs with -j");
        }
        return line;
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) {
        if (line.has(JOBS)) {
            return describe(line, caller, gateway);
        }
        List<QueueLine> lines = lines(line, caller, gateway);
        if (!line.last(GROUPING).orElse("d").equals("d")) {
            throw new InvalidInputException("-g takes only d; " + BY_SINFO);
        }
        Function<QueueLine, Stream<QueueLine>> spread = line.has(GROUPING) ? QueueLine::unfolded : Stream::of;
        var text = new StringBuilder();
        if (line.has(XML)) {
            text.append("<?xml version='1.0'?>\n<job_info>\n  <queue_info>\n");
            print(
                    lines.stream().filter(one -> !one.waits()),
                    one -> one.appendXmlTo(text, caller.zone()),
                    text,
                    caller);
            text.append("  </queue_info>\n  <job_info>\n");
            print(
                    lines.stream().filter(QueueLine::waits).flatMap(spread),
                    one -> one.appendXmlTo(text, caller.zone()),
                    text,
                    caller);
            text.append("  </job_info>\n</job_info>\n");
        } else if (!lines.isEmpty()) {
            text.append(QueueLine.HEADER);
            print(lines.stream().flatMap(spread), one -> one.appendTo(text, caller.zone()), text, caller);
        }
        caller.out().print(text);
        return 0;
    }

    private static void print(Stream<QueueLine> lines, Consumer<QueueLine> append, StringBuilder text, Caller caller) {
        lines.forEach(one -> {
            append.accept(one);
            if (text.length() > CHARS_PER_WRITE) {
                caller.out().print(text);
                text.setLength(0);
            }
        });
    }

    /** Those that run, and then the others in the order in which they would start. */
    private static List<QueueLine> lines(CommandLine line, Caller caller, Gateway gateway) {
        Predicate<String> wanted = line.last(STATES, Qstat::states).orElse(_ -> true);
        JobFilter filter = Chosen.live(Chosen.users(line, caller, gateway), Lists.words(line, QUEUES));
        List<JobView> jobs =
                gateway.call(new GatewayCall.ListJobs(filter, false, true)).all();
        double highest =
                Math.max(1, jobs.stream().mapToLong(JobView::priority).max().orElse(0));
        return jobs.stream()
                .map(job -> new QueueLine(job, QueueLine.stateOf(job), Math.max(0, job.priority()) / highest))
                .filter(one -> wanted.test(one.state()))
                .sorted(Comparator.comparingDouble(one -> one.waits() ? -one.priority() : -2))
                .toList();
    }

    private static Predicate<String> states(String letters) {
        if (!letters.matches("[prsha]++") || letters.matches(".*h[sa].*")) {
            throw new InvalidInputException("expected some of p, r, s and h, or a; sacct shows jobs that have ended");
        }
        return state -> letters.contains("a")
                || (letters.contains("p") && state.contains("q"))
                || (letters.contains("h") && state.contains("h"))
                || (letters.contains("r") && state.contains("r"))
                || (letters.contains("s") && state.contains("s"));
    }

    private static int describe(CommandLine line, Caller caller, Gateway gateway) {
        if (line.has(XML)) {
            throw new InvalidInputException("-xml is only for the list; squeue --json describes jobs for a program");
        }
        Chosen chosen = Chosen.of(Lists.words(line, JOBS), line, caller, gateway);
        chosen.jobs().forEach(job -> caller.out().print(JobSheet.of(job, caller.zone())));
        if (chosen.jobs().isEmpty()) {
            caller.err()
                    .println("Following jobs do not exist: \n" + Controls.masked(String.join(", ", chosen.missing())));
            return 1;
        }
        return 0;
    }
}
