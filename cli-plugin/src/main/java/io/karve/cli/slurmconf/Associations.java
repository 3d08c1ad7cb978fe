package io.karve.cli.slurmconf;

import io.karve.cli.manifest.Fields;
import io.karve.cli.manifest.Manifest;
import io.karve.jobspec.value.InvalidInputException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** The accounts and users of a sacctmgr dump. */
final class Associations {
    private static final String ROOT = "root";
    private static final Function<String, String> USER =
            Values.like("[^\\s:'\"\\p{Cntrl}]{1,256}", "a user's name is one word of at most 256 characters");

    /** The QOS that an association may use, and its default. */
    private record Grant(List<String> qos, String usual) {}

    private record Account(String name, Fields spec, Grant grant, Map<String, Keys> users, Set<String> coordinators) {}

    private final QosList qos;
    private final Notes notes;
    private final Map<String, Account> accounts = new LinkedHashMap<>();
    private final Set<String> admins = new TreeSet<>();

    Associations(List<Keys> lines, Keys conf, QosList qos, Notes notes) {
        this.qos = qos;
        this.notes = notes;
        String parent = ROOT;
        for (Keys line : lines) {
            Setting head = line.head();
            if (accounts.isEmpty()) {
                defineRoot(head.lowerKey().equals("cluster") ? line : new Keys(List.of(head), Map.of(), notes), conf);
                if (head.lowerKey().equals("cluster")) {
                    continue;
                }
            }
            Account above = accounts.get(parent);
            if (head.lowerKey().equals("cluster")) {
                throw new InvalidInputException(head.place + ": a dump may have only one cluster, in its first line");
            } else if (head.lowerKey().equals("parent")) {
                parent = head.lower();
            } else if (above == null) {
                line.drop("no earlier line defines its parent, " + Setting.shortened(parent));
            } else if (head.lowerKey().equals("account")) {
                notes.parse(head, _ -> Names.POLICY.apply(head.lower()))
                        .ifPresentOrElse(name -> define(name, line, above), line::takeRest);
            } else {
                notes.parse(head, USER).ifPresentOrElse(name -> enrol(name, line, above), line::takeRest);
            }
        }
        accounts.values().forEach(this::listMembers);
    }

    private void defineRoot(Keys line, Keys conf) {
        if (line.head().lowerKey().equals("cluster")) {
            conf.take("ClusterName")
                    .filter(name -> !name.lower().equals(line.head().lower()))
                    .ifPresent(name -> notes.contradiction(line.head(), name.cited(line.head())));
        }
        line.take("Fairshare", "Share");
        add(ROOT, line, new Fields(), new Grant(List.of(QosList.NORMAL), QosList.NORMAL));
    }

    private void define(String name, Keys line, Account parent) {
        if (accounts.containsKey(name)) {
            notes.contradiction(line.head(), "an earlier line for that account, which is the one that counts");
            line.takeRest();
            return;
        }
        var spec = new Fields();
        Stream.of("description", "organization")
                .forEach(key -> line.take(key)
                        .filter(given -> !given.lower().equals(name))
                        .ifPresent(given -> spec.set(key, given.value)));
        if (!parent.name().equals(ROOT)) {
            spec.set("parent", parent.name());
        }
        shares(line, spec);
        add(name, line, spec, parent.grant());
    }

    private void add(String name, Keys line, Fields spec, Grant inherited) {
        accounts.put(
                name, new Account(name, spec, grant(line, inherited, spec), new LinkedHashMap<>(), new TreeSet<>()));
        var caps = new Caps(line, notes);
        caps.shared(spec.in("limits"));
        caps.budget(spec);
    }

    private void shares(Keys line, Fields spec) {
        line.take("Fairshare", "Share").ifPresent(given -> {
            if (given.lower().equals("parent") || given.value.equals(Integer.toString(Integer.MAX_VALUE))) {
                notes.lost(given, "there is no Fairshare=parent, so it has one share of its own");
            } else {
                notes.parse(given, Values::count).filter(shares -> shares != 1).ifPresent(spec.setter("shares"));
            }
        });
        line.take("Priority").ifPresent(given -> notes.lost(given, "only partitions and QOS have priorities"));
    }

    /** A list may add to the parent's with +, and take from it with -. */
    private Grant grant(Keys line, Grant inherited, Fields spec) {
        List<String> allowed = line.take("QOS", "QosLevel")
                .filter(given -> !given.items().isEmpty())
                .map(given -> {
                    notes.spend(inherited.qos().size() * 16L);
                    List<String> items = given.lowerItems();
                    var names = new TreeSet<>(
                            items.stream().allMatch(item -> item.matches("(?s)[+-].*"))
                                    ? inherited.qos()
                                    : List.<String>of());
                    names.addAll(qos.mention(
                            given,
                            items.stream()
                                    .filter(item -> !item.startsWith("-"))
                                    .map(item -> item.replaceFirst("^\\+", ""))
                                    .toList()));
                    items.stream()
                            .filter(item -> item.startsWith("-"))
                            .forEach(item -> names.remove(item.substring(1)));
                    return List.copyOf(names);
                })
                .orElse(inherited.qos());
        Optional<Setting> given = line.take("DefaultQOS");
        String usual = given.flatMap(named ->
                        qos.mention(named, List.of(named.lower())).stream().findFirst())
                .orElse(allowed.size() == 1 ? allowed.getFirst() : inherited.usual());
        if (given.isPresent() && !allowed.contains(usual)) {
            notes.contradiction(given.get(), "the QOS that " + line.head() + " may use");
        }
        if (!allowed.equals(inherited.qos())) {
            spec.set("qos", allowed);
        }
        if (!usual.equals(inherited.usual())) {
            spec.set("defaultQos", usual);
        }
        return new Grant(allowed, usual);
    }

    /** Of a user's associations with one account, that for all partitions counts, or else the first. */
    private void enrol(String user, Keys line, Account account) {
        Optional<Setting> partition = line.take("Partition");
        partition.ifPresent(
                given -> notes.lost(given, "a user is in an account for all partitions, so use the Partition's allow"));
        Keys earlier = account.users().putIfAbsent(user, line);
        if (earlier != null) {
            boolean replaces = partition.isEmpty() && earlier.take("Partition").isPresent();
            account.users().put(user, replaces ? line : earlier);
            (replaces ? earlier : line)
                    .drop("the user is in account " + account.name() + " by " + (replaces ? line : earlier).head().place
                            + ", whose settings count");
        }
    }

    private void listMembers(Account account) {
        var members = new ArrayList<Fields>();
        account.users().forEach((user, line) -> {
            var member = new Fields().set("name", user);
            line.take("DefaultAccount").ifPresent(given -> {
                if (given.lower().equals(account.name())) {
                    member.set("default", true);
                } else if (Optional.ofNullable(accounts.get(given.lower()))
                        .filter(other -> other.users().containsKey(user))
                        .isEmpty()) {
                    notes.contradiction(given, "the accounts of " + user + ", of which that is none");
                }
            });
            shares(line, member);
            var _ = grant(line, account.grant(), member);
            new Caps(line, notes).ofMember(member);
            line.take("GrpTRESMins").ifPresent(given -> notes.lost(given, "only accounts and QOS have budgets"));
            powers(user, line);
            members.add(member);
        });
        if (!members.isEmpty()) {
            account.spec().set("users", members);
        }
    }

    private void powers(String user, Keys line) {
        line.take("AdminLevel").ifPresent(level -> {
            switch (level.lower()) {
                case "administrator", "admin" -> admins.add(user);
                case "none" -> {}
                default -> notes.lost(level, "there are only admins and coordinators, so " + user + " is made neither");
            }
        });
        line.take("Coordinator")
                .ifPresent(list -> list.lowerItems()
                        .forEach(name -> Optional.ofNullable(accounts.get(name))
                                .ifPresentOrElse(
                                        account -> account.coordinators().add(user),
                                        () -> notes.contradiction(
                                                list, "the Account lines, which lack " + Setting.shortened(name)))));
    }

    /** Karve always enforces limits, and can leave only membership open. */
    void carry(Conf conf, Fields cluster) {
        Optional<Setting> given = conf.cluster()
                .take("AccountingStorageEnforce")
                .filter(list -> !list.lower().matches("|0|none"));
        List<String> enforced = given.map(Setting::lowerItems).orElse(List.of());
        Account root = accounts.get(ROOT);
        if (root == null) {
            given.ifPresent(list -> notes.lost(list, "the accounts are in Slurm's database; give them with --dump"));
            if (!qos.defined().isEmpty()) {
                notes.differs(
                        conf.file(), "a QOS is nobody's until an Account grants it; give the accounts with --dump");
            }
            return;
        }
        if (given.isPresent()) {
            root.spec().setFirst("membersOnly", true);
        }
        if (enforced.stream().noneMatch(word -> word.matches("limits|safe|all|2"))) {
            notes.differs(
                    conf.file(),
                    "AccountingStorageEnforce lacks limits, so Slurm ignores those of accounts and QOS, and Karve does not");
        }
        enforced.stream()
                .filter(word -> !word.matches("associations|limits|qos|safe|all|1|2"))
                .forEach(word -> notes.lost(given.orElseThrow(), "there is no setting like " + word));
        if (!admins.isEmpty()) {
            cluster.set("admins.users", admins);
        }
    }

    Stream<Manifest> manifests() {
        var names = new Names("Account", accounts.keySet());
        return accounts.values().stream()
                .map(account -> names.manifest(
                        account.name(),
                        account.coordinators().isEmpty()
                                ? account.spec()
                                : account.spec().set("coordinators", account.coordinators())));
    }
}
