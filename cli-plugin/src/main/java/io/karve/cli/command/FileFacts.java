package io.karve.cli.command;

import java.time.Instant;

/** What stat(2) says of a file. */
public record FileFacts(int mode, long size, Instant changed, Instant accessed) {
    private static final int KIND = 0170000;
    private static final int REGULAR = 0100000;
    private static final int FOLDER = 0040000;
    private static final int PERMISSIONS = 0777;

    public boolean isRegular() {
        return (mode & KIND) == REGULAR;
    }

    public boolean isFolder() {
        return (mode & KIND) == FOLDER;
    }

    public int permissions() {
        return mode & PERMISSIONS;
    }
}
