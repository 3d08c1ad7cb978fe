package io.karve.cli.command;

/** What --version prints. */
public final class Version {
    /** The release that Karve's commands follow. Open MPI and workflow tools parse this line, and pick options by it. */
    public static final String OF_SLURM = "slurm 23.11.0";

    private Version() {}

    public static String ofKarve() {
        return "karve " + Version.class.getPackage().getImplementationVersion();
    }
}
