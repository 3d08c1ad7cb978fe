package io.karve.operator.accounts;

import io.karve.crds.KarveResource;
import io.karve.crds.account.PolicyStatus;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.operator.loop.Feed;
import io.karve.operator.loop.Loop;
import io.karve.operator.store.Conditions;
import io.karve.operator.store.Flaws;
import io.karve.operator.store.StatusWriter;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The resources of one kind, Account or QOS, each with a status that says whether it is in use. On the loop. */
final class Shelf<S, R extends KarveResource<S, PolicyStatus>> {
    private final class Entry {
        final StatusWriter.Slot slot;
        R resource;

        @Nullable
        PolicyStatus status;

        Entry(StatusWriter.Slot slot, R resource) {
            this.slot = slot;
            this.resource = resource;
            status = resource.getStatus();
        }
    }

    final Feed<R> feed;

    private final StatusWriter writer;
    private final Function<S, @Nullable String> slurmName;
    private final Runnable onChange;
    private final Map<String, Entry> entries = new TreeMap<>();
    private final Map<String, Entry> read = new TreeMap<>();
    private final Map<String, String> problems = new TreeMap<>();

    Shelf(Loop loop, StatusWriter writer, Function<S, @Nullable String> slurmName, Runnable onChange) {
        this.writer = writer;
        this.slurmName = slurmName;
        this.onChange = onChange;
        feed = new Feed<>(loop, this::put, name -> {
            entries.remove(name);
            onChange.run();
        });
    }

    private void put(R resource) {
        entries.computeIfAbsent(
                        resource.getMetadata().getName(),
                        _ -> new Entry(writer.slot(resource, () -> feed.deleted(resource)), resource))
                .resource = resource;
        onChange.run();
    }

    /** Those that can be read, by the name that jobs use. Of two with one name, the older has it. */
    <C> Map<String, C> read(BiFunction<String, S, C> reader) {
        read.clear();
        problems.clear();
        var configs = new TreeMap<String, C>();
        var oldestFirst = Comparator.comparing(
                (Entry entry) -> entry.resource.getMetadata().getCreationTimestamp());
        for (Entry entry : entries.values().stream().sorted(oldestFirst).toList()) {
            String own = entry.resource.getMetadata().getName();
            try {
                Flaws.requireWholeSpec(entry.resource);
                String name = Objects.requireNonNullElse(slurmName.apply(entry.resource.getSpec()), own);
                if (configs.containsKey(name)) {
                    throw new InvalidInputException("another " + entry.resource.getKind() + " is already called " + name
                            + "; delete one of them");
                }
                configs.put(name, reader.apply(name, entry.resource.getSpec()));
                read.put(name, entry);
            } catch (RuntimeException e) {
                problems.put(own, Flaws.problemOf(e));
            }
        }
        return configs;
    }

    /** Of those that were read. */
    Map<String, S> specs() {
        var specs = new TreeMap<String, S>();
        read.forEach((name, entry) -> specs.put(name, entry.resource.getSpec()));
        return specs;
    }

    /** Writes the statuses that have changed. The test is for those that could be read. */
    void publish(Function<String, Optional<String>> problemOf) {
        read.forEach((name, entry) -> problemOf
                .apply(name)
                .ifPresent(problem -> problems.put(entry.resource.getMetadata().getName(), problem)));
        entries.forEach((name, entry) -> {
            var status = new PolicyStatus(
                    entry.resource.getMetadata().getGeneration(),
                    new Conditions(entry.status == null ? null : entry.status.conditions()).ready(problems.get(name)));
            if (!status.equals(entry.status)) {
                entry.status = status;
                entry.slot.write(status, () -> {});
            }
        });
    }

    /** By the resource's name. */
    Map<String, String> problems() {
        return problems;
    }
}
