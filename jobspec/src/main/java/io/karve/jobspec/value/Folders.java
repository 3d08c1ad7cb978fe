package io.karve.jobspec.value;

/** Paths as a job has them: whole, under the home folder of a user whom only a node can look up, or relative. */
public final class Folders {
    private Folders() {}

    public static boolean isAtHome(String path) {
        return path.equals("~") || path.startsWith("~/");
    }

    /** A relative path with the folder before it, and any other as it is. */
    public static String under(String folder, String path) {
        if (path.startsWith("/") || isAtHome(path)) {
            return path;
        }
        return folder + (folder.endsWith("/") ? "" : "/") + path;
    }
}
