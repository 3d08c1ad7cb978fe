package io.karve.cli.accounts;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.Glossary;
import io.karve.cli.selection.Dialogue;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PlainCommand;
import io.karve.cli.table.Export;
import io.karve.cli.table.Layout;
import io.karve.cli.table.Report;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.SiteEdit;
import io.karve.protocol.gateway.SiteField;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Lists and edits the Account and QOS resources. */
public final class Sacctmgr extends PlainCommand {
    private static final Flag IMMEDIATE = Flag.of("-i, --immediate", "make the change without asking");
    private static final Flag ASSOCIATIONS =
            Flag.of("-s, --associations", "list with the associations, as WithAssoc does");
    private static final Flag QUIET = Flag.of("-Q, --quiet", "print only errors of a change");
    private static final Flag READ_ONLY = Flag.of("-r, --readonly", "refuse any change");

    private static final Options OPTIONS = new Options(
            """
            sacctmgr [OPTION...] list|show ENTITY [NAME...] [KEY=VALUE...] [WithAssoc] [WithCoord] [WithSubAccounts] [Tree] [format=LIST]
                   sacctmgr add account|qos NAME... [KEY=VALUE...]
                   sacctmgr add user|coordinator NAME... Account=LIST [KEY=VALUE...]
                   sacctmgr modify account|user|qos [where] NAME... [Account=LIST] set KEY=VALUE...
                   sacctmgr delete account|user|qos|coordinator NAME... [Account=LIST]

                   sacctmgr dump CLUSTER [File=PATH]
            Entities: account, user, association, qos, coordinator, cluster; only to list: event, reservation, tres.
            Keys: Description, Organization, Parent, Groups, Fairshare, DefaultAccount, QOS, DefaultQOS, Priority, Preempt,
              GrpJobs, GrpSubmit, GrpTRES, GrpTRESMins, BudgetSince, MaxJobs, MaxSubmit, MaxTRES, MaxWall,
              MaxJobsPU, MaxSubmitPU, MaxTRESPU, MaxJobsPA, MaxSubmitPA, MaxTRESPA, PreemptMode, GraceTime.
            A TRES is cpu, gres/gpu or node. A list takes += and -=, and -1 takes a limit away.""",
            Map.of(),
            IMMEDIATE,
            ASSOCIATIONS,
            QUIET,
            READ_ONLY,
            Flag.of("-v, --verbose", "say all that there is to say, as by default"),
            Layout.NO_HEADER,
            Layout.PARSABLE,
            Layout.PARSABLE2,
            Export.JSON_FLAG,
            Export.CSV_FLAG,
            Export.YAML_FLAG);

    public Sacctmgr() {
        super(OPTIONS);
    }

    @Override
    public List<Glossary> glossaries() {
        return List.of(
                Keywords.commands(),
                Keywords.entities(),
                Keywords.switches(),
                Keywords.keys(),
                Glossary.of(
                        "Fields that show no value",
                        Report.fieldNames(AccountColumn.ALL.stream()
                                .filter(column -> column.field() == null)
                                .toList())));
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) throws IOException, InterruptedException {
        Dialogue.Step step = words -> perform(words, line, caller, gateway);
        return line.operands().isEmpty() ? Dialogue.run("sacctmgr", caller, step) : step.run(line.operands());
    }

    private int perform(List<String> words, CommandLine line, Caller caller, Gateway gateway)
            throws IOException, InterruptedException {
        String verb = Keywords.commands()
                .find(words.getFirst())
                .orElseThrow(() -> new InvalidInputException(
                        words.getFirst() + " is not supported; there are list, add, modify, delete and dump"));
        List<String> rest = words.subList(1, words.size());
        switch (verb) {
            case "help", "version" -> run(List.of("--" + verb), caller, gateway);
            case "dump" -> Dump.write(rest, caller, gateway);
            // The operator has taken in each change already, so it only has to be there.
            case "reconfigure" -> gateway.call(new GatewayCall.WhoAmI());
            case "exit", "quit" -> {}
            default -> {
                return onEntity(verb, rest, line, caller, gateway);
            }
        }
        return 0;
    }

    private static int onEntity(String verb, List<String> words, CommandLine line, Caller caller, Gateway gateway)
            throws IOException {
        SiteEdit.Verb change = switch (verb) {
            case "add", "create" -> SiteEdit.Verb.ADD;
            case "modify", "update" -> SiteEdit.Verb.MODIFY;
            case "delete", "remove" -> SiteEdit.Verb.DELETE;
            default -> null;
        };
        if (words.isEmpty()) {
            throw new InvalidInputException("too few arguments; name an entity, as in " + verb + " account");
        }
        String named = Keywords.entities()
                .find(words.getFirst())
                .orElseThrow(() -> new InvalidInputException(words.getFirst()
                        + " is not supported; there are account, user, association, qos, coordinator and cluster"));
        List<String> rest = words.subList(1, words.size());
        if (change == null && Register.print(named, rest, Layout.of(line), caller, gateway)) {
            return 0;
        }
        Entity entity = Entity.of(named);
        Request request = Request.parse(rest, change == SiteEdit.Verb.ADD);
        if (change == null) {
            new Listing(entity, request, line.has(ASSOCIATIONS) || request.has("withassoc"))
                    .print(Layout.of(line), line.has(Export.JSON_FLAG), caller.out(), gateway);
            return 0;
        }
        if (line.has(READ_ONLY)
                || Export.of(line).isPresent()
                || !request.switches().isEmpty()
                || !request.format().isEmpty()) {
            throw new InvalidInputException("--readonly, --json, --csv, format= and the With words go only with list");
        }
        return change(editOf(change, entity, request, gateway), entity, line, caller, gateway);
    }

    private static SiteEdit editOf(SiteEdit.Verb verb, Entity entity, Request request, Gateway gateway) {
        SiteEdit.Subject subject = switch (entity) {
            case ACCOUNT -> SiteEdit.Subject.ACCOUNT;
            case USER -> SiteEdit.Subject.USER;
            case COORDINATOR -> SiteEdit.Subject.COORDINATOR;
            case QOS -> SiteEdit.Subject.QOS;
            case ASSOCIATION ->
                throw new InvalidInputException("an association is changed through its account or its user");
            case CLUSTER ->
                throw new InvalidInputException(
                        "the one cluster needs no adding, and cannot be changed here; its limits are those of account root");
        };
        boolean inAccounts = entity.key == SiteField.USER;
        for (SiteField field : request.conditions().keySet()) {
            if (field != SiteField.NAME
                    && field != entity.key
                    && field != SiteField.CLUSTER
                    && !(inAccounts && field == SiteField.ACCOUNT)) {
                throw new InvalidInputException(
                        field + " is not supported as a condition of a change; put settings after set");
            }
        }
        List<String> names =
                request.values(SiteField.NAME, entity.key).stream().distinct().toList();
        if (names.isEmpty()
                || (entity == Entity.COORDINATOR
                        && request.values(SiteField.ACCOUNT).isEmpty())) {
            throw new InvalidInputException(
                    names.isEmpty() ? "name the " + entity.plural : "name the account, with Account=NAME");
        }
        if (verb != SiteEdit.Verb.ADD && request.settings().isEmpty() == (verb == SiteEdit.Verb.MODIFY)) {
            throw new InvalidInputException("modify needs set KEY=VALUE, and delete takes none");
        }
        for (String named : request.values(SiteField.CLUSTER)) {
            String cluster = gateway.call(new GatewayCall.DescribeAccounts(List.of()))
                    .associations()
                    .getFirst()
                    .get(SiteField.CLUSTER);
            if (!named.equalsIgnoreCase(cluster)) {
                throw new InvalidInputException("Cluster=" + named + ": the only cluster here is " + cluster);
            }
        }
        return new SiteEdit(
                verb, subject, names, inAccounts ? request.values(SiteField.ACCOUNT) : List.of(), request.settings());
    }

    private static int change(SiteEdit edit, Entity entity, CommandLine line, Caller caller, Gateway gateway)
            throws IOException {
        boolean immediate = line.has(IMMEDIATE);
        List<String> changed =
                gateway.call(new GatewayCall.EditSite(edit, immediate)).lines();
        List<String> words = switch (edit.verb()) {
            case ADD -> List.of("Adding", "Nothing new added.");
            case MODIFY -> List.of("Modified", "Nothing modified");
            case DELETE -> List.of("Deleting", "Nothing deleted");
        };
        if (changed.isEmpty()) {
            caller.out().println(" " + words.getLast());
            return 1;
        }
        if (!immediate || !line.has(QUIET)) {
            caller.out().println(" " + words.getFirst() + " " + entity.plural + "...");
            changed.forEach(each -> caller.out().println("  " + Controls.masked(each)));
        }
        if (immediate) {
            return 0;
        }
        if (!Dialogue.agrees(caller, "Would you like to commit changes? (N/y): ")) {
            caller.out().println(" Changes Discarded");
            return 1;
        }
        gateway.call(new GatewayCall.EditSite(edit, true));
        return 0;
    }
}
