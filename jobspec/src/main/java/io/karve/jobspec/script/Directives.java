package io.karve.jobspec.script;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.CommandLine.Given;
import io.karve.jobspec.request.Export;
import io.karve.jobspec.request.JobCommand;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Spelling;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Goes through a script's lines, gathering its directives, and warnings about lines that only look like one. */
final class Directives {
    private static final String MARK = "SBATCH";
    private static final Set<String> OTHER_SCHEDULERS = Set.of("PBS", "BSUB", "$");
    private static final int MAX_WARNINGS = 10;
    private static final Pattern MARKED = Pattern.compile("(\\h*+)#([A-Za-z]++|\\$)(:?)(.*)", Pattern.DOTALL);
    private static final Pattern OPTION = Pattern.compile("\\h*+" + DirectiveWords.DASH);
    private static final Pattern HERE_DOCUMENT =
            Pattern.compile("(?<!<)<<-?\\h*+(?:'([^']++)'|\"([^\"]++)\"|\\\\?([A-Za-z_!][\\w.-]*+))");

    private final String name;
    private final List<Given> flags = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final Deque<String> openHereDocuments = new ArrayDeque<>();
    private JobRequest request = JobRequest.EMPTY;
    private int firstCommand;

    Directives(String name) {
        this.name = name;
    }

    void read(String script) {
        int number = 0;
        for (String line : script.split("\n", -1)) {
            number++;
            String text = line.strip();
            if (!openHereDocuments.isEmpty()) {
                if (text.equals(openHereDocuments.getFirst())) {
                    openHereDocuments.removeFirst();
                }
            } else if (text.startsWith("#")) {
                readComment(line.stripTrailing(), number);
            } else if (!text.isEmpty()) {
                readCommand(text, number);
            }
        }
    }

    private void readCommand(String command, int number) {
        if (firstCommand == 0) {
            firstCommand = number;
        }
        if (command.contains("<<")) {
            Matcher start = HERE_DOCUMENT.matcher(command);
            while (start.find()) {
                Stream.of(start.group(1), start.group(2), start.group(3))
                        .filter(Objects::nonNull)
                        .forEach(openHereDocuments::add);
            }
        }
    }

    private void readComment(String comment, int number) {
        Matcher marked = MARKED.matcher(comment);
        if (!marked.matches()) {
            return;
        }
        String place = name + " line " + number;
        String mark = marked.group(2) + marked.group(3);
        String rest = marked.group(4);
        boolean hasOption = OPTION.matcher(rest).lookingAt();
        if (!mark.equals(MARK)) {
            if (hasOption && OTHER_SCHEDULERS.contains(mark)) {
                warn(place, "only #SBATCH lines are read, not #" + mark);
            } else if (hasOption
                    && Spelling.nearest(mark.toUpperCase(Locale.ROOT), List.of(MARK))
                            .isPresent()) {
                warn(place, "#" + mark + " is not #SBATCH");
            }
        } else if (firstCommand > 0) {
            warn(place, "it comes after the first command, on line " + firstCommand);
        } else if (!marked.group(1).isEmpty()) {
            warn(place, "#SBATCH is indented");
        } else {
            request = InvalidInputException.at(place, () -> withDirective(rest));
        }
    }

    private JobRequest withDirective(String directive) {
        JobCommand sbatch = JobCommand.sbatch();
        CommandLine line = sbatch.parser().parse(DirectiveWords.split(directive));
        if (!line.operands().isEmpty()) {
            throw new InvalidInputException("\"" + line.operands().getFirst()
                    + "\" is not an option; put quotes around a value with spaces, and # before a comment");
        }
        for (JobOption option : List.of(JobOption.WRAP, JobOption.HELP, JobOption.VERSION)) {
            if (line.has(option.flag())) {
                throw new InvalidInputException(option.flag().name() + " is only for the command line");
            }
        }
        JobRequest changed = request;
        for (Given given : line.flags()) {
            if (given.flag().equals(JobOption.EXPORT.flag())) {
                given.parse(Export::parse);
            }
            changed = sbatch.apply(changed, given);
        }
        flags.addAll(line.flags());
        return changed;
    }

    private void warn(String place, String reason) {
        if (warnings.size() < MAX_WARNINGS) {
            warnings.add(place + " is taken as a comment: " + reason);
        } else if (warnings.size() == MAX_WARNINGS) {
            warnings.add(name + " has more such lines");
        }
    }

    JobRequest request() {
        return request;
    }

    CommandLine flags() {
        return new CommandLine(List.copyOf(flags), List.of());
    }

    List<String> warnings() {
        return List.copyOf(warnings);
    }
}
