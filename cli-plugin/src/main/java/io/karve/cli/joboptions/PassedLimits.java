package io.karve.cli.joboptions;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.karve.cli.command.Caller;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.request.Propagation;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.launch.ProcessLimits;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The umask and limits that a job or step takes over from its command: the stack's, unless --propagate names others. */
public final class PassedLimits {
    private static final int MOST_BYTES = 1 << 16;

    private PassedLimits() {}

    public static ProcessLimits of(CommandLine line, Caller caller, boolean isLocal) {
        Optional<Set<Propagation>> named = line.last(JobOption.PROPAGATE.flag(), Propagation::parse);
        ProcessLimits usual = isLocal ? caller.limits() : ProcessLimits.DEFAULT;
        int umask = caller.environment()
                .get("SLURM_UMASK")
                .filter(mask -> mask.matches("0?[0-7]{1,3}"))
                .map(mask -> Integer.parseInt(mask, 8))
                .orElse(usual.umask());
        if (named.isEmpty()) {
            return new ProcessLimits(umask, usual.stackBytes());
        }
        String all;
        try {
            all = new String(caller.read("/proc/self/limits", MOST_BYTES), ISO_8859_1);
        } catch (IOException e) {
            throw new InvalidInputException("--propagate cannot read your limits: " + e.getMessage());
        }
        return new ProcessLimits(
                umask,
                named.get().contains(Propagation.STACK)
                        ? caller.limits().stackBytes()
                        : ProcessLimits.DEFAULT.stackBytes(),
                named.get().stream()
                        .filter(limit -> limit != Propagation.STACK)
                        .collect(Collectors.toMap(
                                limit -> limit.name().toLowerCase(Locale.ROOT), limit -> limit.in(all))));
    }
}
