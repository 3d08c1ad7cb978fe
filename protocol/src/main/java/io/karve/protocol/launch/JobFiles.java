package io.karve.protocol.launch;

/**
 * Where a process runs, reads and writes, with name patterns filled in. A path that is {@code ~} or starts with
 * {@code ~/} is under the user's home, which only the node knows; a relative one is under the working folder.
 */
public record JobFiles(String workingDir, String input, String output, String error, boolean append) {}
