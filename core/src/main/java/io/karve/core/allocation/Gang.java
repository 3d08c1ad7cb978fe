package io.karve.core.allocation;

import io.karve.jobspec.value.Constraint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Chooses a job's nodes from the room that each has, and spreads its tasks over them. */
public final class Gang {
    /** A node that could take so many units in this room. */
    public record Offer(Host host, Room room, int capacity) {}

    private final Demand demand;
    private final List<Offer> required = new ArrayList<>();
    private final List<Offer> others = new ArrayList<>();

    private boolean switched;
    private boolean sparesSleepers = true;

    private Gang(Demand demand, List<Host> hosts, Function<Host, Room> roomOf) {
        this.demand = demand;
        for (Host host : hosts) {
            Room room = roomOf.apply(host);
            int capacity = demand.capacity(host, room);
            if (capacity > 0) {
                add(new Offer(host, room, capacity));
            }
        }
    }

    private Gang(Demand demand, List<Offer> offers) {
        this.demand = demand;
        offers.forEach(this::add);
    }

    private void add(Offer offer) {
        (!demand.required().isEmpty() && demand.required().contains(offer.host().name()) ? required : others)
                .add(offer);
        switched |= !offer.host().switches.isEmpty();
    }

    static boolean fits(Demand demand, List<Offer> offers) {
        return new Gang(demand, offers).fewestNodes() > 0;
    }

    public static boolean fits(Demand demand, List<Host> hosts, Function<Host, Room> roomOf) {
        return new Gang(demand, hosts, roomOf).fewestNodes() > 0;
    }

    /** A range of nodes gets as many as there are; a job that names no count gets the fewest. In host list order. */
    public static Optional<List<Claim>> choose(Demand demand, List<Host> hosts, Function<Host, Room> roomOf) {
        Constraint preferred = demand.shape().particulars().prefer();
        if (preferred.equals(Constraint.NONE)) {
            return among(demand, hosts, roomOf);
        }
        List<Host> better = hosts.stream()
                .filter(host -> preferred.matches(host.config().features()))
                .toList();
        return among(demand, better, roomOf).or(() -> among(demand, hosts, roomOf));
    }

    private static Optional<List<Claim>> among(Demand demand, List<Host> hosts, Function<Host, Room> roomOf) {
        if (demand.maxNodes() == 1) {
            return tightest(demand, hosts, roomOf).map(offer -> over(demand, List.of(offer)));
        }
        var gang = new Gang(demand, hosts, roomOf);
        int nodes = gang.wantedNodes();
        return nodes > 1 && gang.switched ? gang.underFewestSwitches(nodes) : gang.claims(nodes);
    }

    /** Most jobs want one node, and then most nodes can be passed over without working out what they hold. */
    private static Optional<Offer> tightest(Demand demand, List<Host> hosts, Function<Host, Room> roomOf) {
        Comparator<Offer> tightness = tightness(demand, true);
        Offer best = null;
        for (Host host : hosts) {
            var offer = new Offer(host, roomOf.apply(host), (int) demand.leastUnits());
            if ((best == null || tightness.compare(offer, best) < 0)
                    && demand.capacity(host, offer.room()) >= offer.capacity()) {
                best = offer;
            }
        }
        return Optional.ofNullable(best);
    }

    private int wantedNodes() {
        int fewest = fewestNodes();
        return fewest > 0 && demand.shape().wantsMostNodes() ? mostNodes() : fewest;
    }

    /** A range gives up nodes only to meet --switches. A job that names no count takes more nodes for fewer switches. */
    private Optional<List<Claim>> underFewestSwitches(int nodes) {
        var fabric = new Fabric(
                demand, Stream.concat(required.stream(), others.stream()).toList());
        return (demand.shape().wantsMostNodes() && nodes > demand.minNodes()
                        ? fabric.narrowed(Math.clamp(fabric.mostNodes(), demand.minNodes(), nodes))
                        : Optional.<List<Offer>>empty())
                .or(() -> fabric.narrowed(demand.minNodes()))
                .map(offers -> new Gang(demand, offers))
                .flatMap(near -> near.claims(near.wantedNodes()));
    }

    /** On idle nodes. Limits judge a job by this, so it must not turn on which of them are asleep. */
    static Optional<List<Claim>> narrowest(Demand demand, List<Host> hosts) {
        var gang = new Gang(demand, hosts, Host::offered);
        gang.sparesSleepers = false;
        return gang.claims(gang.fewestNodes());
    }

    private int mostNodes() {
        return Math.min(demand.maxNodes(), required.size() + others.size());
    }

    /** 0 if no count of nodes will do. */
    private int fewestNodes() {
        if (required.size() < demand.required().size() || mostNodes() < demand.minNodes()) {
            return 0;
        }
        int[] capacities = others.stream().mapToInt(Offer::capacity).sorted().toArray();
        long units = capacityOf(required);
        int nodes = required.size();
        for (int next = capacities.length - 1; nodes < demand.minNodes() || units < demand.leastUnits(); next--) {
            if (nodes == mostNodes()) {
                return 0;
            }
            units += capacities[next];
            nodes++;
        }
        return nodes;
    }

    private static long capacityOf(List<Offer> offers) {
        return offers.stream().mapToLong(Offer::capacity).sum();
    }

    private Optional<List<Claim>> claims(int nodes) {
        if (nodes == 0) {
            return Optional.empty();
        }
        List<Offer> chosen = new ArrayList<>(required);
        chosen.addAll(pick(nodes, (int) demand.division().units(nodes)));
        return Optional.of(over(demand, chosen));
    }

    /** Spreads the job over all of these, which must be enough. In host list order. */
    public static List<Claim> over(Demand demand, List<Offer> offers) {
        Offer[] chosen = offers.toArray(Offer[]::new);
        Arrays.sort(chosen, Comparator.comparingInt(offer -> offer.host().number()));
        int[] capacities = new int[chosen.length];
        Arrays.setAll(capacities, i -> chosen[i].capacity());
        int[] spread = Spread.evenly((int) demand.division().units(chosen.length), capacities);
        Division.Part[] parts = demand.division().parts(spread);
        var claims = new Claim[chosen.length];
        Arrays.setAll(claims, i -> demand.claim(chosen[i].host(), chosen[i].room(), spread[i], parts[i]));
        return List.of(claims);
    }

    /** The tightest nodes that allow an even spread, and failing that the roomiest. */
    private List<Offer> pick(int nodes, int units) {
        int wanted = nodes - required.size();
        if (wanted == 0) {
            return List.of();
        }
        int even = Math.ceilDiv(units, nodes);
        long onRequired = required.stream()
                .mapToLong(offer -> Math.min(even, offer.capacity()))
                .sum();
        long each = Math.ceilDiv(units - onRequired, wanted);
        List<Offer> ample =
                others.stream().filter(offer -> offer.capacity() >= each).toList();
        Comparator<Offer> tightness = tightness(demand, sparesSleepers);
        if (ample.size() < wanted) {
            return others.stream()
                    .sorted(Comparator.comparingInt(Offer::capacity).reversed().thenComparing(tightness))
                    .limit(wanted)
                    .toList();
        }
        return wanted == 1
                ? List.of(Collections.min(ample, tightness))
                : ample.stream().sorted(tightness).limit(wanted).toList();
    }

    /** Lets nodes sleep, and keeps GPU nodes for the jobs that need them, whole nodes whole, and reservations off idle nodes. */
    private static Comparator<Offer> tightness(Demand demand, boolean sparesSleepers) {
        boolean wantsGpus = demand.shape().gpus().isAsked();
        return (one, other) -> {
            if (sparesSleepers && one.host.drowsiness() != other.host.drowsiness()) {
                return one.host.drowsiness() - other.host.drowsiness();
            }
            int order = wantsGpus
                    ? Long.bitCount(one.room.gpus()) - Long.bitCount(other.room.gpus())
                    : Long.bitCount(one.host.offered().gpus())
                            - Long.bitCount(other.host.offered().gpus());
            order = order != 0 ? order : one.room.cores() - other.room.cores();
            order = order != 0
                    ? order
                    : one.host.free().cores() - other.host.free().cores();
            return order != 0 ? order : Long.compare(one.room.megabytes(), other.room.megabytes());
        };
    }
}
