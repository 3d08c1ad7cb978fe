package io.karve.operator.guards;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.karve.crds.cluster.KubeletSettings;
import io.karve.operator.jobs.JobTable;
import io.karve.operator.loop.Loop;
import io.karve.operator.site.Guard;
import io.karve.operator.site.Host;
import io.karve.operator.site.Hosts;
import io.karve.operator.site.Nodes;
import io.karve.operator.site.Site;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** Decides on the loop what each node's taint and guard should be, and has the difference made up in the background. */
public final class Guards implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Guards.class.getName());

    /** After each change to a node. It lets the watches catch up, and slows a kubelet that turns every guard away. */
    private static final Duration REST = Duration.ofMillis(500);

    private static final Duration RETRY = Duration.ofSeconds(5);
    private static final int CONCURRENT_NODES = 4;

    private final Loop loop;
    private final Site site;
    private final Hosts hosts;
    private final Nodes nodes;
    private final JobTable jobs;
    private final HostChanges api;
    private final ExecutorService requests = Executors.newFixedThreadPool(
            CONCURRENT_NODES, Thread.ofVirtual().name("guards").factory());

    /** The nodes that are going to be looked at. */
    private final Set<String> inHand = new HashSet<>();

    private final Map<String, String> failures = new ConcurrentHashMap<>();

    public Guards(Loop loop, Site site, Hosts hosts, Nodes nodes, JobTable jobs, HostChanges api) {
        this.loop = loop;
        this.site = site;
        this.hosts = hosts;
        this.nodes = nodes;
        this.jobs = jobs;
        this.api = api;
        nodes.onChange(this::reviewSoon);
        jobs.onNodeEmptied(this::reviewSoon);
    }

    /** Why the node's taint or guard could not be changed. */
    public Optional<String> failure(String node) {
        return Optional.ofNullable(failures.get(node));
    }

    /** As a task of its own, so that a restarted operator knows all its jobs before it takes a node for empty. */
    private void reviewSoon(String node) {
        if (inHand.add(node)) {
            loop.execute(() -> review(node));
        }
    }

    private void review(String node) {
        List<Runnable> changes = Stream.concat(taintChange(node).stream(), guardChange(node).stream())
                .toList();
        if (changes.isEmpty() || requests.isShutdown()) {
            inHand.remove(node);
            failures.remove(node);
            return;
        }
        requests.execute(() -> {
            List<String> refusals =
                    changes.stream().flatMap(change -> attempt(change).stream()).toList();
            if (refusals.isEmpty()) {
                failures.remove(node);
            } else if (failures.put(node, refusals.getFirst()) == null) {
                LOG.log(Level.WARNING, "retrying the taint or guard of " + node + ": " + refusals);
            }
            var _ = loop.after(refusals.isEmpty() ? REST : RETRY, () -> review(node));
        });
    }

    private static Optional<String> attempt(Runnable change) {
        try {
            change.run();
            return Optional.empty();
        } catch (KubernetesClientException e) {
            return Optional.of(String.valueOf(
                    e.getStatus() == null ? e.getMessage() : e.getStatus().getMessage()));
        }
    }

    /** A taint that an admin set is left alone. */
    private Optional<Runnable> taintChange(String node) {
        boolean wanted = site.spec().kubelet().taintComputeNodes() && (nodes.isMeantForJobs(node) || jobs.isBusy(node));
        return hosts.find(node)
                .filter(host -> wanted ? !host.tainted() : host.taintedByKarve())
                .map(_ -> () -> api.setTaint(node, wanted));
    }

    /** A Ready guard of an older image stays, since a drain could slip through while it is replaced. */
    private Optional<Runnable> guardChange(String node) {
        KubeletSettings settings = site.spec().kubelet();
        boolean wanted = settings.guardPods()
                && hosts.find(node).filter(host -> needsGuard(node, host)).isPresent();
        Guard guard = hosts.guard(node);
        if (guard == null) {
            return wanted ? Optional.of(() -> api.postGuard(node, settings)) : Optional.empty();
        }
        boolean useful = switch (guard.stage()) {
            case READY -> true;
            case STARTING -> guard.image().equals(settings.guardImage());
            case SPENT -> false;
        };
        if (wanted && useful) {
            return Optional.empty();
        }
        hosts.retireGuard(node);
        return Optional.of(() -> api.releaseGuard(node));
    }

    private boolean needsGuard(String node, Host host) {
        return !host.outOfService() && (jobs.isBusy(node) || (nodes.isMeantForJobs(node) && !host.cordoned()));
    }

    @Override
    public void close() {
        requests.shutdownNow();
    }
}
