package io.karve.operator.reservations;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.karve.core.reservations.Surveyor;
import io.karve.crds.reservation.KarveReservation;
import io.karve.crds.reservation.ReservationSpec;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.operator.election.Tenure;
import io.karve.operator.identity.Caller;
import io.karve.operator.loop.Loop;
import io.karve.operator.site.Site;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.ReservationEdit;
import io.karve.protocol.gateway.ReservationView;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reservations as scontrol and sinfo see and edit them. */
public final class ReservationCalls {
    private static final int UNPROCESSABLE = 422;

    private final Loop loop;
    private final Site site;
    private final Reservations reservations;
    private final KubernetesClient client;
    private final Tenure tenure;

    public ReservationCalls(Loop loop, Site site, Reservations reservations, KubernetesClient client, Tenure tenure) {
        this.loop = loop;
        this.site = site;
        this.reservations = reservations;
        this.client = client;
        this.tenure = tenure;
    }

    public Object answer(Caller caller, GatewayCall.AboutReservations<?> call) {
        return switch (call) {
            case GatewayCall.ListReservations _ -> loop.ask(this::list);
            case GatewayCall.CreateReservation create -> change(caller, () -> create(create));
            case GatewayCall.UpdateReservation update -> change(caller, () -> update(update));
            case GatewayCall.DeleteReservation delete -> change(caller, () -> delete(delete.name()));
        };
    }

    private GatewayCall.Reservations list() {
        Instant now = Loop.now();
        Map<String, Integer> cores = loop.machine().nodes().stream()
                .collect(Collectors.toMap(
                        node -> node.config().name(), node -> node.offered().cores()));
        var views = new ArrayList<ReservationView>();
        for (Reservations.Entry entry : reservations.oldestFirst()) {
            entry.config()
                    .ifPresent(config -> config.schedule()
                            .at(now)
                            .ifPresent(window -> views.add(new ReservationView(
                                    config.name(),
                                    window.start(),
                                    window.end(),
                                    window.hasBegun(now),
                                    config.nodes(),
                                    config.nodes().stream()
                                            .mapToInt(node -> cores.getOrDefault(node, 0))
                                            .sum(),
                                    entry.resource().getSpec().nodeCount() == null,
                                    config.partition(),
                                    Edits.flagsOf(entry.resource().getSpec()),
                                    config.guests().users(),
                                    config.guests().groups(),
                                    config.guests().accounts()))));
        }
        return new GatewayCall.Reservations(views);
    }

    /** One at a time, so that each is checked against the last. */
    private synchronized Object change(Caller caller, Supplier<Object> work) {
        caller.requireAdmin("change reservations");
        try {
            tenure.require();
            return work.get();
        } catch (KubernetesClientException e) {
            boolean refused = e.getCode() == UNPROCESSABLE || e.getCode() == HttpURLConnection.HTTP_FORBIDDEN;
            throw new CallException(
                    refused ? CallException.Kind.INVALID : CallException.Kind.UNAVAILABLE,
                    "the reservation could not be stored: "
                            + (e.getStatus() == null
                                    ? e.getMessage()
                                    : e.getStatus().getMessage()));
        }
    }

    private GatewayCall.Named create(GatewayCall.CreateReservation call) {
        Optional<String> earlier = loop.ask(() -> reservations.oldestFirst().stream()
                .filter(entry -> call.key()
                        .equals(entry.resource().getMetadata().getAnnotations().get(Reservations.MADE_BY_COMMAND)))
                .map(Reservations.Entry::name)
                .findFirst());
        if (earlier.isPresent()) {
            return new GatewayCall.Named(earlier.get());
        }
        var edits = new Edits(call.edit(), site.timeZone());
        String name = call.name().isEmpty() ? loop.ask(() -> freeName(edits.applyTo(Edits.BLANK, null))) : call.name();
        if (!name.matches(ReservationSpec.NAME) || resourceName(name).isEmpty()) {
            throw new InvalidInputException("a reservation's name may have only letters, digits and _ . + -");
        }
        ReservationSpec spec = edits.applyTo(Edits.BLANK, name.equals(resourceName(name)) ? null : name);
        loop.ask(() -> {
            if (isTaken(name)) {
                throw new InvalidInputException(
                        "Duplicate reservation name: " + name + "; update or delete that one, or choose another name");
            }
            return check(name, spec, Loop.now(), call.edit(), null);
        });
        var resource = new KarveReservation();
        resource.setMetadata(new ObjectMetaBuilder()
                .withName(resourceName(name))
                .addToAnnotations(Reservations.MADE_BY_COMMAND, call.key())
                .build());
        resource.setSpec(spec);
        KarveReservation stored = client.resource(resource).create();
        takeIn(() -> reservations.feed().accept(stored));
        return new GatewayCall.Named(name);
    }

    private static String resourceName(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-").replaceAll("^-|-$", "");
    }

    private boolean isTaken(String name) {
        return reservations.oldestFirst().stream()
                .anyMatch(entry -> entry.name().equals(name)
                        || entry.resource().getMetadata().getName().equals(resourceName(name)));
    }

    /** After its first account, user or group, as in Slurm. */
    private String freeName(ReservationSpec spec) {
        String stem = Stream.of(spec.accounts(), spec.users(), spec.groups())
                .flatMap(List::stream)
                .findFirst()
                .orElse("maint")
                .replaceAll("\\W", "_");
        return Stream.iterate(1, number -> number + 1)
                .map(number -> stem + "_" + number)
                .filter(name -> !isTaken(name))
                .findFirst()
                .orElseThrow();
    }

    private Call.Done update(GatewayCall.UpdateReservation call) {
        KarveReservation resource =
                client.resource(loop.ask(() -> find(call.name()).resource())).require();
        ReservationSpec spec = new Edits(call.edit(), site.timeZone())
                .applyTo(resource.getSpec(), resource.getSpec().slurmName());
        loop.ask(() -> {
            Reservations.Entry entry = find(call.name());
            return check(call.name(), spec, entry.created(), call.edit(), entry);
        });
        resource.setSpec(spec);
        KarveReservation stored = client.resource(resource).update();
        takeIn(() -> reservations.feed().accept(stored));
        return new Call.Done();
    }

    private Call.Done delete(String name) {
        KarveReservation resource = loop.ask(() -> {
            KarveReservation found = find(name).resource();
            if (loop.machine().jobs(Loop.now()).stream()
                    .anyMatch(job -> !job.status().phase().isFinal()
                            && job.job().request().get(Field.RESERVATION).equals(Optional.of(name)))) {
                throw new InvalidInputException("Requested reservation is in use; cancel its jobs with scancel -R "
                        + name + ", or end it with EndTime=now");
            }
            return found;
        });
        client.resource(resource).delete();
        takeIn(reservations.feed().onDeletion(resource));
        return new Call.Done();
    }

    private Reservations.Entry find(String name) {
        return reservations.oldestFirst().stream()
                .filter(entry -> entry.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new CallException(
                        CallException.Kind.NOT_FOUND,
                        "Requested reservation is invalid: there is no reservation " + name));
    }

    /** So that the admin's next command finds it, with its nodes chosen. */
    private void takeIn(Runnable change) {
        loop.ask(() -> {
            change.run();
            reservations.resolve();
            return true;
        });
        loop.ask(() -> true);
    }

    /** What an applied resource would only be warned of is refused, unless it was so before the edit. */
    private Standing check(
            String name,
            ReservationSpec spec,
            Instant created,
            ReservationEdit edit,
            Reservations.@Nullable Entry entry) {
        Instant now = Loop.now();
        Surveyor surveyor = loop.machine().surveyor();
        Plot plot = reservations.plot(name, spec, created);
        var after =
                Standing.of(plot, plot.chosen(surveyor, entry == null ? List.of() : entry.nodes, now), surveyor, now);
        Optional<Standing> before = Optional.ofNullable(entry)
                .flatMap(Reservations.Entry::config)
                .map(config -> Standing.of(plot, config, surveyor, now));
        if (entry == null && after.hasEnded()) {
            throw new InvalidInputException("Invalid time specified: it would have ended already");
        }
        if (!spec.maintenance()
                && Stream.of(spec.users(), spec.groups(), spec.accounts()).allMatch(List::isEmpty)) {
            throw new InvalidInputException(
                    "say whom it is for with Users=, Groups= or Accounts=, or give Flags=MAINT");
        }
        refuse(after.shortage()
                .filter(_ ->
                        entry == null || edit.nodes() != null || edit.nodeCount() != null || edit.partition() != null));
        refuse(after.overlapping()
                .filter(_ -> !spec.maintenance()
                        && !edit.flags().contains(ReservationEdit.Flag.OVERLAP)
                        && !before.map(Standing::overlaps).orElse(List.of()).containsAll(after.overlaps()))
                .map(words -> "Requested reservation overlaps with another reservation: " + words
                        + "; Flags=OVERLAP allows that"));
        refuse(after.jobs()
                .filter(_ -> !edit.flags().contains(ReservationEdit.Flag.IGNORE_JOBS)
                        && !Set.copyOf(before.map(Standing::inTheWay).orElse(List.of()))
                                .containsAll(after.inTheWay()))
                .map(words -> "Requested nodes are busy: " + words + "; Flags=IGNORE_JOBS allows that"));
        return after;
    }

    private static void refuse(Optional<String> problem) {
        if (problem.isPresent()) {
            throw new InvalidInputException(problem.get());
        }
    }
}
