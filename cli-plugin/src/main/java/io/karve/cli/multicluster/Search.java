package io.karve.cli.multicluster;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.GatewayCall.SiteSettings;
import io.karve.protocol.link.CallException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the clusters that some names stand for. A name is that of the cluster of this node, or else of a context, or else
 * of the cluster that some context leads to. No more contexts are tried than that takes.
 */
final class Search {
    /**
     * @param problems one for each cluster that could not be had
     * @param lacks whether one of those was asked for by name, or is the caller's own
     */
    record Found(List<Member> members, List<String> problems, boolean lacks) {}

    private final List<String> names;
    private final Member own;
    private final Map<Member, SiteSettings> up = new LinkedHashMap<>();
    private final Map<Member, CallException> down = new LinkedHashMap<>();
    private final Map<String, Member> contexts = new LinkedHashMap<>();
    private final List<Member> members = new ArrayList<>();
    private final Set<String> instances = new HashSet<>();
    private final List<String> problems = new ArrayList<>();

    Search(List<String> names, Gateway gateway) {
        this.names = names.stream().distinct().toList();
        own = new Member("of this node", gateway);
    }

    static boolean meansAll(String name) {
        return name.equalsIgnoreCase("all") || name.equals("-1");
    }

    Found find(Caller caller) {
        boolean all = names.stream().anyMatch(Search::meansAll);
        if (own.gateway().isLocal()) {
            greet(List.of(own));
            if (!all && names.stream().allMatch(name -> isCalled(own, name))) {
                add(own, nameOf(own));
                return new Found(members, problems, false);
            }
        }
        try {
            own.gateway().contexts(caller).forEach((name, gateway) -> contexts.put(name, new Member(name, gateway)));
        } catch (CallException e) {
            problems.add(String.valueOf(e.getMessage()));
        }
        if (contexts.isEmpty()) {
            return alone();
        }
        if (all) {
            return everyCluster();
        }
        // Its name is not known, so a context may be about to stand in for it.
        Optional.ofNullable(down.get(own)).ifPresent(failure -> problems.add(Poll.describe(own, failure)));
        // One cluster keeps nobody else waiting, so it gets the patience of any command.
        Member only = names.size() == 1 ? contexts.get(names.getFirst()) : null;
        return only != null ? new Found(List.of(only), problems, false) : namedClusters();
    }

    private Found alone() {
        String cluster = up.containsKey(own)
                ? nameOf(own)
                : own.gateway().call(new GatewayCall.DescribeSettings()).cluster();
        for (String name : names) {
            if (!meansAll(name) && !name.equalsIgnoreCase(cluster)) {
                throw unknown(
                        name,
                        "this one is " + cluster + ", and "
                                + (problems.isEmpty() ? "no kubeconfig leads to others" : problems.getFirst()));
            }
        }
        return new Found(List.of(new Member(cluster, own.gateway())), problems, false);
    }

    private Found everyCluster() {
        greet(List.copyOf(contexts.values()));
        up.keySet()
                .forEach(member ->
                        add(member, member.equals(own) || ownsItsName(member) ? nameOf(member) : member.name()));
        Map<Member, CallException> silent = silent();
        silent.forEach((member, failure) -> problems.add(Poll.describe(member, failure)));
        return new Found(members, problems, silent.containsKey(own.gateway().isLocal() ? own : current()));
    }

    /** Those that may have a Karve, but did not answer. */
    private Map<Member, CallException> silent() {
        var silent = new LinkedHashMap<>(down);
        silent.values().removeIf(failure -> failure.kind() == CallException.Kind.NOT_FOUND);
        return silent;
    }

    private Member current() {
        return contexts.values().iterator().next();
    }

    /** Whether the cluster's own name would lead to it, and to no other. */
    private boolean ownsItsName(Member member) {
        String name = nameOf(member);
        Member context = contexts.get(name);
        return called(name).size() == 1
                && (context == null || instanceOf(context).equals(instanceOf(member)));
    }

    private Found namedClusters() {
        List<String> foreign =
                names.stream().filter(name -> !isCalled(own, name)).toList();
        greet(contexts.values().stream()
                .filter(context -> foreign.contains(context.name()))
                .toList());

        for (List<Member> further : List.of(List.of(current()), List.copyOf(contexts.values()))) {
            if (foreign.stream()
                    .anyMatch(
                            name -> !contexts.containsKey(name) && called(name).isEmpty())) {
                greet(further);
            }
        }
        int warnings = problems.size();
        for (String name : names) {
            Member context = contexts.get(name);
            if (isCalled(own, name)) {
                add(own, nameOf(own));
            } else if (context == null) {
                addByClustersName(name);
            } else if (down.containsKey(context)) {
                problems.add(Poll.describe(context, down.get(context)));
            } else {
                add(context, name);
            }
        }
        return new Found(members, problems, problems.size() > warnings);
    }

    private void addByClustersName(String name) {
        List<Member> called = called(name);
        if (called.size() > 1) {
            throw new InvalidInputException(
                            "--clusters: several clusters are called " + name + "; give a context: " + listed(called))
                    .asRefusal();
        }
        if (!called.isEmpty()) {
            add(called.getFirst(), nameOf(called.getFirst()));
            return;
        }
        List<Member> silent = List.copyOf(silent().keySet());
        if (silent.isEmpty()) {
            throw unknown(name, "the kubeconfig's contexts are " + String.join(", ", contexts.keySet()));
        }
        problems.add(
                "cluster " + name + ": none that answers has this name; no answer came from cluster " + listed(silent));
    }

    private static String listed(List<Member> some) {
        return some.stream().map(Member::name).collect(Collectors.joining(", "));
    }

    private static InvalidInputException unknown(String name, String known) {
        return new InvalidInputException("--clusters: there is no cluster " + name + "; " + known).asRefusal();
    }

    private void greet(List<Member> some) {
        var poll = Poll.of(
                some.stream()
                        .filter(member -> !up.containsKey(member) && !down.containsKey(member))
                        .toList(),
                member -> member.gateway().greet());
        up.putAll(poll.answers());
        down.putAll(poll.failures());
    }

    /** The first way to each cluster of this name. */
    private List<Member> called(String name) {
        var seen = new HashSet<String>();
        return up.keySet().stream()
                .filter(member -> isCalled(member, name) && seen.add(instanceOf(member)))
                .toList();
    }

    private boolean isCalled(Member member, String name) {
        return up.containsKey(member) && nameOf(member).equalsIgnoreCase(name);
    }

    private String nameOf(Member member) {
        return Optional.ofNullable(up.get(member)).map(SiteSettings::cluster).orElse("");
    }

    private String instanceOf(Member member) {
        return Optional.ofNullable(up.get(member)).map(SiteSettings::instance).orElse("");
    }

    private void add(Member member, String name) {
        if (instances.add(instanceOf(member))) {
            members.add(new Member(name, member.gateway()));
        }
    }
}
