package io.karve.operator.site;

import io.karve.core.cluster.Event;
import io.karve.core.site.Billing;
import io.karve.core.site.PartitionConfig;
import io.karve.core.waste.IdleTerms;
import io.karve.crds.partition.BillingWeights;
import io.karve.crds.partition.IdleSpec;
import io.karve.crds.partition.KarvePartition;
import io.karve.crds.partition.PartitionSpec;
import io.karve.crds.partition.PartitionStatus;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import io.karve.operator.loop.Feed;
import io.karve.operator.loop.Loop;
import io.karve.operator.loop.Register;
import io.karve.operator.store.Conditions;
import io.karve.operator.store.Flaws;
import io.karve.operator.store.StatusWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The Partition resources, with their host lists and selectors resolved against the nodes. */
public final class Partitions {
    private static final PartitionSpec ALL_NODES = new PartitionSpec(
            null,
            null,
            null,
            false,
            null,
            null,
            null,
            1,
            null,
            null,
            null,
            1,
            PartitionSpec.State.UP,
            false,
            null,
            null,
            null,
            null,
            null);

    private static final class Entry extends Register.Entry<KarvePartition, PartitionStatus> {
        @Nullable
        String problem;

        Entry(StatusWriter.Slot slot, KarvePartition resource) {
            super(slot, resource);
        }
    }

    private final Loop loop;
    private final Nodes nodes;
    private final Register<KarvePartition, Entry> register;
    private Map<String, PartitionConfig> inUse = Map.of();
    private final List<Runnable> listeners = new ArrayList<>();
    private Set<String> allNodes = Set.of();
    private volatile Map<String, IdleTerms> idleTerms = Map.of();
    private volatile boolean namesGroups;
    private Runnable groupsNamed = () -> {};

    public Partitions(Loop loop, StatusWriter writer, Nodes nodes) {
        this.loop = loop;
        this.nodes = nodes;
        register = new Register<>(loop, writer, Entry::new, this::resolve);
        nodes.onMembershipChange(register::resolveSoon);
    }

    public Feed<KarvePartition> feed() {
        return register.feed();
    }

    /** Of two Partitions with one Slurm name, the older has it. */
    public void resolve() {
        Map<String, Map<String, String>> labels = nodes.computeNodeLabels();
        var resolved = new HashMap<String, PartitionConfig>();
        var idle = new HashMap<String, IdleTerms>();
        for (Entry entry : register.oldestFirst()) {
            try {
                Flaws.requireWholeSpec(entry.resource());
                PartitionConfig config = configOf(entry.resource(), labels);
                IdleTerms terms = idleTermsOf(entry.resource());
                if (resolved.putIfAbsent(config.name(), config) != null) {
                    throw new InvalidInputException(
                            "another Partition is already called " + config.name() + "; delete one of them");
                }
                idle.put(config.name(), terms);
                if (!config.equals(inUse.get(config.name()))) {
                    loop.tell(new Event.PartitionPut(config));
                }
                publish(entry, config.nodes(), null);
            } catch (RuntimeException e) {
                publish(entry, List.of(), Flaws.problemOf(e));
            }
        }
        inUse.keySet().stream()
                .filter(name -> !resolved.containsKey(name))
                .forEach(name -> loop.tell(new Event.PartitionRemoved(name)));
        inUse = resolved;
        idleTerms = idle;
        boolean before = namesGroups;
        namesGroups = resolved.values().stream()
                .anyMatch(partition -> !partition.terms().groups().isEmpty());
        if (namesGroups && !before) {
            groupsNamed.run();
        }
        allNodes = labels.keySet();
        listeners.forEach(Runnable::run);
    }

    /** The listener runs on the loop, after each change of the partitions, or of the nodes or their labels. */
    public void onResolved(Runnable listener) {
        listeners.add(listener);
    }

    /** All that run jobs, in a partition or not. */
    public Set<String> allNodes() {
        return allNodes;
    }

    public Optional<List<String>> nodesOf(String partition) {
        return Optional.ofNullable(inUse.get(partition)).map(PartitionConfig::nodes);
    }

    /** Any thread. Of a heterogeneous job's list of partitions the first counts. */
    public IdleTerms idleTerms(String partition) {
        return idleTerms.getOrDefault(partition.split(",", 2)[0], IdleTerms.DEFAULT);
    }

    /** Any thread. Whether some partition is open only to some Unix groups. */
    public boolean namesGroups() {
        return namesGroups;
    }

    /** The listener runs on the loop, when that becomes so. */
    public void onGroupsNamed(Runnable listener) {
        groupsNamed = listener;
    }

    /** Why each Partition that is not in use is not, by its resource's name. */
    public Map<String, String> problems() {
        var problems = new TreeMap<String, String>();
        for (Entry entry : register.oldestFirst()) {
            if (entry.problem != null) {
                problems.put(entry.resource().getMetadata().getName(), entry.problem);
            }
        }
        return problems;
    }

    private static void publish(Entry entry, List<String> members, @Nullable String problem) {
        entry.problem = problem;
        PartitionStatus before = entry.status();
        var conditions = new Conditions(before == null ? null : before.conditions());
        entry.publish(new PartitionStatus(
                entry.resource().getMetadata().getGeneration(),
                members.isEmpty() ? null : new HostList(members).toString(),
                members.size(),
                conditions.ready(problem)));
    }

    private static PartitionConfig configOf(KarvePartition partition, Map<String, Map<String, String>> labels) {
        PartitionSpec spec = Objects.requireNonNullElse(partition.getSpec(), ALL_NODES);
        return new PartitionConfig(
                Objects.requireNonNullElse(
                        spec.slurmName(), partition.getMetadata().getName()),
                spec.isDefault(),
                PartitionConfig.State.valueOf(spec.state().name()),
                members(spec, labels),
                Quantities.read("defaultTime", spec.defaultTime(), TimeLimit::parse)
                        .orElse(null),
                Quantities.read("maxTime", spec.maxTime(), TimeLimit::parse).orElse(TimeLimit.UNLIMITED),
                Quantities.read("defaultMemoryPerCpu", spec.defaultMemoryPerCpu(), Memory::parse)
                        .orElse(null),
                spec.minNodes(),
                spec.maxNodes(),
                spec.maxCpusPerNode(),
                Quantities.read("maxMemoryPerNode", spec.maxMemoryPerNode(), Memory::parse)
                        .orElse(null),
                spec.priority(),
                spec.countThreads(),
                billing(spec.billing()),
                LimitForms.termsOf(spec),
                PreemptionForms.of(spec.preemption()));
    }

    private static IdleTerms idleTermsOf(KarvePartition partition) {
        IdleSpec spec =
                Objects.requireNonNullElse(partition.getSpec(), ALL_NODES).idle();
        return spec == null
                ? IdleTerms.DEFAULT
                : new IdleTerms(
                        Quantities.read("idle.flagAfter", spec.flagAfter(), TimeLimit::parse)
                                .orElse(IdleTerms.DEFAULT.flagAfter()),
                        Quantities.read("idle.endAfter", spec.endAfter(), TimeLimit::parse)
                                .orElse(IdleTerms.DEFAULT.endAfter()));
    }

    private static Billing billing(@Nullable BillingWeights weights) {
        return weights == null
                ? Billing.BY_CPU
                : new Billing(
                        Objects.requireNonNullElse(weights.cpu(), 0.0),
                        Objects.requireNonNullElse(weights.memoryPerGigabyte(), 0.0),
                        Objects.requireNonNullElse(weights.gpu(), 0.0),
                        Objects.requireNonNullElse(weights.node(), 0.0),
                        "Max".equals(weights.combine()));
    }

    private static List<String> members(PartitionSpec spec, Map<String, Map<String, String>> labels) {
        String listed = spec.nodes();
        Collection<String> candidates = listed == null
                ? labels.keySet()
                : InvalidInputException.at("nodes", () -> HostList.parse(listed))
                        .names();
        Map<String, String> selector = Objects.requireNonNullElse(spec.nodeSelector(), Map.of());
        return HostList.sorted(candidates.stream()
                        .filter(node -> labels.containsKey(node)
                                && labels.get(node).entrySet().containsAll(selector.entrySet()))
                        .toList())
                .names();
    }
}
