package io.karve.cli.slurmconf;

import io.karve.cli.manifest.Fields;
import io.karve.jobspec.value.ArraySpec;
import io.karve.jobspec.value.Controls;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What Slurm has a key for and Karve a submit rule. Partitions that say the same share one. */
final class Rules {
    private static final int MOST = 100;
    private static final int LONGEST = 4096;

    /** The action is refuse, with a message, or defaults or set, with a field and its value. */
    private record Rule(String name, String condition, String action, String field, String value) {}

    private record Use(Setting setting, Set<String> partitions) {}

    private final Notes notes;
    private final Map<Rule, Use> rules = new LinkedHashMap<>();

    Rules(Notes notes) {
        this.notes = notes;
    }

    void ofCluster(Keys keys) {
        keys.yes("JobRequeue")
                .ifPresent(given -> add(given, "", new Rule("requeue", "", "defaults", "requeue", "true")));
        keys.yes("JobFileAppend")
                .ifPresent(given -> add(given, "", new Rule("append", "", "defaults", "openMode", "append")));
        keys.take("MaxArraySize")
                .ifPresent(given -> notes.parse(given, Values::count)
                        .filter(most -> most < ArraySpec.MOST_TASKS)
                        .ifPresent(most -> add(
                                given,
                                "",
                                new Rule(
                                        "array-size",
                                        "job.arraySize > " + most,
                                        "refuse",
                                        "",
                                        "An array may have at most " + most + " tasks"))));
    }

    void defaultOf(Setting setting, String partition, String field, Object value) {
        String unsaid = "!has(job.options.memory) && !has(job.options.memoryPerCpu) && !has(job.options.memoryPerGpu)";
        String condition = switch (field) {
            case "memory" -> unsaid;
            case "memoryPerGpu" -> "job.gpus > 0 && " + unsaid;
            default -> "job.gpus > 0 && !has(job.options.cpusPerTask)";
        };
        String name = "default-" + field.replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT);
        add(setting, partition, new Rule(name, condition, "defaults", field, value.toString()));
    }

    void wholeNodes(Setting setting, String partition) {
        add(setting, partition, new Rule("whole-nodes", "", "set", "exclusive", "true"));
    }

    /** Who may not use the partition. */
    void bars(Keys keys, String partition, Nodes nodes) {
        keys.take("DenyAccounts")
                .filter(given -> !given.items().isEmpty())
                .ifPresent(given -> refuse(
                        given,
                        partition,
                        "deny-accounts",
                        "job.account in " + list(given.lowerItems()),
                        "Your account may not use this partition"));
        keys.take("DenyQos")
                .filter(given -> !given.items().isEmpty())
                .ifPresent(given -> refuse(
                        given,
                        partition,
                        "deny-qos",
                        "job.qos in " + list(given.lowerItems()),
                        "This partition does not take that QOS"));
        keys.yes("RootOnly")
                .ifPresent(
                        given -> refuse(given, partition, "admins-only", "!byAdmin", "This partition is for admins"));
        keys.yes("ReqResv")
                .ifPresent(given -> refuse(
                        given,
                        partition,
                        "needs-reservation",
                        "!has(job.options.reservation)",
                        "This partition needs --reservation"));
        keys.take("AllocNodes")
                .filter(given -> !given.lower().equals("all") && !given.value.isEmpty())
                .ifPresent(given -> refuse(
                        given,
                        partition,
                        "submit-hosts",
                        "!isUpdate && !(job.submitHost in "
                                + list(Values.hosts(given, given.value, notes).stream()
                                        .map(nodes::nameOf)
                                        .toList()) + ")",
                        "This partition takes jobs only from " + Setting.shortened(given.value)));
    }

    private void refuse(Setting setting, String partition, String name, String condition, String message) {
        add(setting, partition, new Rule(name, condition, "refuse", "", message));
    }

    private void add(Setting setting, String partition, Rule rule) {
        rules.computeIfAbsent(rule, _ -> new Use(setting, new LinkedHashSet<>()))
                .partitions()
                .add(partition);
    }

    private static String list(Collection<String> names) {
        return names.stream()
                .map(name -> '"' + Controls.masked(name).replaceAll("[\\\\\"]", "\\\\$0") + '"')
                .collect(Collectors.joining(", ", "[", "]"));
    }

    void carry(Fields spec) {
        var written = new ArrayList<Fields>();
        var uses = new HashMap<String, Integer>();
        // A default of memory for each GPU must come before one for each node, which would else be there already.
        rules.entrySet().stream()
                .sorted(Comparator.comparing(entry -> entry.getKey().field().equals("memory")))
                .forEach(entry -> {
                    Rule rule = entry.getKey();
                    Use use = entry.getValue();
                    boolean refuses = rule.field().isEmpty();
                    String where = use.partitions().contains("")
                            ? ""
                            : "job.partitions." + (rule.action().equals("defaults") ? "all" : "exists") + "(p, p in "
                                    + list(use.partitions()) + ")";
                    String when =
                            where + (where.isEmpty() || rule.condition().isEmpty() ? "" : " && ") + rule.condition();
                    if (written.size() == MOST || when.length() > LONGEST) {
                        notes.lost(
                                use.setting(),
                                "it needs a submit rule, and there may be only " + MOST + ", of " + LONGEST
                                        + " characters each");
                        return;
                    }
                    int count = uses.merge(rule.name(), 1, Integer::sum);
                    var fields = new Fields().set("name", count == 1 ? rule.name() : rule.name() + "-" + count);
                    if (!when.isEmpty()) {
                        fields.set("when", when);
                    }
                    written.add(fields.set(refuses ? rule.action() : rule.action() + "." + rule.field(), rule.value()));
                });
        if (!written.isEmpty()) {
            spec.set("submitRules", written);
        }
    }
}
