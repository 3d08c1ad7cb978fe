package io.karve.node.keeper.launch;

import io.karve.node.keeper.cgroup.Group;
import io.karve.node.keeper.linux.Child;
import io.karve.node.keeper.linux.Descriptor;
import io.karve.node.keeper.linux.Processes;
import io.karve.node.keeper.usage.Gauges;
import io.karve.node.keeper.waiting.Waits;
import io.karve.protocol.keeper.KeeperCall;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A job's processes on this node, or one part's: those in its group, and children that are still on their way there. */
public final class Enclosure implements Place {
    private final Group group;
    private final @Nullable Descriptor mounts;
    private final @Nullable Enclosure job;
    private final Gauges gauges;
    private final int number;
    private final Set<Child> children = ConcurrentHashMap.newKeySet();
    private volatile boolean sealed;

    /** A whole job's. Its processes start in the mount namespace, if there is one. */
    public Enclosure(Group group, @Nullable Descriptor mounts, Gauges gauges) {
        this(group, mounts, null, gauges, Group.SCRIPT);
    }

    private Enclosure(Group group, @Nullable Descriptor mounts, @Nullable Enclosure job, Gauges gauges, int number) {
        this.gauges = gauges;
        this.number = number;
        this.group = group;
        this.mounts = mounts;
        this.job = job;
    }

    public Enclosure part(int number) {
        return new Enclosure(group.part(number), mounts, this, gauges, number);
    }

    /** Those of the whole job. */
    public Gauges gauges() {
        return gauges;
    }

    @Override
    public Child start(ShellScript script, List<Descriptor> streams) throws IOException {
        return start(script, streams, mounts);
    }

    /** The job's mount namespace, where the keeper may make one. */
    public Optional<Descriptor> mounts() {
        return Optional.ofNullable(mounts);
    }

    /** The same place with other mounts, which no user may have had a hand in: a launch begins as root. */
    public Place seeing(Descriptor otherMounts) {
        return (script, streams) -> start(script, streams, otherMounts);
    }

    public boolean isSealed() {
        return sealed || whole().sealed;
    }

    private Child start(ShellScript script, List<Descriptor> streams, @Nullable Descriptor namespace)
            throws IOException {
        Enclosure whole = whole();
        synchronized (whole) {
            if (isSealed()) {
                throw new IOException("it was stopped before it began");
            }
            Child child = Chain.start(script, streams, group.entrance(), namespace);
            gauges.follow(number, child);
            children.add(child);
            whole.children.add(child);
            var _ = child.exit().thenRun(() -> {
                children.remove(child);
                whole.children.remove(child);
            });
            return child;
        }
    }

    /** Holds a part to less than its job has. */
    public void limit(KeeperCall.Bounds bounds) throws IOException {
        group.limit(bounds.cpus(), bounds.memory());
    }

    /** From now on nothing starts here. */
    public void seal() {
        synchronized (whole()) {
            sealed = true;
        }
    }

    /**
     * Reaches each process once, parents first as far as their ids tell. A shell whose child died before its own signal
     * came would end without running its trap.
     */
    public void signal(int signal) {
        var others = new TreeSet<>(members());
        for (Child child : children) {
            others.remove(child.pid());
            child.signal(signal);
        }
        others.forEach(pid -> Processes.signal(pid, signal));
    }

    public void freeze(boolean frozen) {
        try {
            group.freeze(frozen);
            gauges.freeze(frozen);
        } catch (IOException e) {
            warn(frozen ? "freezing a job" : "thawing a job", e);
        }
    }

    public Set<Long> members() {
        return processes().orElse(Set.of());
    }

    public boolean holds(long pid) {
        return members().contains(pid);
    }

    public boolean isEmpty() {
        return children.stream().allMatch(child -> child.exit().isDone())
                && processes().map(Set::isEmpty).orElse(false);
    }

    /** Kills every process, and waits for as long as one is left: the kernel cannot end one that is stuck in a driver. */
    public void clear() {
        seal();
        Waits.until(Waits.NEVER, () -> {
            if (isEmpty()) {
                return true;
            }
            children.forEach(child -> child.signal(Processes.KILL));
            try {
                group.kill();
            } catch (IOException e) {
                warn("killing processes", e);
            }
            return false;
        });
    }

    public boolean ranOutOfMemory() {
        try {
            return group.ranOutOfMemory();
        } catch (IOException e) {
            warn("reading the count of kills for want of memory", e);
            return false;
        }
    }

    /** Gives back what an empty enclosure holds. */
    public void remove() {
        if (job == null && mounts != null) {
            mounts.close();
        }
        // The kernel keeps a cgroup busy for a moment after its last process has left the list.
        if (!Waits.until(Instant.now().plusSeconds(2), () -> tryToRemove().isEmpty())) {
            tryToRemove().ifPresent(e -> warn("removing a cgroup", e));
        }
    }

    private Optional<IOException> tryToRemove() {
        try {
            group.remove();
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(e);
        }
    }

    private Optional<Set<Long>> processes() {
        try {
            return Optional.of(group.processes());
        } catch (IOException e) {
            warn("listing processes", e);
            return Optional.empty();
        }
    }

    private Enclosure whole() {
        return job == null ? this : job;
    }

    private static void warn(String doing, IOException cause) {
        System.getLogger(Enclosure.class.getName()).log(Level.WARNING, doing + ": " + cause);
    }
}
