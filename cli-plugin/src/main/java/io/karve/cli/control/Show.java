package io.karve.cli.control;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.Version;
import io.karve.cli.jobs.JobCells;
import io.karve.cli.jobs.JobColumn;
import io.karve.cli.jobs.JobDetail;
import io.karve.cli.jobs.JobValues;
import io.karve.cli.jobs.StepColumn;
import io.karve.cli.jobs.StepListing;
import io.karve.cli.jobs.Wording;
import io.karve.cli.nodes.ClusterDetail;
import io.karve.cli.nodes.ReservationDetail;
import io.karve.cli.selection.Lists;
import io.karve.cli.selection.PartNames;
import io.karve.cli.table.Detail;
import io.karve.cli.table.Export;
import io.karve.cli.table.MemoryUnit;
import io.karve.cli.table.TimeFormat;
import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.ClusterView;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.gateway.PartViews;
import io.karve.protocol.gateway.SwitchView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** {@code scontrol show}. */
record Show(Caller caller, Gateway gateway, Manner manner) {
    private Optional<Export> export() {
        return manner.export();
    }

    private TimeFormat times() {
        return TimeFormat.of(caller, Instant.now());
    }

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
        return switch (entity) {
            case "job", "jobs", "jobid" -> jobs(name);
            case "step", "steps", "stepid" -> steps(name);
            case "node", "nodes", "nodename" -> nodes(name);
            case "nodehistory" -> nodeHistory(name);
            case "partition", "partitions", "partitionname" -> partitions(name);
            case "resv", "reservation", "reservations", "reservationname" -> reservations(name);
            case "licenses", "licensename" -> licenses(name);
            case "topology" -> topology(name);
            case "aliases" -> printHosts(List.of(name.orElseGet(caller::host)));
            case "federation", "burstbuffer" -> print(entity, List.of());
            case "frontend" -> nothing("No nodes in the system");
            case "hostnames" ->
                printHosts(hosts(name.or(() -> caller.environment().get("SLURM_JOB_NODELIST"))));
            case "hostlist" -> printHosts(List.of(new HostList(hosts(name)).toString()));
            case "hostlistsorted" ->
                printHosts(List.of(new HostList(hosts(name).stream()
                                .sorted(HostList.NATURAL_ORDER)
                                .toList())
                        .toString()));
            case "config" -> config();
            default ->
                throw new InvalidInputException(
                        "invalid entity: " + parts.getFirst()
                                + " for keyword show; there are job, step, node, nodehistory, partition, reservation, licenses, topology, hostnames, hostlist, hostlistsorted and config");
        };
    }

    private int jobs(Optional<String> id) {
        PartNames named = PartNames.in(id.stream().toList());
        GatewayCall.Jobs reply = gateway.call(new GatewayCall.ListJobs(JobFilter.ALL.naming(named.jobs()), true));
        List<JobView> lines = reply.jobs().stream()
                .flatMap(PartViews::unfolded)
                .filter(named.meant())
                .toList();
        if (lines.isEmpty() && id.isPresent()) {
            caller.err().println("slurm_load_jobs error: Invalid job id specified");
            return 1;
        }
        var cells =
                new JobCells(Wording.SCONTROL, reply.now(), TimeFormat.of(caller, reply.now()), MemoryUnit.FITTING, "");
        if (export().isPresent()) {
            var columns = JobColumn.OF_QUEUE.stream()
                    .filter(column -> column != JobColumn.CLUSTER)
                    .toList();
            export().get().open(caller.out(), "jobs", true, columns).print(lines, new JobValues(cells)::of);
            return 0;
        }
        Map<JobId, List<JobDetail.Held>> places = manner.details() ? places(reply.jobs()) : Map.of();
        for (JobView job : lines) {
            Set<String> own = Set.copyOf(job.nodes());
            JobDetail.of(
                            job,
                            cells,
                            places.getOrDefault(job.id(), List.of()).stream()
                                    .filter(held -> own.contains(held.place().node()))
                                    .toList())
                    .print(caller.out(), manner.oneLine());
        }
        return lines.isEmpty() ? nothing("No jobs in the system") : 0;
    }

    private Map<JobId, List<JobDetail.Held>> places(List<JobView> jobs) {
        var nodes = new ClusterDetail(gateway.call(new GatewayCall.DescribeCluster()), times());
        List<JobId> placed = jobs.stream()
                .filter(job -> !job.nodes().isEmpty())
                .map(JobView::id)
                .toList();
        return gateway.call(new GatewayCall.ListPlaces(placed)).places().stream()
                .map(place -> new JobDetail.Held(place, nodes.gpusOf(place.node(), place.gpus())))
                .collect(Collectors.groupingBy(held -> held.place().job()));
    }

    private int steps(Optional<String> name) {
        var steps = new StepListing(JobFilter.ALL, name.stream().toList(), caller, gateway);
        if (export().isPresent() && !(steps.isEmpty() && name.isPresent())) {
            steps.export(export().get().open(caller.out(), "steps", true, List.copyOf(StepColumn.ALL)));
            return 0;
        }
        steps.printDetails(caller.out(), manner.oneLine());
        if (!steps.isEmpty()) {
            return 0;
        }
        return name.isPresent() ? notFound("Job step", name.get()) : nothing("No job steps in the system");
    }

    private int nodes(Optional<String> list) {
        ClusterView cluster = gateway.call(new GatewayCall.DescribeCluster());
        var details = new ClusterDetail(cluster, times());
        int status = 0;
        var found = new ArrayList<Detail>();
        for (String name : list.map(Lists::hosts)
                .orElseGet(() ->
                        cluster.nodes().stream().map(ClusterView.Node::name).toList())) {
            Optional<Detail> detail = details.ofNode(name, manner.details());
            if (detail.isPresent()) {
                found.add(detail.get());
            } else {
                status = notFound("Node", name);
            }
        }
        print("nodes", found);
        return status;
    }

    private int nodeHistory(Optional<String> list) {
        var details = new ArrayList<Detail>();
        for (var line : gateway.call(
                        new GatewayCall.NodeHistory(list.map(Lists::hosts).orElse(List.of())))
                .lines()) {
            var detail = new Detail();
            detail.line(
                    "Time",
                    times().text(line.time()),
                    "NodeName",
                    line.node(),
                    "State",
                    line.state(),
                    "By",
                    line.by(),
                    "Reason",
                    line.reason());
            details.add(detail);
        }
        return new Show(caller, gateway, manner.after("oneliner")).print("history", details);
    }

    private int partitions(Optional<String> name) {
        ClusterView cluster = gateway.call(new GatewayCall.DescribeCluster());
        var details = new ClusterDetail(cluster, times());
        List<PartitionConfig> shown = cluster.partitions().stream()
                .filter(partition -> name.isEmpty() || name.get().equals(partition.name()))
                .toList();
        print("partitions", shown.stream().map(details::of).toList());
        return shown.isEmpty() && name.isPresent() ? notFound("Partition", name.get()) : 0;
    }

    private int reservations(Optional<String> name) {
        List<Detail> shown = gateway.call(new GatewayCall.ListReservations()).reservations().stream()
                .filter(reservation -> name.isEmpty() || name.get().equals(reservation.name()))
                .map(new ReservationDetail(times())::of)
                .toList();
        if (shown.isEmpty() && name.isPresent()) {
            return notFound("Reservation", name.get());
        }
        return shown.isEmpty() && export().isEmpty() ? nothing(ReservationDetail.NONE) : print("reservations", shown);
    }

    private int licenses(Optional<String> name) {
        List<Detail> shown = gateway.call(new GatewayCall.DescribeCluster()).licenses().stream()
                .filter(license -> name.isEmpty() || name.get().equals(license.name()))
                .map(ClusterDetail::of)
                .toList();
        if (shown.isEmpty() && name.isPresent()) {
            return notFound("License", name.get());
        }
        return shown.isEmpty() && export().isEmpty()
                ? nothing("No licenses configured in Slurm.")
                : print("licenses", shown);
    }

    /** The name is a switch's, or that of a node whose switches are wanted. */
    private int topology(Optional<String> name) {
        List<SwitchView> all = gateway.call(new GatewayCall.DescribeTopology()).switches();
        if (all.isEmpty()) {
            throw new InvalidInputException(
                    "No topology information available; name the nodes' switch labels in the Cluster's topology");
        }
        List<Detail> shown = all.stream()
                .filter(one -> name.isEmpty()
                        || one.name().equals(name.get())
                        || one.nodes().contains(name.get()))
                .map(Show::detail)
                .toList();
        return shown.isEmpty()
                ? notFound("Switch or node", name.orElseThrow())
                : new Show(caller, gateway, manner.after("oneliner")).print("switches", shown);
    }

    private static Detail detail(SwitchView one) {
        var detail = new Detail();
        detail.line(
                "SwitchName",
                one.name(),
                "Level",
                Integer.toString(one.level()),
                "LinkSpeed",
                "1",
                "Nodes",
                new HostList(one.nodes()).toString());
        if (!one.switches().isEmpty()) {
            detail.line("Switches", new HostList(one.switches()).toString());
        }
        detail.numbers("Level", "LinkSpeed");
        return detail;
    }

    /** On standard output, as in Slurm, unless that would spoil an export(). */
    private int notFound(String kind, String name) {
        if (manner.quiet()) {
            return 1;
        }
        (export().isPresent() ? caller.err() : caller.out()).println(Controls.masked(kind + " " + name + " not found"));
        return 1;
    }

    private static List<String> hosts(Optional<String> list) {
        return Lists.hosts(
                list.orElseThrow(() -> new InvalidInputException("host list is empty; give one, such as n[1-4]")));
    }

    private int nothing(String sentence) {
        return print(manner.quiet() ? List.of() : List.of(sentence));
    }

    private int config() {
        GatewayCall.SiteSettings settings = gateway.call(new GatewayCall.DescribeSettings());
        var values = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
        values.putAll(settings.values());
        values.put("SLURM_VERSION", Version.NUMBER_OF_SLURM);
        var detail = new Detail();
        var lines = new ArrayList<>(List.of("Configuration data as of " + times().text(settings.now())));
        values.forEach((key, value) -> {
            detail.line(key, value);
            lines.add("%-23s = %s".formatted(key, value));
        });
        return export().isPresent() ? print("config", List.of(detail)) : print(lines);
    }

    private int printHosts(List<String> hosts) {
        return export().isPresent()
                ? print(
                        "hosts",
                        hosts.stream().map(host -> single("Name", host)).toList())
                : print(hosts);
    }

    private static Detail single(String key, String value) {
        var detail = new Detail();
        detail.line(key, value);
        return detail;
    }

    /** The name is that of the list in JSON. */
    private int print(String name, List<Detail> details) {
        if (export().isPresent()) {
            Detail.export(export().get(), caller.out(), name, details);
        } else {
            details.forEach(detail -> detail.print(caller.out(), manner.oneLine()));
        }
        return 0;
    }

    private int print(List<String> lines) {
        for (String line : lines) {
            caller.out().println(Controls.masked(line));
        }
        return 0;
    }
}
