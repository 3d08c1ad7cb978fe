package io.karve.operator.reservations;

import io.karve.core.cluster.Event;
import io.karve.core.reservations.Surveyor;
import io.karve.core.site.ReservationConfig;
import io.karve.crds.reservation.KarveReservation;
import io.karve.crds.reservation.ReservationSpec;
import io.karve.crds.reservation.ReservationStatus;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.operator.loop.Feed;
import io.karve.operator.loop.Loop;
import io.karve.operator.loop.Register;
import io.karve.operator.site.Partitions;
import io.karve.operator.site.Site;
import io.karve.operator.store.Conditions;
import io.karve.operator.store.Flaws;
import io.karve.operator.store.ResourceApi;
import io.karve.operator.store.StatusWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The Reservation resources, resolved against the nodes. Only the loop calls this. */
public final class Reservations {
    /** On one that scontrol made, which is deleted after its end. Its value is the command's retry key. */
    static final String MADE_BY_COMMAND = "karve.io/command";

    private static final Duration KEPT_AFTER_END = Duration.ofMinutes(5);

    /** Jobs in the way are looked for again so often, which spares a write for each that ends. */
    private static final Duration SECOND_LOOK = Duration.ofSeconds(10);

    static final class Entry extends Register.Entry<KarveReservation, ReservationStatus> {
        /** Absent while it cannot be used. */
        @Nullable
        Plot plot;

        /** Those that Karve has chosen for it, which its status keeps through a restart. */
        List<String> nodes;

        Entry(StatusWriter.Slot slot, KarveReservation resource) {
            super(slot, resource);
            ReservationStatus status = resource.getStatus();
            nodes = status == null || status.nodes() == null
                    ? List.of()
                    : HostList.parse(status.nodes()).names();
        }

        String name() {
            return Objects.requireNonNullElse(
                    resource().getSpec().slurmName(), resource().getMetadata().getName());
        }

        Optional<ReservationConfig> config() {
            return Optional.ofNullable(plot).map(usable -> usable.keeping(nodes));
        }

        Conditions conditions() {
            ReservationStatus status = status();
            return new Conditions(status == null ? null : status.conditions());
        }
    }

    private final Loop loop;
    private final ResourceApi api;
    private final Site site;
    private final Partitions partitions;
    private final Register<KarveReservation, Entry> register;
    private boolean told;
    private @Nullable Future<?> nextReview;

    public Reservations(Loop loop, StatusWriter writer, ResourceApi api, Site site, Partitions partitions) {
        this.loop = loop;
        this.api = api;
        this.site = site;
        this.partitions = partitions;
        register = new Register<>(loop, writer, Entry::new, this::resolve);
        site.onChange(register::resolveSoon);
        partitions.onResolved(this::resolve);
    }

    public Feed<KarveReservation> feed() {
        return register.feed();
    }

    /** Of two with one Slurm name, the older has it. */
    void resolve() {
        var names = new HashSet<String>();
        for (Entry entry : oldestFirst()) {
            try {
                Flaws.requireWholeSpec(entry.resource());
                if (!names.add(entry.name())) {
                    throw new InvalidInputException(
                            "another Reservation is already called " + entry.name() + "; delete one of them");
                }
                entry.plot = plot(entry.name(), entry.resource().getSpec(), entry.created());
            } catch (RuntimeException e) {
                entry.plot = null;
                entry.publish(new ReservationStatus(
                        entry.resource().getMetadata().getGeneration(),
                        "Invalid",
                        null,
                        null,
                        null,
                        entry.conditions().ready(Flaws.problemOf(e))));
            }
        }
        tell();
    }

    private void tell() {
        List<Entry> entries = oldestFirst();
        if (told || !entries.isEmpty()) {
            told = !entries.isEmpty();
            loop.tell(new Event.ReservationsPut(
                    entries.stream().flatMap(entry -> entry.config().stream()).toList()));
            loop.afterDeciding(this::review);
        }
    }

    Plot plot(String name, ReservationSpec spec, Instant created) {
        return Plot.of(name, spec, created, site.timeZone(), partitions);
    }

    List<Entry> oldestFirst() {
        return register.oldestFirst().stream()
                .filter(entry -> entry.resource().getSpec() != null)
                .toList();
    }

    private void review() {
        Instant now = Loop.now();
        Surveyor surveyor = loop.machine().surveyor();
        var due = new TreeSet<Instant>();
        for (Entry entry : oldestFirst()) {
            Plot plot = entry.plot;
            if (plot == null) {
                continue;
            }
            ReservationConfig config = plot.chosen(surveyor, entry.nodes, now);
            boolean chose = !config.equals(plot.keeping(entry.nodes));
            entry.nodes = config.nodes();
            if (chose) {
                // The next one must choose in the knowledge of this choice.
                tell();
                return;
            }
            var standing = Standing.of(plot, config, surveyor, now);
            entry.publish(standing.status(entry.resource().getMetadata().getGeneration(), entry.conditions()));
            config.schedule()
                    .edgeAfter(now)
                    .or(() -> expire(entry, config, now))
                    .ifPresent(due::add);
            if (!standing.inTheWay().isEmpty()) {
                due.add(now.plus(SECOND_LOOK));
            }
        }
        if (nextReview != null) {
            nextReview.cancel(false);
        }
        nextReview = due.isEmpty() ? null : loop.after(Duration.between(now, due.first()), this::tell);
    }

    /** Says when to look again. One from Git stays, since it would only be applied again. */
    private Optional<Instant> expire(Entry entry, ReservationConfig config, Instant now) {
        if (!entry.resource().getMetadata().getAnnotations().containsKey(MADE_BY_COMMAND)) {
            return Optional.empty();
        }
        Instant expiry = config.schedule().end().toInstant().plus(KEPT_AFTER_END);
        if (now.isBefore(expiry)) {
            return Optional.of(expiry);
        }
        Thread.ofVirtual().name("reservation-expiry").start(() -> api.delete(entry.ref()));
        return Optional.of(now.plus(KEPT_AFTER_END));
    }
}
