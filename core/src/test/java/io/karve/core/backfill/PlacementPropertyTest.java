package io.karve.core.backfill;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Host;
import io.karve.core.allocation.Site;
import io.karve.core.site.ReservationConfig;
import io.karve.core.site.Schedule;
import io.karve.core.site.Settings;
import io.karve.core.site.Sites;
import io.karve.jobspec.value.JobId;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Plans for jobs of whole nodes among reservations and switches, against trying every hour. */
class PlacementPropertyTest {
    private static final int SEEDS = 150;
    private static final int NODES = 7;
    private static final int HOURS = 24 * 20;
    private static final long HOUR = Duration.ofHours(1).toMillis();
    private static final ZonedDateTime ZERO = Instant.EPOCH.atZone(ZoneOffset.UTC);

    private record Booked(String name, Set<Integer> nodes, int from, int length, boolean daily, boolean maintenance) {
        boolean isOn(int hour) {
            return hour >= from && (daily ? (hour - from) % 24 : hour - from) < length;
        }

        ReservationConfig config() {
            return new ReservationConfig(
                    name,
                    nodes.stream().map(node -> "n" + node).toList(),
                    null,
                    new Schedule(
                            ZERO.plusHours(from),
                            ZERO.plusHours(from + length),
                            true,
                            daily ? Schedule.Repeat.DAILY : null),
                    maintenance,
                    new ReservationConfig.Guests(List.of(), List.of(), List.of()));
        }
    }

    /** The reservation may be null, and no limit on switches is NODES. */
    private record Wish(int nodes, int hours, Booked own, int switches) {}

    private static final class World {
        final Random random;
        final Site site = new Site();
        final List<Booked> booked = new ArrayList<>();
        final int[] leaves;
        final boolean[][] taken = new boolean[NODES][2 * HOURS];

        World(long seed) {
            random = new Random(seed * 7919);
            leaves = random.ints(NODES, 0, 3).toArray();
            site.put(new Settings(Duration.ZERO, Duration.ZERO, Duration.ZERO, 8));
            IntStream.range(0, NODES)
                    .forEach(node ->
                            site.setService(site.put(Sites.node("n" + node).build()), Host.Service.OPEN, "boot"));
            site.put(Sites.partition("main", "n[0-6]").build());
            site.putSwitches(IntStream.range(0, NODES)
                    .boxed()
                    .collect(Collectors.toMap(node -> "n" + node, node -> List.of("s" + leaves[node]))));
            for (int i = random.nextInt(4); i > 0; i--) {
                booked.add(new Booked(
                        "r" + i,
                        random.ints(4, 0, NODES).boxed().collect(Collectors.toSet()),
                        random.nextInt(30),
                        random.nextInt(1, 20),
                        random.nextBoolean(),
                        random.nextInt(3) == 0));
            }
            site.putReservations(booked.stream().map(Booked::config).toList());
        }

        Wish wish() {
            return new Wish(
                    random.nextInt(1, 5),
                    random.nextInt(1, 12),
                    booked.isEmpty() || random.nextInt(3) > 0 ? null : booked.get(random.nextInt(booked.size())),
                    random.nextInt(3) == 0 ? random.nextInt(1, 3) : NODES);
        }

        Demand demand(Wish wish) {
            return site.demand(Sites.request("exclusive=true nodes=" + wish.nodes() + " timeLimit=" + wish.hours() + "h"
                    + (wish.own() == null ? "" : " reservation=" + wish.own().name())
                    + (wish.switches() == NODES ? "" : " switches=" + wish.switches())));
        }

        boolean isFree(Wish wish, int node, int start) {
            Booked own = wish.own();
            return IntStream.range(start, start + wish.hours())
                    .allMatch(hour -> !taken[node][hour]
                            && (own == null || (own.nodes().contains(node) && own.isOn(hour)))
                            && booked.stream()
                                    .filter(other -> other.nodes().contains(node) && other.isOn(hour))
                                    .allMatch(other -> own != null && (own.maintenance() || !other.maintenance())));
        }

        /** More than NODES if too few nodes are free. */
        int fewestLeaves(Wish wish, int start) {
            int[] free = new int[3];
            IntStream.range(0, NODES).filter(node -> isFree(wish, node, start)).forEach(node -> free[leaves[node]]++);
            Arrays.sort(free);
            return IntStream.rangeClosed(1, 3)
                    .filter(count -> Arrays.stream(free, 3 - count, 3).sum() >= wish.nodes())
                    .findFirst()
                    .orElse(NODES + 1);
        }
    }

    @Test
    void aJobIsPlannedAtTheFirstHourThatReservationsAllowAndUnderTheFewestLeaves() {
        for (int seed = 0; seed < SEEDS; seed++) {
            var world = new World(seed);
            var plan = new Plan(world.site, 0);
            for (int id = 1; id <= 8; id++) {
                Wish wish = world.wish();
                Demand demand = world.demand(wish);
                Optional<Slot> slot = plan.earliest(0, demand, null).filter(found -> found.start() < HOURS * HOUR);
                int first = IntStream.range(0, HOURS)
                        .filter(hour -> world.fewestLeaves(wish, hour) <= wish.switches())
                        .findFirst()
                        .orElse(-1);

                assertThat(slot.map(Slot::start).orElse(-HOUR))
                        .as("seed %d, %s", seed, wish)
                        .isEqualTo(first * HOUR);
                if (slot.isPresent()) {
                    List<Integer> nodes = slot.get().claims().stream()
                            .map(claim -> Integer.parseInt(claim.host().name().substring(1)))
                            .toList();
                    assertThat(nodes).hasSize(wish.nodes()).allMatch(node -> world.isFree(wish, node, first));
                    assertThat(nodes.stream().map(node -> world.leaves[node]).distinct())
                            .as("seed %d", seed)
                            .hasSize(world.fewestLeaves(wish, first));
                    nodes.forEach(node -> Arrays.fill(world.taken[node], first, first + wish.hours(), true));
                    plan.take(new JobId(id), slot.get(), demand);
                }
            }
        }
    }
}
