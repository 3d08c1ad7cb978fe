package io.karve.cli.slurmconf;

import io.karve.cli.manifest.Fields;
import io.karve.jobspec.value.Numbers;
import io.karve.jobspec.value.TimeLimit;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** PreemptType and PreemptMode. Karve has no switch for the kind, so only the fields of the kind in force are set. */
record Preempting(Keys cluster, Notes notes) {
    void carry(Collection<Partitions.Partition> partitions, QosList qos) {
        Optional<Setting> given = cluster.take("PreemptType");
        String type = given.map(Setting::lower).orElse("preempt/none");
        if (!type.matches("preempt/(none|partition_prio|qos)")) {
            notes.lost(given.orElseThrow(), "expected preempt/none, preempt/partition_prio or preempt/qos");
        }
        Optional<Setting> general = cluster.take("PreemptMode");
        Optional<String> usual = general.flatMap(this::mode);
        if (usual.isPresent() && type.equals("preempt/none")) {
            notes.contradiction(general.orElseThrow(), "PreemptType, under which nothing is preempted");
        }
        int top = partitions.stream().mapToInt(Ordering::tierOf).max().orElse(0);
        for (Partitions.Partition partition : partitions) {
            if (!type.equals("preempt/partition_prio")) {
                idle(partition.keys(), "preempt/partition_prio", "PreemptMode", "GraceTime");
            } else if (Ordering.tierOf(partition) < top) {
                terms(partition.keys(), usual, partition.spec());
            } else {
                Stream.of("PreemptMode", "GraceTime")
                        .flatMap(key -> partition.keys().take(key).stream())
                        .forEach(setting -> notes.needless(setting, "no partition has a higher tier"));
            }
        }
        if (type.equals("preempt/qos")) {
            amongQos(qos, usual);
            if (qos.defined().isEmpty()) {
                notes.lost(given.orElseThrow(), "which QOS preempts which is in Slurm's database; give it with --qos");
            }
        } else {
            qos.defined().forEach(one -> idle(one.keys(), "preempt/qos", "Preempt", "PreemptMode", "GraceTime"));
        }
    }

    private void amongQos(QosList qos, Optional<String> usual) {
        var victims = new HashSet<String>();
        for (QosList.Qos one : qos.defined()) {
            if (terms(one.keys(), usual, new Fields())) {
                victims.add(one.name());
            }
        }
        var named = new HashSet<String>();
        for (QosList.Qos one : qos.defined()) {
            one.keys().take("Preempt").ifPresent(list -> {
                List<String> allowed =
                        list.lowerItems().stream().filter(victims::contains).toList();
                if (allowed.size() < list.lowerItems().size()) {
                    notes.contradiction(
                            list, "the QOS that it names: those that are unknown or have no PreemptMode are left out");
                }
                if (!allowed.isEmpty()) {
                    one.spec().set("preempts", allowed);
                    named.addAll(allowed);
                }
            });
        }
        qos.defined().stream()
                .filter(one -> named.contains(one.name()))
                .forEach(one -> terms(one.keys(), usual, one.spec()));
    }

    private void idle(Keys keys, String type, String... names) {
        Stream.of(names)
                .flatMap(key -> keys.take(key).stream())
                .filter(setting -> !setting.lower().matches("off|cluster|[0:]*+"))
                .forEach(setting -> notes.contradiction(
                        setting, "PreemptType: it counts only under " + type + ", so it is left out"));
    }

    /** Whether its jobs can be preempted. */
    private boolean terms(Keys keys, Optional<String> usual, Fields spec) {
        Optional<Setting> own =
                keys.take("PreemptMode").filter(setting -> !setting.lower().equals("cluster"));
        Optional<String> mode = own.isPresent() ? mode(own.get()) : usual;
        int grace = keys.read(
                        text -> text.contains(":")
                                ? Numbers.parse(
                                        Long.toString(TimeLimit.parse(text).seconds()), 0, 86_400)
                                : Numbers.parse(text, 0, 86_400),
                        "GraceTime")
                .orElse(0);
        mode.ifPresent(spec.setter("preemption.mode"));
        if (grace > 0 && mode.filter(word -> !word.equals("Suspend")).isPresent()) {
            spec.set("preemption.graceSeconds", grace);
        } else if (grace > 0) {
            notes.needless(
                    keys.take("GraceTime").orElseThrow(), "only jobs that are requeued or cancelled have a grace");
        }
        return mode.isPresent();
    }

    private Optional<String> mode(Setting setting) {
        List<String> words = setting.lowerItems();
        Optional<String> mode = Stream.of("Requeue", "Cancel", "Suspend")
                .filter(word -> words.contains(word.toLowerCase(Locale.ROOT)))
                .findFirst();
        if (words.stream()
                .anyMatch(word -> !word.matches("off|requeue|cancel|suspend")
                        && !(word.equals("gang") && words.contains("suspend")))) {
            notes.lost(
                    setting,
                    "only REQUEUE, CANCEL and SUSPEND are known; jobs do not take turns, nor preempt their own QOS");
        }
        return mode;
    }
}
