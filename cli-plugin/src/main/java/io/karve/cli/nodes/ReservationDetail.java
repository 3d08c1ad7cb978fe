package io.karve.cli.nodes;

import io.karve.cli.table.Detail;
import io.karve.cli.table.TimeFormat;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.Elapsed;
import io.karve.jobspec.value.HostList;
import io.karve.protocol.gateway.ReservationView;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reservations as {@code scontrol show} and {@code sinfo -T} print them. */
public record ReservationDetail(TimeFormat times) {
    public static final String NONE = "No reservations in the system";

    private static final String ABSENT = "(null)";

    public Detail of(ReservationView reservation) {
        var detail = new Detail();
        String cores = Integer.toString(reservation.cores());
        detail.line(
                "ReservationName",
                reservation.name(),
                "StartTime",
                times.text(reservation.start()),
                "EndTime",
                times.text(reservation.end()),
                "Duration",
                length(reservation));
        detail.line(
                "Nodes",
                nodes(reservation),
                "NodeCnt",
                Integer.toString(reservation.nodes().size()),
                "CoreCnt",
                cores,
                "Features",
                ABSENT,
                "PartitionName",
                Objects.requireNonNullElse(reservation.partition(), ABSENT),
                "Flags",
                flags(reservation));
        detail.line("TRES", "cpu=" + cores);
        detail.line(
                "Users",
                list(reservation.users()),
                "Groups",
                list(reservation.groups()),
                "Accounts",
                list(reservation.accounts()),
                "Licenses",
                ABSENT,
                "State",
                state(reservation),
                "BurstBuffer",
                ABSENT,
                "Watts",
                "n/a");
        detail.line("MaxStartDelay", ABSENT);
        detail.numbers("NodeCnt", "CoreCnt");
        return detail;
    }

    public void printTable(PrintStream out, boolean header, List<ReservationView> all) {
        if (all.isEmpty()) {
            out.println(NONE);
            return;
        }
        int width = all.stream()
                .mapToInt(reservation -> reservation.name().length())
                .reduce("RESV_NAME".length(), Math::max);
        String row = "%-" + width + "s  %8s  %19s  %19s  %11s  %s\n";
        if (header) {
            out.printf(row, "RESV_NAME", "STATE", "START_TIME", "END_TIME", "DURATION", "NODELIST");
        }
        all.forEach(reservation -> out.printf(
                row,
                Controls.masked(reservation.name()),
                state(reservation),
                times.text(reservation.start()),
                times.text(reservation.end()),
                length(reservation),
                nodes(reservation)));
    }

    private static String state(ReservationView reservation) {
        return reservation.active() ? "ACTIVE" : "INACTIVE";
    }

    private static String length(ReservationView reservation) {
        return Elapsed.full(Duration.between(reservation.start(), reservation.end()));
    }

    private static String nodes(ReservationView reservation) {
        return reservation.nodes().isEmpty() ? ABSENT : new HostList(reservation.nodes()).toString();
    }

    private static String list(List<String> names) {
        return names.isEmpty() ? ABSENT : String.join(",", names);
    }

    private static String flags(ReservationView reservation) {
        return Stream.concat(
                        reservation.flags().stream().map(Enum::name),
                        reservation.listed() ? Stream.of("SPEC_NODES") : Stream.empty())
                .collect(Collectors.joining(","));
    }
}
