package io.karve.cli.sge;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.DialectCommand;
import io.karve.cli.submit.Draft;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.flags.FlagParser;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.sge.SgeOption;
import io.karve.jobspec.sge.SgeTranslation;
import io.karve.jobspec.value.Folders;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.GatewayCall.JobChange;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Changes jobs with the options of Grid Engine's qsub. */
public final class Qalter extends DialectCommand {
    private static final SgeTranslation SGE = new SgeTranslation();
    private static final Flag HOLD = Flag.of("-h=u|U", "Hold the job, or with U release it");

    /** What the messages call each option that can change. */
    private static final Map<SgeOption, String> ALTERABLE = new EnumMap<>(Map.ofEntries(
            Map.entry(SgeOption.NAME, "job name"),
            Map.entry(SgeOption.CWD, "working directory"),
            Map.entry(SgeOption.DIR, "working directory"),
            Map.entry(SgeOption.OUTPUT, "stdout path list"),
            Map.entry(SgeOption.ERROR, "stderr path list"),
            Map.entry(SgeOption.JOIN, "output merge behaviour"),
            Map.entry(SgeOption.SLOTS, "parallel environment"),
            Map.entry(SgeOption.RESOURCES, "hard resource list"),
            Map.entry(SgeOption.QUEUE, "hard queue list"),
            Map.entry(SgeOption.THROTTLE, "task concurrency"),
            Map.entry(SgeOption.AFTER, "job id hold list"),
            Map.entry(SgeOption.AFTER_TASKS, "job id hold list"),
            Map.entry(SgeOption.BEGIN, "start time"),
            Map.entry(SgeOption.PROJECT, "project"),
            Map.entry(SgeOption.ACCOUNT, "account"),
            Map.entry(SgeOption.PRIORITY, "priority"),
            Map.entry(SgeOption.RESERVATION, "advance reservation"),
            Map.entry(SgeOption.RERUN, "restart behaviour"),
            Map.entry(SgeOption.MAIL, "mail options"),
            Map.entry(SgeOption.MAIL_TO, "mail list")));

    public Qalter() {
        super("qalter OPTION... [ID[.TASKS] | NAME | PATTERN]...", FlagParser.ofWords(table()));
    }

    private static List<Flag> table() {
        var flags = new ArrayList<>(List.of(HOLD, Chosen.USERS, Chosen.HELP));
        ALTERABLE.keySet().forEach(option -> flags.add(option.flag()));
        Set<String> taken = flags.stream().map(Flag::name).collect(Collectors.toSet());
        for (Flag flag : SgeOption.flags()) {
            if (!taken.contains(flag.name())) {
                flags.add(
                        flag.isRefused()
                                ? flag
                                : new Flag(
                                        flag.names(),
                                        flag.takes(),
                                        flag.valueName(),
                                        "it is fixed when a job is submitted; submit the job again",
                                        true));
            }
        }
        return flags;
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) {
        List<String> parts = ALTERABLE.entrySet().stream()
                .filter(entry -> line.has(entry.getKey().flag()))
                .map(Map.Entry::getValue)
                .distinct()
                .toList();
        Optional<JobChange> hold = line.last(HOLD, Qalter::hold);
        if (parts.isEmpty() && hold.isEmpty()) {
            throw new InvalidInputException("say what is to change, such as -l h_rt=2:00:00");
        }
        // This command's -h is not qsub's, though it has that name.
        CommandLine options = line.only(given -> !given.flag().equals(HOLD));
        CommandLine flags = Paths.settled(options, caller, gateway);
        Map<String, String> common = fields(flags, caller, gateway);
        Chosen chosen = Chosen.of(Chosen.words(line), line, caller, gateway);
        boolean done = chosen.reportMissing(caller);
        if (!parts.isEmpty()) {
            Function<Chosen.Job, String> report = job -> parts.stream()
                    .map(part -> "modified " + part + " of " + job)
                    .collect(Collectors.joining("\n"));
            for (boolean arrays : List.of(false, true)) {
                List<Chosen.Job> some = chosen.jobs().stream()
                        .filter(job ->
                                ArrayViews.indicesOf(job.views().getFirst()).isPresent() == arrays)
                        .toList();
                done &= new Chosen(some, List.of())
                        .change(JobChange.UPDATE, withFiles(common, flags, arrays), report, caller, gateway);
            }
        }
        // Last, so that a job that is released starts with its new values.
        if (hold.isPresent()) {
            done &= Qhold.apply(hold.get(), new Chosen(chosen.jobs(), List.of()), caller, gateway);
        }
        return done ? 0 : 1;
    }

    private static JobChange hold(String letters) {
        if (!letters.matches("[uos]++|[UOSn]++")) {
            throw new InvalidInputException("expected u to hold, or U to release");
        }
        return letters.matches("[uos]++") ? JobChange.HOLD : JobChange.RELEASE;
    }

    private Map<String, String> fields(CommandLine flags, Caller caller, Gateway gateway) {
        JobRequest request = SGE.request(flags).withTimesAsOf(ZonedDateTime.now(caller.zone()));
        var fields = new HashMap<>(request.toMap());
        fields.putAll(Predecessors.field(flags, caller, gateway, warnings(caller)));
        flags.last(SgeOption.THROTTLE.flag()).ifPresent(count -> fields.put(JobRequest.ARRAY_THROTTLE, count));
        if (flags.has(SgeOption.SLOTS.flag())) {
            Stream.of(Field.NODES, Field.TASKS_PER_NODE).forEach(field -> fields.putIfAbsent(field.name(), ""));
        }
        String here = Draft.submitDir(caller, gateway.isLocal());
        request.workingDir()
                .map(dir -> SgeTranslation.startFolder(dir, here))
                .ifPresent(dir -> fields.put(Field.WORKING_DIR.name(), Folders.under(here, dir)));
        return fields;
    }

    private static Map<String, String> withFiles(Map<String, String> common, CommandLine flags, boolean isArray) {
        var fields = new HashMap<>(common);
        if (flags.has(SgeOption.JOIN.flag())) {
            fields.putIfAbsent(Field.ERROR.name(), "");
        }
        fields.computeIfPresent(Field.OUTPUT.name(), (_, path) -> SgeTranslation.outputFile(path, 'o', isArray));
        fields.computeIfPresent(Field.ERROR.name(), (_, path) -> SgeTranslation.outputFile(path, 'e', isArray));
        return fields;
    }
}
