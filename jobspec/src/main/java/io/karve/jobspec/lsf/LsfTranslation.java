package io.karve.jobspec.lsf;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.flags.FlagParser;
import io.karve.jobspec.request.Export;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.request.Translation;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Signal;
import io.karve.jobspec.value.TimeLimit;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes a request of bsub's options. */
public record LsfTranslation(Surroundings around) implements Translation {
    private static final List<Flag> HELP_AND_VERSION =
            List.of(Flag.of("-h, --help", "Print this help"), Flag.of("-V, --version", "Print the version"));

    public static final FlagParser PARSER = FlagParser.ofWords(
            Stream.of(
                            Stream.of(BsubOption.values()).map(BsubOption::flag).toList(),
                            HELP_AND_VERSION,
                            BsubOption.REFUSED)
                    .flatMap(List::stream)
                    .toList(),
            "-q",
            "-P");

    private static final Pattern ARRAY = Pattern.compile("([^\\[]*+)(\\[[^\\]]*+](?:%\\d++)?)");

    @Override
    public Dialect dialect() {
        return Dialect.LSF;
    }

    @Override
    public FlagParser parser() {
        return PARSER;
    }

    @Override
    public JobRequest request(CommandLine line) {
        return request(line, false, _ -> {});
    }

    @Override
    public JobRequest requestOfSbatch(CommandLine directives) {
        if (directives.has(BsubOption.WAIT.flag())) {
            throw new InvalidInputException("-K is for bsub; use --wait");
        }
        return new LsfTranslation(new ScriptAlone(false)).request(directives);
    }

    /** {@code ofArray} says that the options change an array, although they do not make one. */
    public JobRequest request(CommandLine line, boolean ofArray, Consumer<String> warn) {
        var needs = new Needs();
        var requirement = new Requirement(needs, around);
        line.flags().stream()
                .filter(given -> given.flag().equals(BsubOption.REQUIREMENT.flag()))
                .forEach(given -> given.parse(text -> {
                    requirement.read(text);
                    return needs;
                }));
        for (BsubOption option : BsubOption.values()) {
            var _ = line.last(option.flag(), value -> take(option, value, needs));
        }
        LsfFiles.read(line, ofArray || needs.fields.containsKey(Field.ARRAY.name()), needs);
        notices(line, needs);
        line.lastOf(BsubOption.RERUN.flag(), BsubOption.NO_RERUN.flag())
                .ifPresent(given -> needs.set(Field.REQUEUE, given.flag().equals(BsubOption.RERUN.flag())));
        JobRequest request = needs.request(around);
        needs.warnings.forEach(warn);
        return request;
    }

    private Needs take(BsubOption option, String value, Needs needs) {
        switch (option) {
            case NAME -> name(value, needs);
            case QUEUE -> needs.set(Field.PARTITION, String.join(",", words(value)));
            case TASKS -> needs.tasks(value);
            case HOSTS_WHOLE -> {
                needs.hosts(value);
                needs.set(Field.EXCLUSIVE, true);
            }
            case MEMORY -> needs.limit(value);
            case GPU -> new GpuOption(needs).read(value);
            case HOSTS -> hosts(words(value), needs);
            case RUN_LIMIT -> needs.set(Field.TIME_LIMIT, LsfTimes.span(value));
            case BEGIN -> needs.set(Field.BEGIN, LsfTimes.moment(value));
            case TERMINATE -> needs.set(Field.DEADLINE, LsfTimes.moment(value));
            case WAIT_FOR -> needs.set(Field.DEPENDENCY, Condition.parse(value, around));
            default ->
                option.field()
                        .ifPresent(field ->
                                needs.set(field, option.flag().takes() == Flag.Takes.NOTHING ? "true" : value));
        }
        return needs;
    }

    private static List<String> words(String list) {
        return List.of(list.strip().split("[\\s,]+", -1));
    }

    private static void name(String text, Needs needs) {
        Matcher array = ARRAY.matcher(text);
        if (array.matches()) {
            needs.set(Field.ARRAY, array.group(2));
            if (!array.group(1).isEmpty()) {
                needs.set(Field.NAME, array.group(1));
            }
        } else if (text.contains("[")) {
            throw new InvalidInputException("expected an array such as \"name[1-10]\" or \"name[1-99:2]%4\"");
        } else {
            needs.set(Field.NAME, text);
        }
    }

    /** A request can only say which hosts must be used, and which must not. */
    private void hosts(List<String> hosts, Needs needs) {
        if (hosts.stream().anyMatch(host -> host.matches(".*[+!\\[].*|others"))) {
            throw new InvalidInputException("preferences, first hosts and ranges are not supported; list the hosts");
        }
        if (hosts.size() == 1) {
            needs.set(Field.NODE_LIST, hosts.getFirst());
            needs.hosts("1");
            return;
        }
        var others = new LinkedHashSet<>(around.hosts());
        for (String host : new LinkedHashSet<>(hosts)) {
            if (!others.remove(host)) {
                throw new InvalidInputException("there is no host " + host + "; bhosts lists them");
            }
        }
        needs.excluded.addAll(others);
    }

    private static void notices(CommandLine line, Needs needs) {
        String mail = (line.has(BsubOption.MAIL_BEGIN.flag()) ? "BEGIN," : "")
                + (line.has(BsubOption.MAIL_END.flag()) ? "END,FAIL," : "")
                + (line.has(BsubOption.MAIL_FAILURE.flag()) ? "FAIL" : "");
        if (!mail.isEmpty()) {
            needs.set(Field.MAIL_TYPE, mail);
        }
        Optional<Integer> signal = line.last(BsubOption.WARNING_SIGNAL.flag(), Signal::parse);
        Optional<TimeLimit> ahead = line.last(BsubOption.WARNING_TIME.flag(), LsfTimes::span);
        if (signal.isPresent() && ahead.isPresent()) {
            needs.set(Field.SIGNAL, "B:" + signal.get() + "@" + ahead.get().seconds());
        } else if (signal.isPresent() || ahead.isPresent()) {
            throw new InvalidInputException("-wa and -wt go together");
        }
    }

    /** Names that start with a tilde are left out of all. */
    @Override
    public Optional<Export> export(CommandLine line) {
        return line.last(BsubOption.ENVIRONMENT.flag(), Export::parse)
                .or(() -> line.last(BsubOption.LOGIN.flag(), _ -> Export.NONE));
    }

    /** LSF mails the output of a job without -o, and mail can be lost. */
    @Override
    public JobRequest withDefaults(JobRequest request, String submitDir) {
        return request.over(JobRequest.EMPTY
                .with(Field.OUTPUT, "lsf-" + LsfFiles.number(request.array().isPresent()) + ".out")
                .with(Field.OPEN_MODE, "append"));
    }

    @Override
    public List<Flag> onlyForCommandLine() {
        return List.of(BsubOption.INTERACTIVE.flag(), BsubOption.TERMINAL.flag());
    }

    @Override
    public List<Flag> notForAppliedJobs() {
        return List.of(BsubOption.WAIT.flag());
    }

    @Override
    public boolean readsIndented() {
        return true;
    }
}
