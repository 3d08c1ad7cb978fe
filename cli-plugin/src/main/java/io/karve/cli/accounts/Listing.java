package io.karve.cli.accounts;

import io.karve.cli.command.Gateway;
import io.karve.cli.table.Layout;
import io.karve.cli.table.Report;
import io.karve.jobspec.value.Elapsed;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.AccountsView;
import io.karve.protocol.gateway.AccountsView.Row;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.SiteField;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rows that sacctmgr list prints of an entity. */
record Listing(Entity entity, Request request, boolean withAssociations) {
    private static final Set<SiteField> OF_USER =
            Set.of(SiteField.USER, SiteField.DEFAULT_ACCOUNT, SiteField.ADMIN, SiteField.COORDINATORS);

    void print(Layout layout, boolean whole, PrintStream out, Gateway gateway) {
        if (!request.settings().isEmpty()) {
            throw new InvalidInputException("set goes only with add and modify");
        }
        boolean tree = request.has("tree");
        String format = String.join(
                ",",
                request.format().isEmpty()
                        ? List.of(
                                entity == Entity.ASSOCIATION && request.has("wolimits")
                                        ? "Cluster,Account,User,Partition"
                                        : entity.format(withAssociations, request.has("withcoord")))
                        : request.format());
        if (whole && request.format().isEmpty()) {
            format = AccountColumn.ALL.stream()
                    .filter(column -> column.field() != null)
                    .map(AccountColumn::name)
                    .collect(Collectors.joining(","));
        }
        var report = Report.of(
                tree ? format.replaceAll("(?i)(^|,)account(?=,|$)", "$1Account%-20") : format,
                AccountColumn.ALL,
                layout);
        List<String> users = entity.key == SiteField.USER
                ? request.values(SiteField.NAME, SiteField.USER)
                : request.values(SiteField.USER);
        List<Row> rows = rows(gateway.call(new GatewayCall.DescribeAccounts(users)));
        int top = rows.stream().mapToInt(Row::depth).min().orElse(0);
        report.open(out, entity.plural).print(rows, (column, row) -> {
            SiteField field = column.field();
            String value = field == null ? "" : row.get(field);
            if (entity == Entity.QOS && layout.export() == null) {
                return value.isEmpty()
                        ? column.unsetOfQos()
                        : field == SiteField.GRACE ? Elapsed.full(Duration.ofSeconds(Long.parseLong(value))) : value;
            }
            return (tree && field == SiteField.ACCOUNT ? " ".repeat(row.depth() - top) : "") + value;
        });
    }

    private List<Row> rows(AccountsView view) {
        List<Row> all = view.associations();
        Predicate<Row> isUser = row -> !row.get(SiteField.USER).isEmpty();
        Predicate<Row> wanted = wanted(all)
                .and(row -> !request.has("onlydefaults")
                        || row.get(SiteField.ACCOUNT).equals(row.get(SiteField.DEFAULT_ACCOUNT)));
        Map<String, Row> accounts = all.stream()
                .filter(isUser.negate())
                .collect(Collectors.toMap(row -> row.get(SiteField.ACCOUNT), row -> row));
        return switch (entity) {
            case QOS -> view.qos().stream().filter(wanted).toList();
            case CLUSTER -> all.stream().limit(1).filter(wanted).toList();
            case ASSOCIATION -> all.stream().filter(wanted).toList();
            case ACCOUNT ->
                all.stream()
                        .filter(row -> withAssociations || !isUser.test(row))
                        .map(row -> described(row, Objects.requireNonNull(accounts.get(row.get(SiteField.ACCOUNT)))))
                        .filter(wanted)
                        .sorted(Comparator.comparing(row -> request.has("tree") ? "" : row.get(SiteField.ACCOUNT)))
                        .toList();
            case COORDINATOR -> coordinators(all).filter(wanted).toList();
            case USER ->
                all.stream()
                        .filter(isUser.and(wanted))
                        .sorted(Comparator.comparing(row -> row.get(SiteField.USER)))
                        .map(row -> ofUser(row, all))
                        .distinct()
                        .toList();
        };
    }

    private static Stream<Row> coordinators(List<Row> all) {
        return all.stream()
                .flatMap(row -> Stream.of(row.get(SiteField.COORDINATORS).split(",", -1))
                        .filter(user -> !user.isEmpty())
                        .map(user -> new Row(
                                0,
                                Map.of(
                                        SiteField.USER,
                                        user,
                                        SiteField.ACCOUNT,
                                        row.get(SiteField.ACCOUNT),
                                        SiteField.CLUSTER,
                                        row.get(SiteField.CLUSTER)))));
    }

    private static Row described(Row row, Row account) {
        var values = new HashMap<>(row.values());
        Stream.of(SiteField.DESCRIPTION, SiteField.ORGANIZATION, SiteField.COORDINATORS)
                .forEach(field -> values.put(field, account.get(field)));
        return new Row(row.depth(), values);
    }

    /** Without associations, all of a user's rows come out the same. */
    private Row ofUser(Row row, List<Row> all) {
        var values = new HashMap<>(row.values());
        if (request.has("withcoord")) {
            values.put(
                    SiteField.COORDINATORS,
                    coordinators(all)
                            .filter(each -> each.get(SiteField.USER).equals(row.get(SiteField.USER)))
                            .map(each -> each.get(SiteField.ACCOUNT))
                            .sorted()
                            .collect(Collectors.joining(",")));
        }
        values.keySet().removeIf(field -> !withAssociations && !OF_USER.contains(field));
        return new Row(0, values);
    }

    private Predicate<Row> wanted(List<Row> all) {
        var conditions = new HashMap<SiteField, Set<String>>();
        request.conditions().forEach((field, values) -> {
            SiteField meant = field == SiteField.NAME ? entity.key : field;
            values.forEach(value ->
                    conditions.computeIfAbsent(meant, _ -> new HashSet<>()).add(value.toLowerCase(Locale.ROOT)));
        });
        Set<String> accounts = conditions.get(SiteField.ACCOUNT);
        if (accounts != null && request.has("withsub")) {
            // Parents come before their children.
            all.stream()
                    .filter(row -> accounts.contains(row.get(SiteField.PARENT)))
                    .forEachOrdered(row -> accounts.add(row.get(SiteField.ACCOUNT)));
        }
        return row -> conditions.entrySet().stream()
                .allMatch(condition -> Stream.of(row.get(condition.getKey())
                                .toLowerCase(Locale.ROOT)
                                .split(",", -1))
                        .anyMatch(condition.getValue()::contains));
    }
}
