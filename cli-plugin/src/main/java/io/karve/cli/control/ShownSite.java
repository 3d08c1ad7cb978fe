package io.karve.cli.control;

import io.karve.cli.command.Gateway;
import io.karve.cli.command.Version;
import io.karve.cli.nodes.NodeDetail;
import io.karve.cli.nodes.PartitionDetail;
import io.karve.cli.nodes.ReservationDetail;
import io.karve.cli.selection.Lists;
import io.karve.cli.table.Detail;
import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.ClusterView;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.SwitchView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;

/** {@code scontrol show} of nodes, partitions and the rest of the site. */
record ShownSite(Gateway gateway, Paragraphs out) {
    int nodes(Optional<String> list) {
        ClusterView cluster = gateway.call(new GatewayCall.DescribeCluster());
        var details = new NodeDetail(cluster, out.times());
        int status = 0;
        var found = new ArrayList<Detail>();
        for (String name : list.map(Lists::hosts)
                .orElseGet(() ->
                        cluster.nodes().stream().map(ClusterView.Node::name).toList())) {
            Optional<Detail> detail = details.ofNode(name, out.manner().details());
            if (detail.isPresent()) {
                found.add(detail.get());
            } else {
                status = out.notFound("Node", name);
            }
        }
        out.print("nodes", found);
        return status;
    }

    int nodeHistory(Optional<String> list) {
        var details = new ArrayList<Detail>();
        for (var line : gateway.call(
                        new GatewayCall.NodeHistory(list.map(Lists::hosts).orElse(List.of())))
                .lines()) {
            var detail = new Detail();
            detail.line(
                    "Time",
                    out.times().text(line.time()),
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
        return out.onOneLine().print("history", details);
    }

    int partitions(Optional<String> name) {
        ClusterView cluster = gateway.call(new GatewayCall.DescribeCluster());
        var details = new PartitionDetail(cluster, out.times());
        List<PartitionConfig> shown = cluster.partitions().stream()
                .filter(partition -> name.isEmpty() || name.get().equals(partition.name()))
                .toList();
        out.print("partitions", shown.stream().map(details::of).toList());
        return shown.isEmpty() && name.isPresent() ? out.notFound("Partition", name.get()) : 0;
    }

    int reservations(Optional<String> name) {
        List<Detail> shown = gateway.call(new GatewayCall.ListReservations()).reservations().stream()
                .filter(reservation -> name.isEmpty() || name.get().equals(reservation.name()))
                .map(new ReservationDetail(out.times())::of)
                .toList();
        if (shown.isEmpty() && name.isPresent()) {
            return out.notFound("Reservation", name.get());
        }
        return shown.isEmpty() && out.export().isEmpty()
                ? out.nothing(ReservationDetail.NONE)
                : out.print("reservations", shown);
    }

    int licenses(Optional<String> name) {
        List<Detail> shown = gateway.call(new GatewayCall.DescribeCluster()).licenses().stream()
                .filter(license -> name.isEmpty() || name.get().equals(license.name()))
                .map(ShownSite::detail)
                .toList();
        if (shown.isEmpty() && name.isPresent()) {
            return out.notFound("License", name.get());
        }
        return shown.isEmpty() && out.export().isEmpty()
                ? out.nothing("No licenses configured in Slurm.")
                : out.print("licenses", shown);
    }

    /** The name is a switch's, or that of a node whose switches are wanted. */
    int topology(Optional<String> name) {
        List<SwitchView> all = gateway.call(new GatewayCall.DescribeTopology()).switches();
        if (all.isEmpty()) {
            throw new InvalidInputException(
                    "No topology information available; name the nodes' switch labels in the Cluster's topology");
        }
        List<Detail> shown = all.stream()
                .filter(one -> name.isEmpty()
                        || one.name().equals(name.get())
                        || one.nodes().contains(name.get()))
                .map(ShownSite::detail)
                .toList();
        return shown.isEmpty()
                ? out.notFound("Switch or node", name.orElseThrow())
                : out.onOneLine().print("switches", shown);
    }

    int config() {
        GatewayCall.SiteSettings settings = gateway.call(new GatewayCall.DescribeSettings());
        var values = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
        values.putAll(settings.values());
        values.put("SLURM_VERSION", Version.NUMBER_OF_SLURM);
        var detail = new Detail();
        var lines = new ArrayList<>(
                List.of("Configuration data as of " + out.times().text(settings.now())));
        values.forEach((key, value) -> {
            detail.line(key, value);
            lines.add("%-23s = %s".formatted(key, value));
        });
        return out.export().isPresent() ? out.print("config", List.of(detail)) : out.print(lines);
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

    private static Detail detail(ClusterView.License license) {
        var detail = new Detail();
        detail.numbers("Total", "Used", "Free", "Reserved");
        detail.line("LicenseName", license.name());
        detail.line(
                "Total",
                Long.toString(license.total()),
                "Used",
                Long.toString(license.used()),
                "Free",
                Long.toString(Math.max(0, license.total() - license.used())),
                "Reserved",
                "0",
                "Remote",
                "no");
        return detail;
    }
}
