package io.karve.jobspec.pbs;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.FileNames;
import io.karve.jobspec.value.Forms;
import io.karve.jobspec.value.InvalidInputException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The patterns of a job's two files. Those that are relative are under the submit folder. */
final class OutputNames {
    /** What -o, -e and -d may have in them. */
    static final Set<String> VARIABLES = Set.of(
            "PBS_JOBID",
            "PBS_JOBNAME",
            "PBS_ARRAYID",
            "PBS_ARRAY_INDEX",
            "PBS_O_WORKDIR",
            "PBS_O_HOME",
            "HOME",
            "USER");

    private static final Pattern VARIABLE = Pattern.compile("\\$(\\w++)|\\$\\{(\\w++)}|\\^array_index\\^");
    private static final Pattern HOME = Pattern.compile("^\\$(?:(?:PBS_O_)?HOME|\\{(?:PBS_O_)?HOME})(?=/|$)");
    private static final Pattern SUBMIT_DIR = Pattern.compile("^\\$(?:PBS_O_WORKDIR|\\{PBS_O_WORKDIR})(?=/|$)");

    private final CommandLine line;
    private final boolean isArray;
    private final boolean isTorques;

    OutputNames(CommandLine line, boolean isArray) {
        this.line = line;
        this.isArray = isArray;
        isTorques = line.has(PbsFlags.TORQUE_ARRAY);
    }

    /** The stream is o or e. */
    static String usual(String stream, boolean isArray) {
        return "%x." + stream + (isArray ? "%A.%a" : "%j");
    }

    /** Sets the files that differ from the usual ones. Without {@code naming}, only those that a path is given for. */
    JobRequest applyTo(JobRequest request, boolean naming) {
        String join = line.last(PbsFlags.JOIN, text -> Forms.require(text, "oe|eo|n", "expected oe, eo or n"))
                .orElse("n");
        Optional<String> output = file("o", PbsFlags.OUTPUT, naming, !join.equals("n"));
        Optional<String> error = file("e", PbsFlags.ERROR, naming, !join.equals("n"));
        JobRequest withOutput = (join.equals("eo") ? error : output)
                .map(path -> request.with(Field.OUTPUT, path))
                .orElse(request);
        return (join.equals("oe") ? output : error)
                .map(path -> withOutput.with(Field.ERROR, path))
                .orElse(withOutput);
    }

    private Optional<String> file(String stream, Flag flag, boolean naming, boolean joined) {
        String keep = line.last(
                        PbsFlags.KEEP, text -> Forms.require(text, "n|[doe]{1,3}", "expected n, or some of o, e and d"))
                .orElse("n");
        String usual = isTorques ? "%x." + stream + "%A-%a" : usual(stream, isArray);
        if (naming && keep.contains(stream) && !keep.contains("d")) {
            return Optional.of("~/" + usual);
        }
        return line.last(flag, text -> pattern(text, stream, usual))
                .or(() -> Optional.of(usual).filter(_ -> naming && (joined || isTorques)));
    }

    private String pattern(String text, String stream, String usual) {
        String path = expanded(FileNames.literal(path(text)));
        if (path.endsWith("/") || path.equals("~") || path.equals(".")) {
            String name = isTorques ? usual : id() + (stream.equals("o") ? ".OU" : ".ER");
            return path + (path.endsWith("/") ? "" : "/") + name;
        }
        return isTorques && !path.equals("/dev/null") ? path + "-%a" : path;
    }

    /** Every node sees the same files, so a host's name says only that a relative path is under the home folder. */
    static String path(String text) {
        if (text.isEmpty() || text.contains("\\")) {
            throw new InvalidInputException("expected a path, with no backslash in it");
        }
        String local = text.replaceFirst("^[\\w.-]++:", "");
        String path = SUBMIT_DIR.matcher(HOME.matcher(local).replaceFirst("~")).replaceFirst(".");
        return local.equals(text) || path.startsWith("/") || path.startsWith("~") || !path.equals(local)
                ? path
                : "~/" + path;
    }

    private String expanded(String path) {
        return VARIABLE.matcher(path).replaceAll(found -> {
            String name = found.group(1) != null
                    ? found.group(1)
                    : Objects.requireNonNullElse(found.group(2), "PBS_ARRAY_INDEX");
            return switch (name) {
                case "PBS_JOBID" -> id();
                case "PBS_JOBNAME" -> "%x";
                case "PBS_ARRAYID", "PBS_ARRAY_INDEX" -> "%a";
                case "USER" -> "%u";
                default ->
                    throw new InvalidInputException(found.group() + " is not filled in at this place of a file's name");
            };
        });
    }

    private String id() {
        return (isArray ? "%A[%a]." : "%j.") + PbsId.SERVER;
    }
}
