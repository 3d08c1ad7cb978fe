package io.karve.operator.accounts;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.karve.core.accounts.Accounts;
import io.karve.core.accounts.Mandate;
import io.karve.core.job.Association;
import io.karve.core.job.JobReport;
import io.karve.crds.account.AccountSpec;
import io.karve.crds.account.KarveAccount;
import io.karve.crds.account.KarveQos;
import io.karve.crds.account.QosSpec;
import io.karve.crds.partition.KarvePartition;
import io.karve.crds.partition.PartitionSpec;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.operator.election.Tenure;
import io.karve.operator.identity.Caller;
import io.karve.operator.loop.Loop;
import io.karve.operator.site.Partitions;
import io.karve.operator.site.Site;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.SiteEdit;
import io.karve.protocol.gateway.SiteField;
import io.karve.protocol.link.CallException;
import java.net.HttpURLConnection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Edits Accounts, QOS and Partitions for admins, and Accounts for their coordinators too. */
public record SiteEdits(
        KubernetesClient client,
        Tenure tenure,
        Loop loop,
        Site site,
        AccountResources resources,
        Partitions partitions,
        Memberships memberships) {
    private static final int MOST_ITEMS = 1000;
    private static final int LONGEST_TEXT = 4096;
    private static final int UNPROCESSABLE = 422;

    /** A conflict with another write comes back as a failure that the command tries again after. */
    public synchronized GatewayCall.Edited apply(Caller caller, GatewayCall.EditSite call) {
        requireBounded(call.edit());
        try {
            List<String> lines = call.edit().subject() == SiteEdit.Subject.PARTITION
                    ? editPartitions(caller, call)
                    : editAccounts(caller, call);
            // The first ask lets the feeds take the change in, and the second lets the machine.
            var _ = loop.ask(() -> lines);
            return loop.ask(
                    () -> new GatewayCall.Edited(lines.stream().distinct().toList()));
        } catch (KubernetesClientException e) {
            var kind = switch (e.getCode()) {
                case HttpURLConnection.HTTP_BAD_REQUEST, UNPROCESSABLE -> CallException.Kind.INVALID;
                case HttpURLConnection.HTTP_FORBIDDEN -> CallException.Kind.FORBIDDEN;
                default -> CallException.Kind.UNAVAILABLE;
            };
            throw new CallException(
                    kind,
                    "the change could not be stored: "
                            + (e.getStatus() == null
                                    ? e.getMessage()
                                    : e.getStatus().getMessage()));
        }
    }

    private static void requireBounded(SiteEdit edit) {
        List<String> texts = Stream.of(
                        edit.names(),
                        edit.accounts(),
                        edit.settings().stream().map(SiteEdit.Setting::value).toList())
                .flatMap(List::stream)
                .toList();
        if (texts.size() > MOST_ITEMS || texts.stream().anyMatch(text -> text.length() > LONGEST_TEXT)) {
            throw new InvalidInputException("one command takes up to " + MOST_ITEMS + " names and values, of up to "
                    + LONGEST_TEXT + " characters each");
        }
    }

    private List<String> editPartitions(Caller caller, GatewayCall.EditSite call) {
        caller.requireAdmin("change a partition");
        var drafts = new Drafts<>(client, KarvePartition.class, KarvePartition::new, PartitionSpec.class);
        for (String name : call.edit().names()) {
            SiteEdit.Verb verb = call.edit().verb();
            if (verb == SiteEdit.Verb.ADD && drafts.specs().containsKey(name)) {
                throw new InvalidInputException("there is a partition " + name + " already; change it with update");
            }
            ObjectNode spec = verb == SiteEdit.Verb.ADD
                    ? drafts.add(name)
                    : drafts.specs().get(name);
            if (spec == null) {
                throw new InvalidInputException("Invalid partition name specified: " + name);
            }
            if (verb == SiteEdit.Verb.DELETE) {
                requireNoJobs(List.of(name), job -> List.of(job.partition().split(",", -1)));
                drafts.specs().remove(name);
            }
            for (SiteEdit.Setting setting : call.edit().settings()) {
                Place.write(SiteEdit.Subject.PARTITION, spec, setting, List.of());
                if (setting.field() == SiteField.NODES) {
                    var _ = InvalidInputException.at("Nodes", () -> HostList.parse(setting.value()));
                    spec.remove(
                            setting.value().equals("ALL") ? List.of("nodes", "nodeSelector") : List.of("nodeSelector"));
                } else if (setting.field() == SiteField.DEFAULT
                        && spec.path("default").asBoolean()) {
                    drafts.specs().forEach((other, theirs) -> theirs.put("default", other.equals(name)));
                }
            }
        }
        List<String> changed = drafts.changed();
        if (call.commit()) {
            tenure.require();
            drafts.store(partitions.feed());
        }
        return changed;
    }

    private List<String> editAccounts(Caller caller, GatewayCall.EditSite call) {
        SiteEdit edit = call.edit();
        if (edit.subject() == SiteEdit.Subject.QOS) {
            caller.requireAdmin("change a QOS");
        }
        var accounts = new Drafts<>(client, KarveAccount.class, KarveAccount::new, AccountSpec.class);
        var qos = new Drafts<>(client, KarveQos.class, KarveQos::new, QosSpec.class);
        var forms = new AccountForms(site.timeZone());
        Supplier<Accounts> state = () -> Accounts.of(accounts.read(forms::of), qos.read(forms::of));
        Accounts before = state.get();
        boolean coordinates = !caller.admin() && !isOwnDefault(caller, edit);
        Map<String, Set<String>> groups = coordinates && edit.subject() == SiteEdit.Subject.USER && before.hasGroups()
                ? groupsOf(edit.names())
                : Map.of();
        groups.forEach(before::putGroups);
        Set<String> promised = new HashSet<>(accounts.specs().keySet());
        accounts.specs()
                .values()
                .forEach(spec -> promised.add(spec.path("parent").asText()));
        List<String> lines = new AccountEditor(accounts, qos, before, edit, coordinates).apply();
        Accounts after = state.get();
        groups.forEach(after::putGroups);
        for (String name : accounts.specs().keySet()) {
            if (accounts.changed().contains(name)
                    || (before.account(name).isPresent() && before.flawOf(name).isEmpty())) {
                after.flawOf(name).ifPresent(flaw -> {
                    throw new InvalidInputException("that would break account " + name + ": " + flaw);
                });
            }
        }
        if (coordinates) {
            requireMandate(
                    new Mandate(
                            caller.requireUnixUser().name(),
                            before,
                            after,
                            promised,
                            loop.ask(loop.machine()::partitions)),
                    accounts.changed());
        }
        if (edit.verb() == SiteEdit.Verb.DELETE
                && (edit.subject() == SiteEdit.Subject.ACCOUNT || edit.subject() == SiteEdit.Subject.QOS)) {
            Function<Association, String> part =
                    edit.subject() == SiteEdit.Subject.QOS ? Association::qos : Association::account;
            requireNoJobs(lines, job -> List.of(part.apply(job.association())));
        }
        if (call.commit()) {
            tenure.require();
            qos.store(resources.qosFeed());
            accounts.store(resources.accountFeed());
        }
        return lines;
    }

    private Map<String, Set<String>> groupsOf(List<String> users) {
        return users.stream()
                .distinct()
                .collect(Collectors.toMap(
                        user -> user,
                        user -> memberships
                                .groupsOf(user)
                                .orElseThrow(() -> new CallException(
                                        CallException.Kind.UNAVAILABLE,
                                        "no node can say which groups " + user + " is in"))));
    }

    private static boolean isOwnDefault(Caller caller, SiteEdit edit) {
        return edit.verb() == SiteEdit.Verb.MODIFY
                && edit.subject() == SiteEdit.Subject.USER
                && edit.names().equals(List.of(caller.requireUnixUser().name()))
                && edit.settings().stream().allMatch(setting -> setting.field() == SiteField.DEFAULT_ACCOUNT);
    }

    private static void requireMandate(Mandate mandate, List<String> changed) {
        changed.stream()
                .flatMap(name -> mandate.objection(name).stream())
                .findFirst()
                .ifPresent(objection -> {
                    throw new CallException(CallException.Kind.FORBIDDEN, "Access/permission denied: " + objection);
                });
    }

    private void requireNoJobs(List<String> names, Function<JobReport, List<String>> used) {
        for (JobReport job : loop.ask(() -> loop.machine().jobs(Loop.now()))) {
            used.apply(job).stream()
                    .filter(name -> !job.status().phase().isFinal() && names.contains(name))
                    .findFirst()
                    .ifPresent(name -> {
                        throw new InvalidInputException(
                                name + " still has jobs, such as " + job.job().id() + "; cancel them first");
                    });
        }
    }
}
