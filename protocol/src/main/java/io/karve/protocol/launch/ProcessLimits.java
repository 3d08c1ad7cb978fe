package io.karve.protocol.launch;

/** What a job or step takes over from the command that made it. A stack of -1 bytes is unlimited. */
public record ProcessLimits(int umask, long stackBytes) {
    public static final ProcessLimits DEFAULT = new ProcessLimits(18, 8 << 20);
}
