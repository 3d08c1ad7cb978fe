package io.karve.jobspec.pbs;

import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.flags.FlagParser;
import java.util.List;

/** The options of qsub and of #PBS lines. */
public final class PbsFlags {
    public static final Flag BEGIN = Flag.of("-a=[[[[CC]YY]MM]DD]hhmm[.SS]", "Start no sooner than this");
    public static final Flag ACCOUNT = Flag.of("-A=NAME", "Account to charge");
    public static final Flag PROJECT = Flag.of("-P=NAME", "The same; beside -A it is the job's comment");
    public static final Flag CHECKPOINT =
            Flag.of("-c=n", "Only n, u or none; for checkpoints use sbatch --checkpoint-signal");
    public static final Flag DIR = Flag.of("-d=DIR", "Start in this folder, and not in the home folder");
    public static final Flag ERROR = Flag.of("-e=PATH", "File or folder for standard error; NAME.eID by default");
    public static final Flag OUTPUT = Flag.of("-o=PATH", "File or folder for standard output; NAME.oID by default");
    public static final Flag JOIN = Flag.of("-j=oe|eo|n", "Put both streams in the output file, or in the error file");
    public static final Flag KEEP =
            Flag.of("-k=o|e|oe|d|n", "Put those streams in the home folder; with d, where -o and -e say");
    public static final Flag FOREGROUND = Flag.of("-f", "Leave no process in the background, as always");
    public static final Flag ARGUMENTS = Flag.of("-F=WORDS", "Arguments for the script");
    public static final Flag HOLD = Flag.of("-h", "Wait for qrls");
    public static final Flag INTERACTIVE = Flag.of("-I", "Start a shell on the job's first node");
    public static final Flag ARRAY = Flag.of("-J=FIRST-LAST[:STEP][%N]", "Run once for each index, N at a time");
    public static final Flag TORQUE_ARRAY = Flag.of("-t=INDICES[%N]", "The same, with Torque's file names");
    public static final Flag RESOURCES =
            Flag.of("-l=NAME=VALUE,...", "Resources: " + String.join(", ", ResourceList.KNOWN));
    public static final Flag MAIL =
            Flag.of("-m=abej|n", "Send mail at an abort, the begin, the end, for each subjob, or never");
    public static final Flag MAIL_USER = Flag.of("-M=ADDRESS,...", "Where mail goes, if not to the job's user");
    public static final Flag EXCLUSIVE = Flag.of("-n", "Take whole nodes");
    public static final Flag NAME = Flag.of("-N=NAME", "Name of the job");
    public static final Flag PRIORITY = Flag.of("-p=N", "Change the priority; only an admin can raise it");
    public static final Flag QUEUE = Flag.of("-q=QUEUE", "Partition to run in");
    public static final Flag RERUN = Flag.of("-r=y|n", "Whether to run again if a node fails");
    public static final Flag SHELL = Flag.of("-S=PATH", "Shell for a script that has no #! line");
    public static final Flag VARIABLES = Flag.of("-v=NAME[=VALUE],...", "Pass these variables on");
    public static final Flag ALL_VARIABLES = Flag.of("-V", "Pass all variables on");
    public static final Flag ATTRIBUTES =
            Flag.of("-W=NAME=VALUE,...", "Attributes: " + String.join(", ", Attributes.KNOWN));
    public static final Flag SILENT = Flag.of("-z", "Do not print the job's id");
    public static final Flag HELP = Flag.of("--help", "Print this help");
    public static final Flag VERSION = Flag.of("--version", "Print the version");

    static final FlagParser PARSER = new FlagParser(List.of(
            BEGIN,
            ACCOUNT,
            CHECKPOINT,
            DIR,
            ERROR,
            FOREGROUND,
            ARGUMENTS,
            HOLD,
            INTERACTIVE,
            JOIN,
            ARRAY,
            KEEP,
            RESOURCES,
            MAIL,
            MAIL_USER,
            EXCLUSIVE,
            NAME,
            OUTPUT,
            PRIORITY,
            PROJECT,
            QUEUE,
            RERUN,
            SHELL,
            TORQUE_ARRAY,
            VARIABLES,
            ALL_VARIABLES,
            ATTRIBUTES,
            SILENT,
            HELP,
            VERSION,
            Flag.refused("-b=SECONDS", "every command tries for a while to reach the cluster; leave it out"),
            Flag.refused("-C=PREFIX", "directives start with #PBS"),
            Flag.refused("-D=DIR", "a job has the node's root folder; for an image, use sbatch --container-image"),
            Flag.refused("-G", "it is for Windows"),
            Flag.refused("-K=SECONDS", "the Cluster sets the time from SIGTERM to SIGKILL"),
            Flag.refused("-L=TASKS", "ask for CPUs with -l nodes=N:ppn=M or -l select"),
            Flag.refused("-R=STREAMS", "output files are kept; write to /dev/null, or remove them in the script"),
            Flag.refused("-T=NAME", "only an admin can set a prolog"),
            Flag.refused("-u=USER", "a job always runs as the user who submits it"),
            Flag.refused("-w=DIR", "PBS_O_WORKDIR is where qsub ran; name the start folder with -d"),
            Flag.refused("-x", "run a program interactively with -I -- PROGRAM"),
            Flag.refused("-X", "X11 is not forwarded; reach a job's port with karve port-forward")));

    private PbsFlags() {}
}
