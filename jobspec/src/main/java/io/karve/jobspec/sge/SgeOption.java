package io.karve.jobspec.sge;

import io.karve.jobspec.flags.Flag;
import java.util.ArrayList;
import java.util.List;

/** The table of what Grid Engine's qsub and #$ lines take. */
public enum SgeOption {
    NAME("-N=NAME", "Name of the job"),
    CWD("-cwd", "Start in the current folder, not at home"),
    DIR("-wd=DIR", "Start in this folder"),
    OUTPUT(
            "-o=PATH",
            "File or folder for standard output; takes $JOB_ID, $TASK_ID, $JOB_NAME, $HOSTNAME, $USER, $HOME"),
    ERROR("-e=PATH", "The same for standard error"),
    INPUT("-i=PATH", "File for standard input"),
    JOIN("-j=y|n", "Send standard error to standard output"),
    SLOTS("-pe=NAME N[-M]", "N slots, on one node unless the name is one for MPI"),
    RESOURCES(
            "-l=NAME=VALUE,...",
            "h_rt, s_rt, memory per slot such as h_vmem, gpu, hostname, exclusive, or the site's own"),
    HARD("-hard", "Requests must be met, as they always must"),
    QUEUE("-q=QUEUE[@HOST],...", "Partition to run in"),
    TASKS("-t=FIRST[-LAST[:STEP]]", "Run once for each of these task ids"),
    THROTTLE("-tc=N", "Run at most so many tasks at once"),
    AFTER("-hold_jid=JOBS", "Wait for the end of these ids, names or patterns"),
    AFTER_TASKS("-hold_jid_ad=JOBS", "Have each task wait for the success of the same task of these arrays"),
    HOLD("-h", "Wait for qrls"),
    BEGIN("-a=[[CC]YY]MMDDhhmm[.SS]", "Start no sooner than this"),
    EXPORT_ALL("-V", "Export all of your variables"),
    EXPORT("-v=NAME[=VALUE],...", "Export these variables"),
    PROJECT("-P=NAME", "Account to charge"),
    ACCOUNT("-A=NAME", "The same; beside -P it is the job's comment"),
    PRIORITY("-p=N", "Priority from -1023 to 1024, as a nice value of the other sign"),
    RESERVATION("-ar=NAME", "Run in this reservation"),
    RERUN("-r=y|n", "Run again if a node fails"),
    MAIL("-m=EVENTS", "Send mail at b(egin), e(nd) and a(bort), or n(ever)"),
    MAIL_TO("-M=ADDRESS,...", "Where mail goes"),
    NOTIFY("-notify", "Send the script USR2 ten seconds before its time limit"),
    SHELL("-S=PATH", "Run the script with this, whatever its #! line says"),
    BINARY("-b=y|n", "The operands are a command, not a script's file"),
    THROUGH_SHELL("-shell=y|n", "With -b y: n keeps a shell from reading the command"),
    TERSE("-terse", "Print only the job's id"),
    SYNC("-sync=y|n", "Wait for the job, and exit as it did"),
    RESERVE("-R=y|n", "Either way the job gets a reservation when its turn comes"),
    VALIDATE("-w=e|w|n", "Either way a job that could never run is refused"),
    NOW("-now=n", "Only n: the job waits for its turn"),
    BINDING("-binding=linear[:N]", "Only linear: a job is always bound to cores of its own, one for each slot"),
    HELP("-help, --help", "Print this help"),
    VERSION("--version", "Print the version");

    private static final String NO_CONTEXT = "jobs have no context; pass values with -v";
    private static final String NO_CHECKPOINTS =
            "checkpoints are asked for with sbatch --checkpoint-signal; or catch the signal of -l s_rt";
    private static final String BY_SHARES = "priority comes from accounts and their shares; -p lowers a job's";

    @SuppressWarnings("ImmutableEnumChecker") // A flag's list of names cannot be changed.
    private final Flag flag;

    SgeOption(String usage, String help) {
        flag = Flag.of(usage, help);
    }

    public Flag flag() {
        return flag;
    }

    /** With those that are refused. */
    public static List<Flag> flags() {
        var flags = new ArrayList<Flag>();
        for (SgeOption option : values()) {
            flags.add(option.flag);
        }
        flags.addAll(List.of(
                Flag.refused("-@=FILE", "put the options in the script, or in .sge_request"),
                Flag.refused("-ac=LIST", NO_CONTEXT),
                Flag.refused("-dc=LIST", NO_CONTEXT),
                Flag.refused("-sc=LIST", NO_CONTEXT),
                Flag.refused("-c=WHEN", NO_CHECKPOINTS),
                Flag.refused("-ckpt=NAME", NO_CHECKPOINTS),
                Flag.refused("-C=PREFIX", "directives always start with #$"),
                Flag.refused("-clear", "a later option replaces an earlier one; remove those that you do not want"),
                Flag.refused("-dl=TIME", BY_SHARES),
                Flag.refused("-js=N", BY_SHARES),
                Flag.refused("-jsv=URL", "the site's submit rules check every job"),
                Flag.refused("-masterq=QUEUES", "all of a job's nodes are in one partition; name it with -q"),
                Flag.refused("-pty=y|n", "a batch job has no terminal; use srun --pty"),
                Flag.refused("-soft", "a request is met or the job waits; make it hard, or leave it out"),
                Flag.refused("-verify", "submit with -h, and look at qstat -j")));
        return flags;
    }
}
