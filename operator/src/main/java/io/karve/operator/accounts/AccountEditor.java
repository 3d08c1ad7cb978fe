package io.karve.operator.accounts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.karve.core.accounts.Accounts;
import io.karve.core.site.AccountConfig;
import io.karve.core.site.QosConfig;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.SiteEdit;
import io.karve.protocol.gateway.SiteField;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Makes one edit of sacctmgr's in the drafts. Whether the result is sound, and allowed, is for others to say.
 *
 * @param keepsDefaults whether a user who is added keeps the default account that they have
 */
record AccountEditor(Drafts<?, ?> accounts, Drafts<?, ?> qos, Accounts before, SiteEdit edit, boolean keepsDefaults) {
    /** Returns a line for each account, user or QOS that now differs. */
    List<String> apply() {
        var lines = new ArrayList<String>();
        for (String name : edit.names()) {
            switch (edit.subject()) {
                case ACCOUNT -> editWhole(accounts, name.toLowerCase(Locale.ROOT), AccountConfig.ROOT, lines);
                case QOS -> editWhole(qos, name.toLowerCase(Locale.ROOT), QosConfig.NORMAL, lines);
                case USER -> editUser(name, lines);
                case COORDINATOR ->
                    named().forEach(account -> noting(account, name, lines, spec -> editCoordinator(spec, name)));
                case PARTITION -> throw new IllegalArgumentException("a partition is no part of the accounts");
            }
        }
        return lines;
    }

    /** The built-in one exists without a resource, which it gets with its first change. */
    private void editWhole(Drafts<?, ?> drafts, String name, String builtIn, List<String> lines) {
        ObjectNode spec = drafts.specs().get(name);
        boolean exists = spec != null || name.equals(builtIn);
        if (exists == (edit.verb() == SiteEdit.Verb.ADD)) {
            return;
        }
        if (edit.verb() == SiteEdit.Verb.DELETE) {
            drafts.specs().remove(name);
        } else {
            ObjectNode changed = spec == null ? drafts.add(name) : spec;
            edit.settings()
                    .forEach(setting ->
                            Place.write(edit.subject(), changed, setting, before.qosOf(exists ? name : parent(), "")));
        }
        if (drafts.changed().contains(name)) {
            lines.add(name);
        }
    }

    private Optional<String> valueOf(SiteField field) {
        return edit.settings().stream()
                .filter(setting -> setting.field() == field)
                .map(setting -> setting.value().toLowerCase(Locale.ROOT))
                .findFirst();
    }

    private String parent() {
        return valueOf(SiteField.PARENT).orElse(AccountConfig.ROOT);
    }

    private List<String> named() {
        return edit.accounts().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
    }

    private void noting(String account, String user, List<String> lines, Consumer<ObjectNode> change) {
        ObjectNode spec = accounts.specs().get(account);
        if (spec == null && !account.equals(AccountConfig.ROOT)) {
            throw new InvalidInputException("there is no account " + account);
        }
        ObjectNode changed = spec == null ? Drafts.MAPPER.createObjectNode() : spec.deepCopy();
        ObjectNode original = changed.deepCopy();
        change.accept(changed);
        if (!changed.equals(original)) {
            accounts.specs().put(account, changed);
            lines.add("U = " + user + "  A = " + account);
        }
    }

    private void editCoordinator(ObjectNode spec, String user) {
        if (edit.verb() == SiteEdit.Verb.MODIFY || !edit.settings().isEmpty()) {
            throw new InvalidInputException("a coordinator has no settings, and can only be added or deleted");
        }
        Form.GROUPS.write(
                spec,
                "/coordinators",
                new SiteEdit.Setting(SiteField.COORDINATORS, edit.verb() == SiteEdit.Verb.ADD ? "+" : "-", user),
                List.of());
        dropIfEmpty(spec, "coordinators");
    }

    private static void dropIfEmpty(ObjectNode spec, String list) {
        if (spec.path(list).isEmpty()) {
            spec.remove(list);
        }
    }

    private void editUser(String user, List<String> lines) {
        Optional<String> chosen = valueOf(SiteField.DEFAULT_ACCOUNT);
        boolean adding = edit.verb() == SiteEdit.Verb.ADD;
        List<String> where = adding
                ? Stream.concat(named().stream(), chosen.stream()).distinct().toList()
                : named().isEmpty() ? listing(user) : named();
        if (adding && where.isEmpty()) {
            throw new InvalidInputException("name the user's account, with Account=NAME");
        }
        boolean isNew = listing(user).isEmpty()
                && !(keepsDefaults && before.defaultOf(user).isPresent());
        where.forEach(account -> noting(account, user, lines, spec -> editMember(account, spec, user)));
        // As in Slurm, a user's first account is the default.
        chosen.or(() -> where.stream().findFirst().filter(_ -> adding && isNew))
                .ifPresent(account -> makeDefault(user, account, lines));
    }

    private List<String> listing(String user) {
        return accounts.specs().entrySet().stream()
                .filter(account -> member(account.getValue(), user).isPresent())
                .map(Map.Entry::getKey)
                .toList();
    }

    static Optional<ObjectNode> member(JsonNode account, String user) {
        return account.path("users")
                .valueStream()
                .filter(member -> member.path("name").asText().equals(user))
                .map(ObjectNode.class::cast)
                .findFirst();
    }

    private void editMember(String account, ObjectNode spec, String user) {
        Optional<ObjectNode> listed = member(spec, user);
        if (listed.isPresent() == (edit.verb() == SiteEdit.Verb.ADD)) {
            return;
        }
        ArrayNode users = spec.withArrayProperty("users");
        if (edit.verb() == SiteEdit.Verb.DELETE) {
            users.removeIf(listed.orElseThrow()::equals);
            dropIfEmpty(spec, "users");
            return;
        }
        ObjectNode member = listed.orElseGet(() -> users.addObject().put("name", user));
        if (keepsDefaults
                && listed.isEmpty()
                && !before.defaultOf(user).orElse(account).equals(account)) {
            member.put("default", false);
        }
        edit.settings().stream()
                .filter(setting -> setting.field() != SiteField.DEFAULT_ACCOUNT)
                .forEach(setting -> Place.write(SiteEdit.Subject.USER, member, setting, before.qosOf(account, user)));
    }

    private void makeDefault(String user, String chosen, List<String> lines) {
        if (!listing(user).contains(chosen)) {
            throw new InvalidInputException(
                    "account " + chosen + " does not list " + user + " by name; add the user to it first");
        }
        for (String account : listing(user)) {
            noting(
                    account,
                    user,
                    lines,
                    spec -> Form.put(
                            member(spec, user).orElseThrow(),
                            "/default",
                            account.equals(chosen) ? BooleanNode.TRUE : null));
        }
    }
}
