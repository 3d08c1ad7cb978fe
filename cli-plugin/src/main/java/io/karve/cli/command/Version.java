package io.karve.cli.command;

/** What --version prints. */
public final class Version {
    /** The release that Karve's commands follow. Open MPI and workflow tools parse it, and pick options by it. */
    public static final String NUMBER_OF_SLURM = "23.11.0";

    public static final String OF_SLURM = "slurm " + NUMBER_OF_SLURM;

    private Version() {}

    public static String ofKarve() {
        return "karve " + Version.class.getPackage().getImplementationVersion();
    }
}
