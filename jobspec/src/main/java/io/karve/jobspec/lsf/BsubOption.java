package io.karve.jobspec.lsf;

import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.request.Field;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The table of what bsub, bmod and #BSUB lines take. A row with a field sets it to the value as it stands. */
public enum BsubOption {
    NAME("-J=NAME", "Name of the job; \"name[1-10:2]%3\" makes an array"),
    DESCRIPTION("-Jd=TEXT", "Comment to record with the job", Field.COMMENT),
    QUEUE("-q=QUEUES", "Partition to run in, or a list to start in whichever is first"),
    PROJECT("-P=NAME", "Account to charge", Field.ACCOUNT),
    RESERVATION("-U=NAME", "Run in this reservation", Field.RESERVATION),
    TASKS("-n=MIN[,MAX]", "Number of tasks"),
    HOSTS_WHOLE("-nnodes=N", "Number of whole hosts"),
    REQUIREMENT("-R=REQUIREMENT", "select[], rusage[], span[] and affinity[]; may be repeated"),
    MEMORY("-M=SIZE", "Memory limit on each host"),
    GPU("-gpu=REQUIREMENT", "GPUs, as in num=2:gmodel=v100; - is one"),
    HOSTS("-m=HOSTS", "Hosts to choose from"),
    EXCLUSIVE("-x", "Take whole hosts", Field.EXCLUSIVE),
    RUN_LIMIT("-W=[HOURS:]MINUTES", "Time limit"),
    WARNING_SIGNAL("-wa=SIGNAL", "Signal the script before its time limit"),
    WARNING_TIME("-wt=[HOURS:]MINUTES", "How long before"),
    BEGIN("-b=TIME", "Start no sooner than [[[year:]month:]day:]hour:minute"),
    TERMINATE("-t=TIME", "Give up once the job could not end by then"),
    WAIT_FOR("-w=CONDITION", "Wait for other jobs: done, ended, exit, started"),
    ORPHAN("-ti", "Cancel the job once its condition can never be met", Field.KILL_ON_INVALID_DEP),
    HOLD("-H", "Wait for bresume", Field.HOLD),
    RERUN("-r", "Run again if a host fails"),
    NO_RERUN("-rn", "Do not run again if a host fails"),
    FOLDER("-cwd=DIR", "Working folder"),
    INPUT("-i=FILE", "Where standard input comes from"),
    OUTPUT("-o=FILE", "Append output to this file; %J is the job and %I the index"),
    OUTPUT_ANEW("-oo=FILE", "The same, overwriting it"),
    ERROR("-e=FILE", "Append errors to this file, and not to the output"),
    ERROR_ANEW("-eo=FILE", "The same, overwriting it"),
    MAIL_USER("-u=ADDRESS", "Where mail goes, if not to the job's user", Field.MAIL_USER),
    MAIL_BEGIN("-B", "Send mail when the job starts"),
    MAIL_END("-N", "Send mail when the job ends, and leave the report out of its output"),
    MAIL_FAILURE("-Ne", "Send mail if the job fails"),
    ENVIRONMENT("-env=VARIABLES", "none, all, or a list of NAME, NAME=value and, after all, ~NAME"),
    LOGIN("-L=SHELL", "Start from the login environment; the shell runs a script without #!", Field.SHELL),
    WAIT("-K", "Wait for the job, and exit as it did"),
    INTERACTIVE("-I", "Run the command with your input and output"),
    TERMINAL("-Is, -Ip", "The same, on a terminal");

    private static final String ULIMIT = "use ulimit in the script";
    private static final String SHARED = "jobs use shared folders; sbcast copies a file to each host";

    public static final List<Flag> REFUSED = List.of(
            Flag.refused("-a=ESUB", "there are no esub scripts; mpirun works without one"),
            Flag.refused("-app=PROFILE", "there are no application profiles; use a queue"),
            Flag.refused("-c=MINUTES", "only the run time is limited; use -W"),
            Flag.refused("-We=MINUTES", "the scheduler predicts run times itself; -W sets a limit"),
            Flag.refused("-C, -D, -F, -S, -p, -T=LIMIT", ULIMIT),
            Flag.refused("-ul", ULIMIT),
            Flag.refused("-v=LIMIT", "a job gets no swap; use -M"),
            Flag.refused("-hl", "-M always limits a job on each host"),
            Flag.refused("-E, -Ep=COMMAND", "put the command in the script; admins can set prologs and epilogs"),
            Flag.refused("-f, -data, -stage=FILES", SHARED),
            Flag.refused("-is=FILE", "files are not spooled; use -i"),
            Flag.refused("-Zs", "give the script on standard input, which stores it with the job"),
            Flag.refused("-outdir=DIR", "put the folder in -o and -e; it is made if it is missing"),
            Flag.refused("-g=GROUP", "there are no job groups; give the jobs one name, for -w, bjobs -J and bkill -J"),
            Flag.refused("-G=GROUP", "fair share goes by account; use -P"),
            Flag.refused("-Lp=PROJECT", "licences are counted for the whole cluster; use rusage[NAME=N]"),
            Flag.refused("-sla=CLASS", "there are no service classes; use a queue"),
            Flag.refused("-sp=PRIORITY", "lower a job's priority with scontrol update Nice="),
            Flag.refused(
                    "-k=FOLDER",
                    "checkpoints are asked for with sbatch --checkpoint-signal; -wa signals the script in time"),
            Flag.refused("-mig=MINUTES", "jobs do not migrate"),
            Flag.refused("-Q=CODES", "let the script call scontrol requeue $SLURM_JOB_ID"),
            Flag.refused("-s=SIGNAL", "queues have no run windows"),
            Flag.refused("-ar", "a running job keeps its size"),
            Flag.refused("-rnc=COMMAND", "a running job keeps its size"),
            Flag.refused("-XF, -IX", "X11 is not forwarded; karve port-forward reaches a job's port"),
            Flag.refused("-IS, -ISp, -ISs, -tty", "use -I or -Is, whose streams are encrypted already"),
            Flag.refused("-clusters=NAMES", "a kubeconfig context picks the cluster"),
            Flag.refused("-hostfile=FILE", "use -m with -n and span[ptile=N]"),
            Flag.refused("-pack, -jsdl, -json, -yaml=FILE", "make an array, or apply Job resources"),
            Flag.refused("-alloc_flags, -csm, -step_cgroup, -cn_cu=VALUE", "it is for IBM's Cluster System Management"),
            Flag.refused("-ext, -freq, -network=VALUE", "there is no such setting"));

    @SuppressWarnings("ImmutableEnumChecker") // A flag's list of names cannot be changed.
    private final Flag flag;

    @SuppressWarnings("ImmutableEnumChecker") // Nor can a field.
    private final @Nullable Field<?> field;

    BsubOption(String usage, String help) {
        this(usage, help, null);
    }

    BsubOption(String usage, String help, @Nullable Field<?> field) {
        flag = Flag.of(usage, help);
        this.field = field;
    }

    public Flag flag() {
        return flag;
    }

    Optional<Field<?>> field() {
        return Optional.ofNullable(field);
    }
}
