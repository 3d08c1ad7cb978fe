package io.karve.core.explain;

import io.karve.core.allocation.Count;
import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Gang;
import io.karve.core.allocation.Host;
import io.karve.core.allocation.Room;
import io.karve.core.allocation.Shape;
import io.karve.core.allocation.Site;
import io.karve.core.backfill.Estimate;
import io.karve.core.backfill.Scheduler;
import io.karve.core.job.HetPart;
import io.karve.core.job.JobReport;
import io.karve.core.job.Reason;
import io.karve.core.job.Why;
import io.karve.core.reservations.Obstacles;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.Resources;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why a job waits: what it needs, what is free, who is ahead, when it should start, and what would help. */
public final class WaitExplanation {
    private final JobReport report;
    private final Demand demand;
    private final List<Host> suitable;
    private final List<String> lines = new ArrayList<>();

    private WaitExplanation(JobReport report, Demand demand) {
        this.report = report;
        this.demand = demand;
        suitable = demand.parts().stream()
                .flatMap(part -> suitableFor(part).stream())
                .distinct()
                .toList();
    }

    private static List<Host> suitableFor(Demand part) {
        return part.pool().hosts().stream().filter(part::suits).toList();
    }

    public static List<String> of(
            JobReport report, Site site, Scheduler scheduler, @Nullable Estimate planned, Instant now) {
        return new WaitExplanation(report, site.demand(report.job().request())).tell(site, scheduler, planned, now);
    }

    private List<String> tell(Site site, Scheduler scheduler, @Nullable Estimate planned, Instant now) {
        JobId id = report.job().id();
        Why why = report.status().why();
        lines.add("Job " + id + " has been waiting for "
                + Sentences.between(report.job().submitted(), now) + " ("
                + why.reason().word() + ").");
        if (why.reason().isRefusal()) {
            lines.add("It cannot run on the cluster as it is: " + why.message() + ".");
            lines.add("It starts by itself once the cluster allows it; or cancel it and ask for something else.");
            return lines;
        }
        if (!why.message().isEmpty()) {
            lines.add(why.message());
        }
        lines.add("It needs " + Count.of(report.size().nodes(), "node")
                + (demand.shape().exclusive() && !demand.isHeterogeneous() ? " to itself" : "") + " in partition "
                + report.partition() + ", with "
                + Sentences.amount(report.size()) + " in all, "
                + (demand.shape().gres().isEmpty() || demand.isHeterogeneous()
                        ? ""
                        : demand.shape().gres() + " on each node, ")
                + (demand.shape().licenses().isEmpty()
                        ? ""
                        : "the licences " + demand.shape().licenses() + ", ")
                + (report.timeLimit().isUnlimited()
                        ? "and has no time limit."
                        : "for up to " + Sentences.limit(report.timeLimit()) + "."));
        List<String> out = suitable.stream()
                .filter(host -> host.service() != Host.Service.OPEN && !isAsleep(host))
                .map(Host::name)
                .toList();
        if (!out.isEmpty()) {
            lines.add("Of the nodes that would do, these take no jobs now: " + new HostList(out) + ".");
        }
        List<String> asleep = suitable.stream()
                .filter(WaitExplanation::isAsleep)
                .map(Host::name)
                .toList();
        if (!asleep.isEmpty()) {
            lines.add("These would do, and are woken when needed: " + new HostList(asleep) + ".");
        }
        var placement = new Placement(demand, now);
        lines.addAll(placement.lines(suitable, site.settings().killGrace()));
        Optional.ofNullable(planned).ifPresent(estimate -> {
            if (scheduler.victimsOf(id).isPresent() || why.reason() == Reason.NODES_POWERING_UP) {
                tellWhen(estimate, now);
                return;
            }
            List<Host> open = suitable.stream()
                    .filter(host -> host.service() == Host.Service.OPEN && demand.mayStartOn(host, now.toEpochMilli()))
                    .toList();
            if (demand.isHeterogeneous()) {
                tellOfParts(open);
            } else if (!open.isEmpty()) {
                tellWhatIsFree(open);
            }
            List<JobId> ahead = scheduler.ahead(id, now);
            lines.add(
                    ahead.isEmpty() ? "No waiting job is ahead of it." : "Ahead of it: " + Sentences.jobs(ahead) + ".");
            tellWhen(estimate, now);
            if (!demand.isHeterogeneous()
                    && Obstacles.whyWaiting(site, demand, now).isEmpty()) {
                lines.add(placement.advice(open).orElseGet(() -> advice(open, ahead.isEmpty())));
            }
        });
        return lines;
    }

    private void tellOfParts(List<Host> open) {
        for (int at = 0; at < report.parts().size(); at++) {
            HetPart part = report.parts().get(at);
            Demand own = demand.parts().get(at);
            boolean fits =
                    Gang.fits(own, open.stream().filter(own.pool()::contains).toList(), Host::free);
            lines.add("Part " + at + " needs " + Count.of(part.size().nodes(), "node") + " in partition "
                    + part.partition() + ", with " + Sentences.amount(part.size()) + ". "
                    + (fits ? "Alone it would fit now." : "There is no room for it now."));
        }
        lines.add("The parts start together, and share no node.");
    }

    private static boolean isAsleep(Host host) {
        return host.sleep() != null && host.service() != Host.Service.OUT;
    }

    private void tellWhatIsFree(List<Host> open) {
        int cpus = open.stream()
                .mapToInt(host -> host.free().cores() * demand.cpusPerCore(host))
                .sum();
        long megabytes =
                open.stream().mapToLong(host -> host.free().megabytes()).sum();
        int gpus = open.stream().mapToInt(this::freeGpus).sum();
        String free = wantsGpus() && gpus == 0
                ? Sentences.amount(cpus, new Memory(megabytes), 0) + ", and no GPU"
                : Sentences.amount(cpus, new Memory(megabytes), wantsGpus() ? gpus : 0);
        lines.add("Free now on the " + Count.of(open.size(), "node") + " that would do: " + free + ". " + room(open));
        for (String name : demand.shape().gres().counts().keySet()) {
            long most = open.stream()
                    .mapToLong(host -> host.free().resources().of(name))
                    .max()
                    .orElse(0);
            lines.add("The most " + name + " that is free on one of them is " + Resources.text(most) + ".");
        }
    }

    private String room(List<Host> open) {
        if (Gang.fits(demand, open, Host::free)) {
            return "That would be enough.";
        }
        long withRoom = open.stream()
                .filter(host -> demand.capacity(host, host.free()) > 0)
                .count();
        return withRoom == 0
                ? "No node has room for it."
                : "Only a part of it would fit, on " + Count.of(withRoom, "node") + ".";
    }

    private int freeGpus(Host host) {
        return Long.bitCount(host.free().gpus() & demand.gpusOn(host));
    }

    private boolean wantsGpus() {
        return demand.shape().gpus().isAsked();
    }

    private void tellWhen(Estimate estimate, Instant now) {
        var nodes = new HostList(estimate.nodes());
        Set<String> names = Set.copyOf(estimate.nodes());
        List<JobId> running = suitable.stream()
                .filter(host -> names.contains(host.name()))
                .flatMap(host -> host.tenants().stream())
                .distinct()
                .sorted()
                .toList();
        if (!running.isEmpty()) {
            lines.add("It is planned for " + nodes + ", now in use by " + Sentences.jobs(running) + ".");
        }
        Instant start = estimate.start();
        if (start == null) {
            lines.add("When it should start is not known, since it waits for jobs that have no time limit.");
        } else if (estimate.reserved()) {
            lines.add("It should start within " + Sentences.between(now, start) + " on " + nodes
                    + ". That start is reserved: no job behind it may delay it.");
        } else {
            lines.add("It should start in about " + Sentences.between(now, start) + " on " + nodes
                    + ", if all jobs run to their limits.");
        }
    }

    private String advice(List<Host> open, boolean isFirst) {
        Shape shape = demand.shape();
        String time = report.timeLimit().isUnlimited() ? "a --time limit" : "a shorter --time";
        if (report.status().why().reason() == Reason.LICENSES) {
            return "It is short of licences, which other jobs give back when they end.";
        }
        if (Gang.fits(demand, open, Host::free)) {
            return "What is free is kept for jobs ahead of it. With " + time + " it may run before they start.";
        }
        if (open.size() < demand.minNodes() && suitable.stream().noneMatch(WaitExplanation::isAsleep)) {
            return "It is short of nodes that take jobs now. One that has only just gone silent is expected back.";
        }
        List<String> lacking = shape.gres().counts().keySet().stream()
                .filter(name -> open.stream()
                                .filter(host -> host.free().resources().of(name)
                                        >= shape.gres().of(name))
                                .count()
                        < demand.minNodes())
                .toList();
        if (!lacking.isEmpty()) {
            return "It is short of " + String.join(" and ", lacking) + "." + sooner("less with --gres", anyNode());
        }
        if (open.stream().filter(host -> freeGpus(host) >= demand.leastGpus()).count() < demand.minNodes()
                || (!shape.exclusive()
                        && open.stream().mapToInt(this::freeGpus).sum()
                                < report.size().gpus())) {
            return "It is short of GPUs."
                    + sooner(
                            report.size().gpus() > report.size().nodes() ? "fewer" : "",
                            shape.gpus().model().isEmpty() ? "" : "any model",
                            anyNode());
        }
        if (shape.exclusive()) {
            return "Without --exclusive it could share nodes, and may start sooner.";
        }
        if (Gang.fits(
                demand,
                open,
                host -> new Room(
                        host.free().cores(),
                        host.offered().megabytes(),
                        host.free().gpus(),
                        host.free().resources()))) {
            return "It is short of memory only."
                    + sooner(
                            shape.memoryPerCpu().isPresent()
                                    ? "less with --mem-per-cpu"
                                    : shape.gpus().memoryPerGpu().isPresent()
                                            ? "less with --mem-per-gpu"
                                            : "less with --mem",
                            anyNode());
        }
        return "It is short of CPUs." + sooner(report.size().cpus() > 1 ? "fewer" : "", anyNode(), isFirst ? "" : time);
    }

    private String anyNode() {
        return demand.shape().nodeList().isEmpty() ? "" : "any node instead of --nodelist";
    }

    /** Names only the changes that this job can make; the others are empty. */
    private static String sooner(String... changes) {
        String list = Stream.of(changes).filter(change -> !change.isEmpty()).collect(Collectors.joining(", or for "));
        return list.isEmpty() ? "" : " Asking for " + list + (list.contains(",") ? "," : "") + " may start it sooner.";
    }
}
