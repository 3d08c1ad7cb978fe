package io.karve.cli.control;

import io.karve.cli.command.RetryKey;
import io.karve.cli.selection.Lists;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Moment;
import io.karve.jobspec.value.Numbers;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.ReservationEdit;
import io.karve.protocol.gateway.ReservationEdit.Flag;
import io.karve.protocol.gateway.ReservationEdit.Names;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the words of {@code scontrol create}, {@code update} and {@code delete} for a reservation. */
final class ReservationWords {
    private static final Pattern WORD = Pattern.compile("(?s)([A-Za-z]+)([+-]?)=(.*)");
    private static final String NAME = "(?i)res|resv|reservations?|reservationname";
    private static final int MOST_NODES = 1_000_000;

    private final ZonedDateTime now;
    private final List<Flag> flags = new ArrayList<>();
    private final List<Flag> withoutFlags = new ArrayList<>();
    private final List<Names> users = new ArrayList<>();
    private final List<Names> groups = new ArrayList<>();
    private final List<Names> accounts = new ArrayList<>();
    private String name = "";
    private @Nullable String nodes;
    private @Nullable Integer nodeCount;
    private @Nullable String partition;
    private @Nullable Instant start;
    private @Nullable Instant end;
    private @Nullable TimeLimit duration;

    private ReservationWords(List<String> words, ZonedDateTime now) {
        this.now = now;
        for (int at = 0; at < words.size(); at++) {
            String word = words.get(at);
            Matcher parts = WORD.matcher(word);
            if (parts.matches()) {
                InvalidInputException.at(
                        Controls.masked(word), () -> read(parts.group(1), parts.group(2), parts.group(3)));
            } else if (at > 0 && words.get(at - 1).matches(NAME)) {
                name = word;
            } else if (!word.matches(NAME)) {
                throw new InvalidInputException(Controls.masked(word) + ": expected KEY=VALUE");
            }
        }
        if (end != null && duration != null) {
            throw new InvalidInputException("give EndTime or Duration, not both");
        }
    }

    static boolean isMeant(List<String> words) {
        return words.stream().anyMatch(word -> word.replaceFirst("(?s)=.*", "").matches(NAME));
    }

    static GatewayCall.CreateReservation create(List<String> words, ZonedDateTime now) {
        var read = about(words, now);
        if (read.start == null) {
            throw new InvalidInputException("give a StartTime, such as now or 2027-01-31T08:00");
        }
        if (read.end == null && read.duration == null) {
            throw new InvalidInputException("give an EndTime or a Duration");
        }
        if (read.nodes == null && read.nodeCount == null && read.partition == null) {
            throw new InvalidInputException("give Nodes, NodeCnt or PartitionName");
        }
        return new GatewayCall.CreateReservation(RetryKey.next(), read.name, read.edit());
    }

    static GatewayCall.UpdateReservation update(List<String> words, ZonedDateTime now) {
        var read = about(words, now);
        return new GatewayCall.UpdateReservation(read.name(), read.edit());
    }

    static GatewayCall.DeleteReservation delete(List<String> words, ZonedDateTime now) {
        var read = about(words, now);
        if (!read.edit().equals(new ReservationWords(List.of(), now).edit())) {
            throw new InvalidInputException("expected delete ReservationName=NAME, and no more");
        }
        return new GatewayCall.DeleteReservation(read.name());
    }

    private static ReservationWords about(List<String> words, ZonedDateTime now) {
        if (!isMeant(words)) {
            throw new InvalidInputException(
                    "scontrol creates and deletes only reservations and partitions; a node joins when its agent starts, and leaves by kubectl delete knode");
        }
        return new ReservationWords(words, now);
    }

    private String name() {
        if (name.isEmpty()) {
            throw new InvalidInputException("name the reservation with ReservationName=");
        }
        return name;
    }

    private ReservationEdit edit() {
        return new ReservationEdit(
                nodes, nodeCount, partition, start, end, duration, flags, withoutFlags, users, groups, accounts);
    }

    private ReservationWords read(String key, String sign, String value) {
        switch (key.toLowerCase(Locale.ROOT)) {
            case "user", "users" -> users.add(names(sign, value));
            case "group", "groups" -> groups.add(names(sign, value));
            case "account", "accounts" -> accounts.add(names(sign, value));
            case "flag", "flags" ->
                Lists.split(value)
                        .forEach(flag -> (sign.equals("-") || flag.startsWith("-") ? withoutFlags : flags)
                                .add(flag(flag.replaceFirst("^[+-]", ""))));
            default -> {
                if (!sign.isEmpty()) {
                    throw new InvalidInputException("only Users, Groups, Accounts and Flags take += and -=");
                }
                set(key.matches(NAME) ? "name" : key.toLowerCase(Locale.ROOT), value);
            }
        }
        return this;
    }

    private void set(String key, String value) {
        Keywords.ofReservations().refuse(key);
        switch (key) {
            case "name" -> name = value;
            case "start", "starttime" -> start = Moment.parse(value).next(now);
            case "end", "endtime" -> end = Moment.parse(value).next(now);
            case "duration" -> duration = TimeLimit.parse(value);
            case "nodes", "node" -> nodes = value;
            case "nodecnt", "nodecount" -> nodeCount = Numbers.parse(value, 1, MOST_NODES);
            case "partition", "partitionname" -> partition = value;
            default ->
                throw new InvalidInputException(
                        "not supported; a reservation takes whole nodes, and has ReservationName, StartTime, EndTime, Duration, Nodes, NodeCnt, PartitionName, Users, Groups, Accounts and Flags");
        }
    }

    private static Names names(String sign, String value) {
        List<String> names = value.isEmpty() ? List.of() : Lists.split(value);
        if (names.stream().anyMatch(one -> one.startsWith("-"))) {
            throw new InvalidInputException(
                    "a list of those who are denied is not supported; name those who are allowed");
        }
        return new Names(
                sign.isEmpty() ? Names.Verb.SET : sign.equals("+") ? Names.Verb.ADD : Names.Verb.REMOVE, names);
    }

    private static Flag flag(String word) {
        String upper = word.toUpperCase(Locale.ROOT).replace("MAINTENANCE", "MAINT");
        return Stream.of(Flag.values())
                .filter(flag -> flag.name().equals(upper))
                .findFirst()
                .orElseThrow(() ->
                        new InvalidInputException("the flag " + Controls.masked(word) + " is not supported; there are "
                                + Stream.of(Flag.values()).map(Flag::name).collect(Collectors.joining(", "))));
    }
}
