package io.karve.cli.accounts;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.Clusters;
import io.karve.cli.selection.Lists;
import io.karve.cli.table.Layout;
import io.karve.cli.table.Report;
import io.karve.cli.table.ReportColumn;
import io.karve.cli.table.TimeFormat;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.GatewayCall;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** sacctmgr's listings of what is no account, user or QOS. Each row is its cells in the order of the fields. */
record Register(String fields, List<List<String>> rows) {
    private record Place(String name, List<String> fields, int index) implements ReportColumn {
        @Override
        public String heading(String field) {
            return name;
        }
    }

    /** Returns whether the entity is one of these, and not one of {@link Listing}'s. */
    static boolean print(String entity, List<String> words, Layout layout, Caller caller, Gateway gateway) {
        if (entity.equals("runawayjobs")) {
            // A record is written with its job's end, so the two never disagree.
            caller.out().println("Runaway Jobs: No runaway jobs found on cluster " + Clusters.name(gateway));
            return true;
        }
        Optional<Register> register = of(entity, caller, gateway);
        register.ifPresent(found -> found.print(entity, words, layout, caller));
        return register.isPresent();
    }

    private static Optional<Register> of(String entity, Caller caller, Gateway gateway) {
        return Optional.ofNullable(
                switch (entity) {
                    case "events" -> events(TimeFormat.of(caller, Instant.now()), gateway);
                    case "reservations" -> reservations(TimeFormat.of(caller, Instant.now()), gateway);
                    case "tres" ->
                        new Register(
                                "Type%8 Name%15 ID%6",
                                List.of(
                                        List.of("cpu", "", "1"),
                                        List.of("mem", "", "2"),
                                        List.of("node", "", "4"),
                                        List.of("billing", "", "5"),
                                        List.of("gres", "gpu", "1001")));
                    case "federations" ->
                        new Register("Federation%10 Cluster%10 ID%2 Features%20 FedState%12", List.of());
                    case "problems" -> new Register("Cluster%10 Account%10 User%10 Problem%40", List.of());
                    case "resources" ->
                        new Register("Name%10 Server%10 Type%8 Count%6 Allocated%11 ServerType%10", List.of());
                    case "wckeys" -> new Register("WCKey%10 Cluster%10 User%10", List.of());
                    default -> null;
                });
    }

    /** A node is in such a state until its next change. */
    private static Register events(TimeFormat times, Gateway gateway) {
        String cluster = Clusters.name(gateway);
        var ends = new HashMap<String, String>();
        var rows = new ArrayList<List<String>>();
        for (GatewayCall.NodeLogLine change :
                gateway.call(new GatewayCall.NodeHistory(List.of())).lines().reversed()) {
            String state = change.state().toUpperCase(Locale.ROOT);
            if (state.equals("DRAIN") || state.equals("DOWN")) {
                rows.add(List.of(
                        cluster,
                        change.node(),
                        times.text(change.time()),
                        ends.getOrDefault(change.node(), "Unknown"),
                        state,
                        change.reason(),
                        change.by()));
            }
            ends.put(change.node(), times.text(change.time()));
        }
        return new Register(
                "Cluster%10 NodeName%-15 TimeStart%19,Start%19 TimeEnd%19,End%19 State%6 Reason%30 User%10",
                rows.reversed());
    }

    private static Register reservations(TimeFormat times, Gateway gateway) {
        String cluster = Clusters.name(gateway);
        return new Register(
                "Cluster%10 Name%15 TRES%30 TimeStart%19,Start%19 TimeEnd%19,End%19 UnusedWall%10",
                gateway.call(new GatewayCall.ListReservations()).reservations().stream()
                        .map(one -> List.of(
                                cluster,
                                one.name(),
                                "cpu=" + one.cores(),
                                times.text(one.start()),
                                times.text(one.end()),
                                ""))
                        .toList());
    }

    /** The words are a format, and conditions on the columns. */
    private void print(String entity, List<String> words, Layout layout, Caller caller) {
        var columns = new ArrayList<Place>();
        for (String field : fields.split(" ", -1)) {
            columns.add(
                    new Place(field.substring(0, field.indexOf('%')), List.of(field.split(",", -1)), columns.size()));
        }
        String format = columns.stream().map(Place::name).collect(Collectors.joining(","));
        Predicate<List<String>> wanted = _ -> true;
        for (String word : words) {
            String[] pair = word.split("=", 2);
            if (pair.length == 2 && pair[0].equalsIgnoreCase("format")) {
                format = pair[1];
            } else if (!word.matches("(?i)where|all_time|all_clusters|event=node")) {
                wanted = wanted.and(condition(pair, columns));
            }
        }
        Report.of(format, columns, layout)
                .open(caller.out(), entity)
                .print(rows.stream().filter(wanted).toList(), (column, row) -> row.get(column.index()));
    }

    private static Predicate<List<String>> condition(String[] pair, List<Place> columns) {
        String key = pair[0].toLowerCase(Locale.ROOT).replaceFirst("(?<=...)s$", "");
        Place column = columns.stream()
                .filter(one -> pair.length == 2
                        && one.fields().size() == 1
                        && one.name().toLowerCase(Locale.ROOT).startsWith(key))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(
                        pair[0] + " is not supported as a condition here; select by a column that is no time"));
        var values = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        values.addAll(key.startsWith("node") ? Lists.hosts(pair[1]) : Lists.split(pair[1]));
        return row -> values.contains(row.get(column.index()));
    }
}
