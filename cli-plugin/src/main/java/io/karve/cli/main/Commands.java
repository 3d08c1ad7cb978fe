package io.karve.cli.main;

import io.karve.cli.accounting.Backup;
import io.karve.cli.accounting.Jobinfo;
import io.karve.cli.accounting.Sacct;
import io.karve.cli.accounting.Seff;
import io.karve.cli.accounting.Sstat;
import io.karve.cli.accounts.Sacctmgr;
import io.karve.cli.allocation.Salloc;
import io.karve.cli.cluster.Doctor;
import io.karve.cli.cluster.Sinfo;
import io.karve.cli.command.Command;
import io.karve.cli.control.Migrate;
import io.karve.cli.control.Scancel;
import io.karve.cli.control.Scontrol;
import io.karve.cli.dashboard.Dashboard;
import io.karve.cli.forward.PortForward;
import io.karve.cli.importing.Import;
import io.karve.cli.install.InstallCommands;
import io.karve.cli.install.Lacking;
import io.karve.cli.install.Offer;
import io.karve.cli.lsf.Bacct;
import io.karve.cli.lsf.Bhist;
import io.karve.cli.lsf.Bhosts;
import io.karve.cli.lsf.Bjobs;
import io.karve.cli.lsf.Bkill;
import io.karve.cli.lsf.Blaunch;
import io.karve.cli.lsf.Bmod;
import io.karve.cli.lsf.Bpeek;
import io.karve.cli.lsf.Bqueues;
import io.karve.cli.lsf.Bresume;
import io.karve.cli.lsf.Bstop;
import io.karve.cli.lsf.Bsub;
import io.karve.cli.lsf.Lsid;
import io.karve.cli.lsf.Lsload;
import io.karve.cli.pbs.Pbsnodes;
import io.karve.cli.priority.Sprio;
import io.karve.cli.priority.Sshare;
import io.karve.cli.qsub.SharedCommand;
import io.karve.cli.queue.Explain;
import io.karve.cli.queue.Logs;
import io.karve.cli.queue.Squeue;
import io.karve.cli.reports.Sdiag;
import io.karve.cli.reports.Sreport;
import io.karve.cli.sbatch.Sbatch;
import io.karve.cli.sbcast.Sbcast;
import io.karve.cli.scrontab.Scrontab;
import io.karve.cli.simulate.Simulate;
import io.karve.cli.smap.Smap;
import io.karve.cli.srun.Sattach;
import io.karve.cli.srun.Srun;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Spelling;
import java.time.InstantSource;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The one table of commands. Each is loaded only when it is called. */
enum Commands {
    SBATCH("sbatch", true, "Submit a job"),
    SRUN("srun", true, "Run tasks in a job, which it makes if need be"),
    SALLOC("salloc", true, "Get nodes for a shell or a program"),
    SATTACH("sattach", true, "Show a running step's output, and type into it"),
    SQUEUE("squeue", true, "Show waiting and running jobs"),
    SINFO("sinfo", true, "Show partitions and nodes"),
    SMAP("smap", true, "Watch the nodes and the queue"),
    SVIEW("sview", true, "The same as smap"),
    SCANCEL("scancel", true, "Cancel jobs"),
    SCONTROL("scontrol", true, "Show and change jobs and nodes"),
    SACCT("sacct", true, "Show the records of jobs"),
    SSTAT("sstat", true, "Show what running steps have used so far"),
    SEFF("seff", true, "Say how well a job used its CPUs and memory"),
    JOBINFO("jobinfo", true, "Set what a job reserved beside what it used"),
    SREPORT("sreport", true, "Report use and cost over a period"),
    SPRIO("sprio", true, "Show what makes up each waiting job's priority"),
    SSHARE("sshare", true, "Show the shares and recent use of accounts and users"),
    SDIAG("sdiag", true, "Show what the scheduler has been doing"),
    SACCTMGR("sacctmgr", true, "Show and change accounts, users and QOS"),
    SCRONTAB("scrontab", true, "Run jobs on a schedule"),
    SBCAST("sbcast", true, "Copy a file to each node of a job"),
    QSUB("qsub", true, "Submit a job, as in PBS or Grid Engine"),
    QSTAT("qstat", true, "Show jobs and queues, as in PBS or Grid Engine"),
    QDEL("qdel", true, "Cancel jobs, as in PBS or Grid Engine"),
    QHOLD("qhold", true, "Hold jobs, as in PBS or Grid Engine"),
    QRLS("qrls", true, "Release jobs, as in PBS or Grid Engine"),
    QALTER("qalter", true, "Change jobs, as in PBS or Grid Engine"),
    PBSNODES("pbsnodes", true, "Show and drain nodes, as in PBS"),
    BSUB("bsub", true, "Submit a job, as in LSF"),
    BJOBS("bjobs", true, "Show jobs, as in LSF"),
    BKILL("bkill", true, "Cancel or signal jobs, as in LSF"),
    BSTOP("bstop", true, "Hold or stop jobs, as in LSF"),
    BRESUME("bresume", true, "Release or resume jobs, as in LSF"),
    BMOD("bmod", true, "Change a job, as in LSF"),
    BPEEK("bpeek", true, "Print a job's output, as in LSF"),
    BHIST("bhist", true, "Show how long jobs waited and ran, as in LSF"),
    BACCT("bacct", true, "Sum up jobs that have ended, as in LSF"),
    BQUEUES("bqueues", true, "Show queues, as in LSF"),
    BHOSTS("bhosts", true, "Show hosts, as in LSF"),
    BLAUNCH("blaunch", true, "Run a command on a job's hosts, as in LSF"),
    LSLOAD("lsload", true, "Show the hosts' load, as in LSF"),
    LSID("lsid", true, "Name the cluster, as in LSF"),
    LOGS("logs", false, "Print a job's output"),
    EXPLAIN("explain", false, "Say why a job waits, or why it failed"),
    MIGRATE("migrate", false, "Checkpoint a running job, and move it to other nodes"),
    DASHBOARD("dashboard", false, "Show the cluster and your jobs in a browser"),
    PORT_FORWARD("port-forward", false, "Reach a port of your job from this machine"),
    SIMULATE("simulate", false, "Replay a log or the site's history through the scheduler"),
    IMPORT("import", false, "Turn slurm.conf into resources, or bring the history from sacct"),
    BACKUP("backup", false, "Copy the SQLite database of job records to standard output"),
    DOCTOR("doctor", false, "Check the cluster and its nodes, and name each fix"),
    INSTALL_COMMANDS("install-commands", false, "Put sbatch and the rest in a folder, with shell completion");

    private static final int NAME_WIDTH = 18;

    private final String word;
    private final boolean standsAlone;
    private final String summary;

    Commands(String word, boolean standsAlone, String summary) {
        this.word = word;
        this.standsAlone = standsAlone;
        this.summary = summary;
    }

    String word() {
        return word;
    }

    boolean standsAlone() {
        return standsAlone;
    }

    static Commands named(String name) {
        for (Commands command : values()) {
            if (command.word.equals(name)) {
                return command;
            }
        }
        throw new InvalidInputException(Lacking.refusalOf(name)
                .or(() -> Spelling.nearest(
                                name,
                                Stream.of(values()).map(command -> command.word).toList())
                        .map(near -> "there is no such command; did you mean " + near + "?"))
                .orElse("there is no such command; see karve --help"));
    }

    static String help() {
        return Stream.of(values())
                .map(command ->
                        "  " + command.word + " ".repeat(NAME_WIDTH - command.word.length()) + command.summary + "\n")
                .collect(Collectors.joining(
                        "",
                        "Usage: karve [--kubeconfig FILE] [--context NAME] [--namespace NAME] COMMAND [OPTION...]\n\n",
                        "\nEvery command takes --help.\n"));
    }

    /** The launcher is the path by which this program was called. */
    Command create(String launcher) {
        return switch (this) {
            case SBATCH -> new Sbatch();
            case SRUN -> new Srun();
            case SALLOC -> new Salloc();
            case SATTACH -> new Sattach();
            case SQUEUE -> new Squeue();
            case SINFO -> new Sinfo(InstantSource.system());
            case SMAP, SVIEW -> new Smap();
            case SCANCEL -> new Scancel();
            case SCONTROL -> new Scontrol();
            case SACCT -> new Sacct(InstantSource.system());
            case SSTAT -> new Sstat();
            case SEFF -> new Seff();
            case JOBINFO -> new Jobinfo();
            case SIMULATE -> new Simulate();
            case IMPORT -> new Import();
            case BACKUP -> new Backup();
            case SREPORT -> new Sreport();
            case SPRIO -> new Sprio();
            case SSHARE -> new Sshare();
            case SDIAG -> new Sdiag();
            case SACCTMGR -> new Sacctmgr();
            case SBCAST -> new Sbcast();
            case SCRONTAB -> new Scrontab();
            case QSUB, QSTAT, QDEL, QHOLD, QRLS, QALTER -> new SharedCommand(word);
            case PBSNODES -> new Pbsnodes();
            case BSUB -> new Bsub();
            case BJOBS -> new Bjobs();
            case BKILL -> new Bkill();
            case BSTOP -> new Bstop();
            case BRESUME -> new Bresume();
            case BMOD -> new Bmod();
            case BPEEK -> new Bpeek();
            case BHIST -> new Bhist();
            case BACCT -> new Bacct();
            case BQUEUES -> new Bqueues();
            case BHOSTS -> new Bhosts();
            case BLAUNCH -> new Blaunch();
            case LSLOAD -> new Lsload();
            case LSID -> new Lsid();
            case DASHBOARD -> new Dashboard();
            case PORT_FORWARD -> new PortForward();
            case LOGS -> new Logs();
            case EXPLAIN -> new Explain();
            case MIGRATE -> new Migrate();
            case DOCTOR -> new Doctor();
            case INSTALL_COMMANDS ->
                new InstallCommands(
                        launcher,
                        () -> Stream.of(values())
                                .map(command -> new Offer(
                                        command.word,
                                        command.standsAlone,
                                        command.summary,
                                        command.create(launcher).flags()))
                                .toList());
        };
    }
}
