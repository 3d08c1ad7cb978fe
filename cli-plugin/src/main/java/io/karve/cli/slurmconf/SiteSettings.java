package io.karve.cli.slurmconf;

import io.karve.cli.manifest.Fields;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Numbers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The keys of slurm.conf that are plain fields of the Cluster. */
record SiteSettings(Keys keys, Fields spec, Notes notes) {
    private static final int MOST_LICENSES = 1000;
    private static final int USUAL_QUEUE = 50_000;
    static final Function<String, String> PROGRAM =
            Values.like("/[^\\p{Cntrl}]{0,500}", "a program has an absolute path of at most 500 characters");
    private static final Function<String, String> LICENSE =
            Values.like("\\w[\\w.@+-]{0,127}", "a licence's name is letters, digits and _ . @ + -");

    void carry() {
        keys.read(
                        Values.like("\\w[\\w.-]{0,63}", "a cluster's name is at most 64 letters, digits and _ . -"),
                        "ClusterName")
                .ifPresent(spec.setter("name"));
        keys.read(Values.between(0, 86_400), "KillWait").ifPresent(spec.setter("timeouts.killGraceSeconds"));
        keys.read(Values.between(1, Integer.MAX_VALUE), "MinJobAge")
                .ifPresent(spec.setter("timeouts.finishedJobSeconds"));
        keys.take("SlurmdTimeout")
                .ifPresent(timeout -> notes.parse(timeout, Values.between(1, Integer.MAX_VALUE))
                        .ifPresent(seconds -> {
                            spec.set("timeouts.silentNodeSeconds", seconds);
                            notes.differs(
                                    timeout,
                                    "only jobs that asked for requeue leave a silent node; the others wait for it");
                        }));
        keys.take("MaxJobCount")
                .ifPresent(count -> notes.parse(count, Values.between(1, Integer.MAX_VALUE))
                        .ifPresent(jobs -> {
                            spec.set("queue.jobs", jobs).set("queue.jobsPerUser", jobs);
                            if (jobs > USUAL_QUEUE) {
                                notes.differs(
                                        count,
                                        "an array counts as one, and so many jobs need a larger etcd; see docs/admin/operations.md");
                            }
                        }));
        keys.take("Licenses").ifPresent(this::licenses);
        keys.take("EnforcePartLimits")
                .filter(given -> !given.lower().equals("any"))
                .ifPresent(given -> notes.differs(given, "a job is refused at once if it fits none of its partitions"));
        rootJobs(keys, notes);
        scripts();
    }

    static void rootJobs(Keys keys, Notes notes) {
        keys.take("DisableRootJobs")
                .filter(given -> !notes.parse(given, Values::truth).orElse(true))
                .ifPresent(given ->
                        notes.lost(given, "root runs no jobs unless you list it in the Cluster's allowedSystemUsers"));
    }

    private void licenses(Setting setting) {
        var counts = new LinkedHashMap<String, Integer>();
        for (String item : setting.value.split("[,;]", -1)) {
            String[] parts = item.strip().split("[:*]", 2);
            if (!item.isBlank()) {
                notes.parse(
                                setting,
                                _ -> InvalidInputException.at(
                                        item,
                                        () -> Map.entry(
                                                LICENSE.apply(parts[0]),
                                                parts.length == 1 ? 1 : Numbers.parse(parts[1], 0, 1_000_000))))
                        .ifPresent(license -> counts.merge(
                                license.getKey(), license.getValue(), (a, b) -> Math.min(1_000_000_000, a + b)));
            }
        }
        if (counts.size() > MOST_LICENSES) {
            notes.lost(setting, "only the first " + MOST_LICENSES + " licences are kept");
        }
        if (!counts.isEmpty()) {
            spec.set(
                    "licenses",
                    counts.entrySet().stream()
                            .limit(MOST_LICENSES)
                            .map(license ->
                                    new Fields().set("name", license.getKey()).set("count", license.getValue()))
                            .toList());
        }
    }

    private void scripts() {
        script("Prolog", "scripts.nodeProlog");
        script("Epilog", "scripts.nodeEpilog");
        String moved = "it runs as root on the job's first node, and must be there";
        script("PrologSlurmctld", "scripts.jobProlog").forEach(given -> notes.differs(given, moved));
        script("EpilogSlurmctld", "scripts.jobEpilog").forEach(given -> notes.differs(given, moved));
        health();
        keys.read(PROGRAM, "RebootProgram").ifPresent(spec.setter("scripts.reboot"));
        Optional<Integer> timeout = keys.read(Values.between(1, 86_400), "PrologEpilogTimeout");
        timeout.ifPresent(spec.setter("scripts.timeoutSeconds"));
        if (timeout.isEmpty()) {
            Stream.of("Prolog", "Epilog")
                    .flatMap(key -> keys.takeEach(key).stream())
                    .filter(given -> !given.value.isEmpty())
                    .forEach(given ->
                            notes.differs(given, "it fails after 300 s, unless you raise scripts.timeoutSeconds"));
        }
    }

    /** A program that is meant for some nodes only, such as idle ones, might harm the jobs on the others. */
    private void health() {
        keys.read(Values.between(1, 86_400), "UnkillableStepTimeout")
                .ifPresent(spec.setter("health.unkillableSeconds"));
        Optional<Integer> interval =
                keys.read(Values.between(0, 86_400), "HealthCheckInterval").filter(seconds -> seconds > 0);
        Optional<Setting> states = keys.take("HealthCheckNodeState");
        boolean anyNode = states.map(given -> given.lower().matches("cycle|(.*,)?any(,.*)?"))
                .orElse(true);
        if (!anyNode) {
            notes.lost(
                    states.orElseThrow(),
                    "the Cluster's health.script runs beside jobs too; set it if the program can");
        } else {
            states.filter(given -> given.lower().contains("cycle"))
                    .ifPresent(given -> notes.differs(given, "all nodes run the program at the same time"));
        }
        if (interval.isPresent() && anyNode) {
            interval.ifPresent(spec.setter("health.intervalSeconds"));
            script("HealthCheckProgram", "health.script")
                    .forEach(
                            given -> notes.differs(
                                    given,
                                    "its exit status drains and resumes the node, so it need not call scontrol; see docs/admin/nodes.md"));
        } else {
            script("HealthCheckProgram", "scripts.bootCheck")
                    .forEach(given -> notes.differs(given, "it runs only after a reboot, and must succeed"));
        }
    }

    private List<Setting> script(String key, String field) {
        var carried = new ArrayList<Setting>();
        var commands = new ArrayList<String>();
        for (Setting given : keys.takeEach(key)) {
            if (commands.size() == 3) {
                notes.lost(given, "only the first three are kept; call the rest from one of them");
            } else if (!given.value.isEmpty()) {
                notes.parse(given, PROGRAM).ifPresent(path -> {
                    carried.add(given);
                    commands.add(command(path));
                });
            }
        }
        if (!commands.isEmpty()) {
            spec.set(field, String.join(" && ", commands));
        }
        return carried;
    }

    static String quoted(String path) {
        return path.replaceAll("[^\\w/.*?\\[\\]+-]", "\\\\$0");
    }

    /** Slurm runs what a pattern matches in reverse order, and stops at the first failure. */
    private static String command(String path) {
        String word = quoted(path);
        return path.matches(".*[*?\\[].*")
                ? "ls -dr " + word + " 2>/dev/null | while read -r script; do \"$script\" </dev/null || exit; done"
                : word;
    }
}
