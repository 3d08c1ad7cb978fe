package io.karve.cli.install;

import io.karve.jobspec.flags.Flag;
import java.util.List;

/**
 * A command as a shell should know it.
 *
 * @param standsAlone whether it is also a program of its own name, as sbatch is
 */
public record Offer(String name, boolean standsAlone, String summary, List<Flag> flags) {
    public Offer {
        flags = flags.stream().filter(flag -> !flag.isRefused()).toList();
    }
}
