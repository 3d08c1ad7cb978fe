package io.karve.cli.slurmconf;

import io.karve.cli.manifest.Fields;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SuspendProgram, ResumeProgram and the keys that go with them. Slurm's defaults hold where it has one. */
record PowerSaving(Keys keys, Fields spec, Notes notes) {
    private static final int DAY = 86_400;
    private static final int MOST_PER_MINUTE = 100_000;
    private static final int USUAL_RESUME_TIMEOUT = 60;
    private static final int USUAL_RESUME_RATE = 300;

    void carry(Nodes nodes, Collection<Partitions.Partition> partitions) {
        Optional<Setting> suspend = keys.take("SuspendProgram").filter(given -> !given.value.isEmpty());
        Optional<Setting> resume = keys.take("ResumeProgram").filter(given -> !given.value.isEmpty());
        Optional<String> down = suspend.flatMap(this::command);
        Optional<String> up = resume.flatMap(this::command);
        if (down.isEmpty() || up.isEmpty()) {
            down.ifPresent(_ -> notes.lost(suspend.orElseThrow(), "there is no ResumeProgram to go with it"));
            up.ifPresent(_ -> notes.lost(resume.orElseThrow(), "there is no SuspendProgram to go with it"));
            return;
        }
        spec.set("power.commands.down", down.get()).set("power.commands.up", up.get());
        Stream.of(suspend.get(), resume.get())
                .forEach(given ->
                        notes.differs(given, "it runs as root on a login node, once for each node, and must be there"));
        spec.set(
                "power.idleSeconds", keys.read(PowerSaving::idle, "SuspendTime").orElse(0));
        int timeout = keys.read(Values.between(1, DAY), "ResumeTimeout").orElse(USUAL_RESUME_TIMEOUT);
        spec.set("power.bootSeconds", timeout).set("power.wakeTimeoutSeconds", timeout);
        keys.read(Values.between(1, DAY), "SuspendTimeout").ifPresent(spec.setter("power.shutdownSeconds"));
        keys.read(PowerSaving::rate, "SuspendRate").ifPresent(spec.setter("power.downPerMinute"));
        spec.set("power.upPerMinute", keys.read(PowerSaving::rate, "ResumeRate").orElse(USUAL_RESUME_RATE));
        keys.take("SuspendExcNodes")
                .filter(given -> !given.value.isEmpty())
                .ifPresent(given -> keepNodes(given, nodes));
        keepPartitions(partitions);
    }

    private Optional<String> command(Setting program) {
        return notes.parse(program, SiteSettings.PROGRAM).map(path -> SiteSettings.quoted(path) + " \"$KARVE_NODE\"");
    }

    private static @Nullable Integer idle(String text) {
        Integer seconds = text.equalsIgnoreCase("none") ? null : Values.limit(text);
        return seconds == null ? null : Math.max(1, seconds);
    }

    private static int rate(String text) {
        int rate = Values.count(text);
        return rate == 0 ? MOST_PER_MINUTE : Math.min(rate, MOST_PER_MINUTE);
    }

    private void keepNodes(Setting given, Nodes nodes) {
        String all = given.value.replaceAll(":\\d+", "");
        if (!all.equals(given.value)) {
            notes.differs(given, "all of these nodes stay on, and not just so many of them");
        }
        List<Nodes.Node> kept = nodes.named(new Setting(given.place, given.key, all, given.position));
        if (!kept.isEmpty()) {
            spec.set("power.keepNodes", nodes.listOf(kept));
        }
    }

    private void keepPartitions(Collection<Partitions.Partition> partitions) {
        var kept = new LinkedHashSet<>(
                keys.take("SuspendExcParts").map(Setting::items).orElse(List.of()));
        for (Partitions.Partition partition : partitions) {
            partition.keys().take("SuspendTime").ifPresent(given -> {
                if (given.lower().matches("infinite|unlimited|-1")) {
                    kept.add(partition.name());
                } else {
                    notes.lost(given, "one idle time holds for the whole cluster, its power.idleSeconds");
                }
            });
        }
        if (!kept.isEmpty()) {
            spec.set("power.keepPartitions", List.copyOf(kept));
        }
    }
}
