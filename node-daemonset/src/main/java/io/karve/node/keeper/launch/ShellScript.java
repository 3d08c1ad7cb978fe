package io.karve.node.keeper.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.core.job.Owner;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.node.keeper.linux.Descriptor;
import io.karve.node.keeper.linux.Shell;
import io.karve.node.keeper.linux.ThisProcess;
import io.karve.protocol.launch.ProcessLimits;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The last stage of a launch: a shell script that runs as its user, and that reaches its shell through a file in
 * memory, so nothing in it is on a command line. Words are quoted as they are added.
 */
public final class ShellScript {
    /** The number of a descriptor that is passed on to the command. Scripts use those up to 9 as they please. */
    public static final int INHERITED = 10;

    private static final String FUNCTIONS = """
            fail() { printf '%s%s\\n' "$prefix" "$1" >&2; exit 1; }
            enter() {
              cd -- "$1" 2>/dev/null && return
              [ -d "$1" ] && fail "$user may not enter the working folder $1"
              fail "the working folder $1 does not exist, or $user may not reach it"
            }
            check_input() {
              [ -e "$1" ] || fail "the input file $1 does not exist, or $user may not reach it"
              [ ! -d "$1" ] || fail "the input file $1 is a folder"
              [ -r "$1" ] || fail "cannot read the input file $1 as $user: Permission denied"
            }
            check_output() {
              [ -n "${1##*/}" ] && [ ! -d "$1" ] || fail "the output file $1 is a folder; name a file in it"
              place=$1
              while [ -n "$place" ] && [ ! -e "$place" ]; do place=${place%/*}; done
              if [ "$place" != "$1" ]; then
                [ -d "$place/" ] || fail "cannot write the output file $1: $place is not a folder"
                place=$place/.
              fi
              [ -w "$place" ] || fail "cannot write the output file $1 as $user: Permission denied"
            }
            make_folder() { [ -d "${1%/*}/" ] || mkdir -p -- "${1%/*}" || exit 1; }
            empty() { [ ! -f "$1" ] || true >"$1" || exit 1; }
            """;

    private final @Nullable Owner user;
    // One char per byte, so that an environment that is not UTF-8 survives.
    private final StringBuilder raw = new StringBuilder();

    private String ownPid = "";
    private final SortedMap<Integer, Descriptor> inherited = new TreeMap<>();
    private int afterFunctions;
    private boolean contained;

    private ShellScript(@Nullable Owner user) {
        this.user = user;
    }

    public static ShellScript as(Owner user) {
        var script = new ShellScript(user).line("user=%s", user.name()).verbatim(FUNCTIONS);
        script.afterFunctions = script.raw.length();
        return script;
    }

    /** For what needs no user's rights and touches no user's path. */
    public static ShellScript asKeeper() {
        return new ShellScript(null);
    }

    Optional<Owner> user() {
        return Optional.ofNullable(user);
    }

    /** It stays the caller's to close. */
    public ShellScript inheriting(@Nullable Descriptor descriptor) {
        return descriptor == null ? this : holding(INHERITED, descriptor);
    }

    /** The same under a number from 4 to 9, for the script's own use. */
    public ShellScript holding(int number, Descriptor descriptor) {
        inherited.put(number, descriptor);
        return this;
    }

    /**
     * The lines so far run on the host, and the rest in the container, from this folder: the host's shell reads the script
     * again there, in the same process.
     */
    public ShellScript entering(Container container, String folder) {
        contained = true;
        raw.insert(afterFunctions, "if [ $# = 0 ]; then\n");
        return holding(7, container.users())
                .holding(8, container.mounts())
                .line("exec setpriv --no-new-privs nsenter --preserve-credentials --user=/dev/fd/7 --mount=/dev/fd/8 "
                        + HostTools.command("sh") + " /dev/fd/3 \"$prefix\"")
                .line("fi; prefix=$1; exec 7<&- 8<&-")
                .line(
                        "cd -- %s 2>/dev/null || fail %s",
                        folder,
                        "the container has no working folder " + folder
                                + " that its user may enter; mount it, or give --container-workdir");
    }

    SortedMap<Integer, Descriptor> inherited() {
        return inherited;
    }

    public long uid() {
        return user == null ? ThisProcess.UID : user.uid();
    }

    /** Adds a line, with the next word in place of each %s. */
    public ShellScript line(String template, String... words) {
        String[] pieces = template.split("%s", words.length + 1);
        for (int i = 0; i < words.length; i++) {
            raw.append(pieces[i]).append(quoted(words[i]));
        }
        return verbatim(pieces[words.length] + "\n");
    }

    private ShellScript verbatim(String ascii) {
        raw.append(ascii);
        return this;
    }

    /** A limit above the host's hard one becomes that one. */
    public ShellScript limits(ProcessLimits limits) {
        String stack = limits.stackBytes() < 0 ? "unlimited" : Long.toString(limits.stackBytes() >> 10);
        limits.others()
                .forEach((name, value) -> line(
                        "limit=%s; prlimit --pid $$ \"$limit\"=%s: 2>/dev/null || prlimit --pid $$ \"$limit=$(prlimit \"$limit\" --raw --noheadings -o HARD):\"",
                        "--" + name, value < 0 ? "unlimited" : value.toString()));
        return line("umask %s", Integer.toOctalString(limits.umask() & 0777))
                .line("ulimit -S -s %s 2>/dev/null || ulimit -S -s \"$(ulimit -H -s)\"", stack);
    }

    /** Makes the files' folders and, unless they are appended to, empties them; but nothing if one may not be written. */
    public ShellScript prepareOutputs(Collection<String> files, boolean append) {
        files.forEach(file -> line("check_output %s", file));
        files.forEach(file -> line("make_folder %s", file));
        if (!append) {
            files.forEach(file -> line("empty %s", file));
        }
        return this;
    }

    /** For a process that serves a step's tasks, since a signal to the step is meant for them. */
    public ShellScript ignoringSignals() {
        return line("trap '' HUP INT QUIT TERM USR1 USR2 ALRM");
    }

    /** Tells the command its process id, which every stage of the launch has had. */
    public ShellScript asTask() {
        ownPid = "SLURM_TASK_PID=$$ ";
        return this;
    }

    /** Ends the script by running the command with exactly this environment. */
    public ShellScript exec(Environment environment, List<String> command) {
        // A shell would drop or change variables, so they pass it under plain names, and env gives them their own.
        var names = new StringBuilder("-i --");
        int count = 0;
        for (String entry : new String(environment.toBytes(), ISO_8859_1).split("\0", -1)) {
            if (!entry.isEmpty()) {
                raw.append("export K")
                        .append(count)
                        .append('=')
                        .append(Shell.quoted(entry))
                        .append('\n');
                names.append(" ${K").append(count++).append('}');
            }
        }
        String program = command.getFirst();
        line("program=%s", program);
        if (!program.contains("/")) {
            // As under Slurm, a program that is not on PATH may be in the working folder.
            line(
                    "[ -f \"./$program\" ] && ! (PATH=%s; command -v -- \"$program\" >/dev/null) && program=./$program",
                    environment.get("PATH").orElse(""));
        }
        raw.append("exec ")
                .append(tool("env"))
                .append(" -S '")
                .append(names)
                .append("' ")
                .append(ownPid);
        // env would take a program with = in its name for one more variable.
        raw.append(program.contains("=") ? tool("nice") + " -n 0 -- \"$program\"" : "\"$program\"");
        command.subList(1, command.size()).forEach(word -> raw.append(' ').append(quoted(word)));
        return verbatim(" 3<&-\n");
    }

    private String tool(String name) {
        return contained ? HostTools.command(name) : "/usr/bin/" + name;
    }

    byte[] toBytes() {
        return raw.toString().getBytes(ISO_8859_1);
    }

    private static String quoted(String word) {
        if (word.indexOf('\0') >= 0) {
            throw new InvalidInputException("a path, name or argument cannot hold a NUL character");
        }
        return Shell.quoted(new String(word.getBytes(UTF_8), ISO_8859_1));
    }
}
