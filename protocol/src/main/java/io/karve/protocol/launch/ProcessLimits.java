package io.karve.protocol.launch;

import java.util.Map;

/**
 * What a job or step takes over from the command that made it. A limit of -1 is unlimited.
 *
 * @param others the soft limits that --propagate has named, by prlimit's names
 */
public record ProcessLimits(int umask, long stackBytes, Map<String, Long> others) {
    public static final ProcessLimits DEFAULT = new ProcessLimits(18, 8 << 20);

    public ProcessLimits(int umask, long stackBytes) {
        this(umask, stackBytes, Map.of());
    }
}
