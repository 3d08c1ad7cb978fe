package io.karve.core.allocation;

import io.karve.core.job.HetPart;
import io.karve.core.job.Reason;
import io.karve.core.job.Size;
import io.karve.core.job.Why;
import io.karve.jobspec.value.HostList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The parts of a heterogeneous job, which start together, each on nodes of its own. */
public final class Ensemble {
    private final List<Demand> parts;
    private @Nullable List<Host> hosts;
    private @Nullable List<HetPart> least;

    Ensemble(List<Demand> parts) {
        this.parts = List.copyOf(parts);
    }

    List<Demand> parts() {
        return parts;
    }

    /** The nodes that a search must look at, in host list order. */
    public List<Host> candidates() {
        if (hosts == null) {
            hosts = parts.stream()
                    .flatMap(part -> part.candidates().stream())
                    .distinct()
                    .sorted(Comparator.comparingInt(Host::number))
                    .toList();
        }
        return hosts;
    }

    /** How many units of the part the node could take in this room. */
    public static int capacity(Demand part, Host host, Room room) {
        return part.pool().contains(host) ? part.capacity(host, room) : 0;
    }

    /** Part after part. Each gets the nodes that it would as an ordinary job, of those that the others can spare. */
    public Optional<List<Claim>> choose(Function<Host, Room> roomOf) {
        return choose(roomOf, (part, open) -> Gang.choose(part, open, roomOf));
    }

    Optional<List<Claim>> narrowest() {
        return choose(Host::offered, Gang::narrowest);
    }

    private Optional<List<Claim>> choose(
            Function<Host, Room> roomOf, BiFunction<Demand, List<Host>, Optional<List<Claim>>> forPart) {
        return Seating.find(parts, candidates(), roomOf).map(seats -> {
            var claims = new ArrayList<Claim>();
            for (Demand part : parts) {
                seats.values().removeIf(part::equals);
                List<Host> open = part.candidates().stream()
                        .filter(host -> !seats.containsKey(host))
                        .toList();
                for (Claim claim : forPart.apply(part, open).orElseThrow()) {
                    seats.put(claim.host(), part);
                    claims.add(claim);
                }
            }
            return claims;
        });
    }

    public List<HetPart> partsOf(List<Claim> claims) {
        return parts.stream()
                .map(part -> priced(part, Totals.of(part, claimsOf(part, claims))))
                .toList();
    }

    private List<Claim> claimsOf(Demand part, List<Claim> claims) {
        return claims.stream()
                .filter(claim -> parts.get(claim.part()).equals(part))
                .toList();
    }

    /** The least that the parts would get of idle nodes, or what they ask for if they could not start there. */
    public List<HetPart> least() {
        if (least == null) {
            least = narrowest()
                    .map(this::partsOf)
                    .orElseGet(() -> parts.stream()
                            .map(part -> priced(part, part.leastSize()))
                            .toList());
        }
        return least;
    }

    private static HetPart priced(Demand part, Size size) {
        return new HetPart(
                part.partition().name(), size, part.partition().billing().priceOf(size));
    }

    /** Why they cannot start however many others end. A refusal comes before an outage. */
    Optional<Why> standing(Site site) {
        List<Why> own = IntStream.range(0, parts.size())
                .boxed()
                .flatMap(at -> site
                        .standing(parts.get(at))
                        .map(why -> new Why(
                                why.reason(),
                                (why.reason().isRefusal() ? "part " : "Part ") + at + ": " + why.message()))
                        .stream())
                .toList();
        return own.stream()
                .filter(why -> why.reason().isRefusal())
                .findFirst()
                .or(this::refusal)
                .or(() -> own.stream().findFirst())
                .or(
                        () -> fits(host -> host.service() == Host.Service.OUT ? Room.NONE : host.offered())
                                ? Optional.empty()
                                : Optional.of(
                                        new Why(
                                                Reason.REQ_NODE_NOT_AVAIL,
                                                "Its parts need nodes of their own, and too many of those are drained, down or not responding. See sinfo -R for which, and why.")));
    }

    private boolean fits(Function<Host, Room> roomOf) {
        return Seating.find(parts, candidates(), roomOf).isPresent();
    }

    private Optional<Why> refusal() {
        List<Integer> counts =
                parts.stream().map(part -> part.leastSize().nodes()).toList();
        int nodes = counts.stream().mapToInt(Integer::intValue).sum();
        if (nodes > NodeCounts.MOST) {
            return Optional.of(NodeCounts.tooMany(nodes));
        }
        if (fits(Host::installed)) {
            return Optional.empty();
        }
        List<String> suitable = candidates().stream()
                .filter(host -> parts.stream().anyMatch(part -> capacity(part, host, host.installed()) > 0))
                .map(Host::name)
                .toList();
        return Optional.of(new Why(
                Reason.BAD_CONSTRAINTS,
                "the parts of a heterogeneous job share no node, and need "
                        + counts.stream().map(String::valueOf).collect(Collectors.joining(" + "))
                        + " of them, which cannot all be had of the " + Count.of(suitable.size(), "node")
                        + " that would do ("
                        + new HostList(suitable) + "); ask for fewer, or join parts"));
    }
}
