package io.karve.cli.accounts;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.AccountsView;
import io.karve.protocol.gateway.AccountsView.Row;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.SiteField;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;

/** The accounts, their users and the QOS in the flat file of {@code sacctmgr dump}. */
final class Dump {
    private static final Set<SiteField> NOT_SETTINGS = Set.of(
            SiteField.CLUSTER,
            SiteField.ACCOUNT,
            SiteField.USER,
            SiteField.NAME,
            SiteField.PARENT,
            SiteField.COORDINATORS,
            SiteField.BUDGET_USED,
            SiteField.GRP_CPUS,
            SiteField.GRP_NODES,
            SiteField.MAX_CPUS,
            SiteField.MAX_NODES);

    /** Slurm has these only for a QOS. An account's are its MaxJobs and MaxSubmitJobs. */
    private static final Set<SiteField> OF_QOS = Set.of(SiteField.USER_JOBS, SiteField.USER_SUBMIT);

    private Dump() {}

    /** The words are the cluster's name, and perhaps File=PATH. */
    static void write(List<String> words, Caller caller, Gateway gateway) throws IOException {
        AccountsView view = gateway.call(new GatewayCall.DescribeAccounts(List.of()));
        String cluster = view.associations().getFirst().get(SiteField.CLUSTER);
        String file = cluster + ".cfg";
        for (String word : words) {
            if (word.matches("(?is)file=.+")) {
                file = word.substring("file=".length());
            } else if (!word.replaceFirst("(?i)^cluster=", "").equalsIgnoreCase(cluster)) {
                throw new InvalidInputException(word + ": the only cluster here is " + cluster);
            }
        }
        caller.write(file, text(view, cluster).getBytes(UTF_8));
    }

    private static String text(AccountsView view, String cluster) {
        var text = new StringBuilder();
        view.qos().forEach(row -> text.append(line("QOS", row.get(SiteField.NAME), row)));
        text.append(line("Cluster", cluster, view.associations().getFirst()));
        String parent = "";
        for (Row row : view.associations().subList(1, view.associations().size())) {
            boolean isUser = !row.get(SiteField.USER).isEmpty();
            String above = row.get(isUser ? SiteField.ACCOUNT : SiteField.PARENT);
            if (!above.equals(parent)) {
                text.append("Parent - '").append(above).append("'\n");
                parent = above;
            }
            text.append(
                    isUser
                            ? line("User", row.get(SiteField.USER), row)
                            : line("Account", row.get(SiteField.ACCOUNT), row));
        }
        return text.toString();
    }

    private static String line(String kind, String name, Row row) {
        var line = new StringJoiner(":", "", "\n").add(kind + " - '" + name + "'");
        new TreeMap<>(row.values()).forEach((field, value) -> {
            boolean isRepeat = kind.equals("QOS")
                    ? field == SiteField.MAX_JOBS || field == SiteField.MAX_SUBMIT
                    : OF_QOS.contains(field);
            if (!NOT_SETTINGS.contains(field) && !isRepeat && !value.isEmpty()) {
                String key = field.names().stream()
                        .max(Comparator.comparingInt(String::length))
                        .orElseThrow();
                String plain = Controls.masked(value).replace('\'', '`');
                line.add(switch (field) {
                            case QOS, PRIORITY, USER_SUBMIT, ACCOUNT_SUBMIT -> field;
                            default -> key;
                        }
                        + "=" + (plain.matches("\\d+") ? plain : "'" + plain + "'"));
            }
        });
        return line.toString();
    }
}
