package io.karve.cli.command;

/** Whether a process is in its terminal's foreground. */
public final class Foreground {
    private static final int GROUP = 2;
    private static final int TERMINALS_GROUP = 5;

    private Foreground() {}

    /** By its /proc/PID/stat, whose fields are counted from the end of the program's name, which may have spaces. */
    public static boolean isIn(String stat) {
        String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
        return fields.length > TERMINALS_GROUP && fields[GROUP].equals(fields[TERMINALS_GROUP]);
    }
}
