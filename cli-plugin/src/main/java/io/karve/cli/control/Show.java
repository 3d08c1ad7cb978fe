package io.karve.cli.control;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.Lists;
import io.karve.cli.table.Detail;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads what {@code scontrol show} is asked for. Host lists need no cluster, and are answered here. */
record Show(Caller caller, Gateway gateway, Paragraphs out) {

    int run(List<String> words) {
        // The name may be the next word, or follow an equals sign.
        var parts = new ArrayList<>(
                words.isEmpty() ? List.of("") : List.of(words.getFirst().split("=", 2)));
        parts.addAll(words.subList(Math.min(1, words.size()), words.size()));
        if (parts.size() > 2) {
            throw new InvalidInputException("too many arguments for show " + parts.getFirst());
        }
        Optional<String> name = parts.size() == 2 ? Optional.of(parts.get(1)) : Optional.empty();
        String entity = Keywords.entities().find(parts.getFirst()).orElse("");
        var jobs = new ShownJobs(caller, gateway, out);
        var site = new ShownSite(gateway, out);
        return switch (entity) {
            case "job", "jobs", "jobid" -> jobs.jobs(name);
            case "step", "steps", "stepid" -> jobs.steps(name);
            case "node", "nodes", "nodename" -> site.nodes(name);
            case "nodehistory" -> site.nodeHistory(name);
            case "partition", "partitions", "partitionname" -> site.partitions(name);
            case "resv", "reservation", "reservations", "reservationname" -> site.reservations(name);
            case "licenses", "licensename" -> site.licenses(name);
            case "topology" -> site.topology(name);
            case "aliases" -> printHosts(List.of(name.orElseGet(caller::host)));
            case "federation", "burstbuffer" -> out.print(entity, List.of());
            case "frontend" -> out.nothing("No nodes in the system");
            case "hostnames" ->
                printHosts(hosts(name.or(() -> caller.environment().get("SLURM_JOB_NODELIST"))));
            case "hostlist" -> printHosts(List.of(new HostList(hosts(name)).toString()));
            case "hostlistsorted" ->
                printHosts(List.of(new HostList(hosts(name).stream()
                                .sorted(HostList.NATURAL_ORDER)
                                .toList())
                        .toString()));
            case "config" -> site.config();
            default ->
                throw new InvalidInputException(
                        "invalid entity: " + parts.getFirst()
                                + " for keyword show; there are job, step, node, nodehistory, partition, reservation, licenses, topology, hostnames, hostlist, hostlistsorted and config");
        };
    }

    private static List<String> hosts(Optional<String> list) {
        return Lists.hosts(
                list.orElseThrow(() -> new InvalidInputException("host list is empty; give one, such as n[1-4]")));
    }

    private int printHosts(List<String> hosts) {
        return out.export().isPresent()
                ? out.print(
                        "hosts",
                        hosts.stream().map(host -> single("Name", host)).toList())
                : out.print(hosts);
    }

    private static Detail single(String key, String value) {
        var detail = new Detail();
        detail.line(key, value);
        return detail;
    }
}
