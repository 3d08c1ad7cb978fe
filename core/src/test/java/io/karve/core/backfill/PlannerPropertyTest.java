package io.karve.core.backfill;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.allocation.Claim;
import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Host;
import io.karve.core.allocation.Locality;
import io.karve.core.allocation.Room;
import io.karve.core.allocation.Site;
import io.karve.core.job.Job;
import io.karve.core.job.Start;
import io.karve.core.site.NodeConfig;
import io.karve.core.site.PriorityConfig;
import io.karve.core.site.Settings;
import io.karve.core.site.Sites;
import io.karve.jobspec.request.FurtherParts;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.JobId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlannerPropertyTest {
    private static final int SEEDS = 300;

    private static final class World {
        final Random random;
        final List<NodeConfig> nodes = new ArrayList<>();
        final Site site = new Site();
        final Scheduler scheduler = new Scheduler(site);
        final Map<JobId, ReferencePlan.Wish> waiting = new TreeMap<>();
        long lastId;

        World(long seed, int reservations) {
            random = new Random(seed * 7919);
            site.put(new Settings(Duration.ofSeconds(1), Duration.ZERO, Duration.ZERO, reservations)
                    .withPriority(PriorityConfig.DEFAULT.firstCome()));
            for (int i = random.nextInt(2, 6); i > 0; i--) {
                nodes.add(Sites.node("n" + i)
                        .cores(random.nextInt(2, 9))
                        .gres("scratch", random.nextInt(6))
                        .gpus(Collections.nCopies(random.nextInt(4), "v100").toArray(String[]::new))
                        .build());
                site.setService(site.put(nodes.getLast()), Host.Service.OPEN, "boot");
            }
            site.put(Sites.partition("main", "n[1-5]").build());
        }

        ReferencePlan.Wish wish() {
            int least = random.nextBoolean() ? 1 : random.nextInt(1, 4);
            int gpus = random.nextInt(3) == 0 ? random.nextInt(1, 3) : 0;
            return new ReferencePlan.Wish(
                    least,
                    least + random.nextInt(2),
                    least + random.nextInt(4),
                    random.nextInt(1, 3),
                    500L * random.nextInt(1, 6),
                    gpus,
                    gpus == 0 && random.nextInt(6) == 0 ? 1 : 0,
                    random.nextInt(3) == 0 ? random.nextInt(1, 4) : 0,
                    random.nextInt(8) == 0,
                    "n" + random.nextInt(1, 12),
                    random.nextInt(2, 12));
        }

        /** Two or three parts, with one time. */
        List<ReferencePlan.Wish> parts() {
            long seconds = random.nextInt(2, 12);
            return Stream.generate(this::wish)
                    .filter(wish -> wish.minNodes() < 3)
                    .limit(random.nextInt(2, 4))
                    .map(wish -> new ReferencePlan.Wish(
                            wish.minNodes(),
                            wish.maxNodes(),
                            wish.tasks(),
                            wish.cpusPerTask(),
                            wish.megabytes(),
                            wish.gpus(),
                            wish.gpusPerTask(),
                            wish.scratch(),
                            wish.exclusive(),
                            wish.excluded(),
                            seconds))
                    .toList();
        }

        static JobRequest requestOf(List<ReferencePlan.Wish> parts) {
            return parts.getFirst()
                    .request()
                    .withFurtherParts(parts.stream()
                            .skip(1)
                            .map(part -> part.request().only(FurtherParts.OWN::contains))
                            .toList());
        }

        /** Some shapes repeat, since the queue treats those together. */
        void submit(int count, Instant now) {
            ReferencePlan.Wish wish = wish();
            for (int i = 0; i < count; i++) {
                wish = random.nextInt(3) == 0 ? wish : wish();
                var job = new Job(new JobId(++lastId), Sites.ADA, wish.request(), now, false);
                waiting.put(job.id(), wish);
                scheduler.add(job);
            }
        }

        Map<JobId, Start> pass(Instant now) {
            Map<JobId, Start> started = scheduler.pass(now, (_, _) -> Optional.empty());
            started.keySet().forEach(waiting::remove);
            return started;
        }

        /** Leaves some jobs running and none waiting. */
        ReferencePlan busy() {
            submit(5, Instant.EPOCH);
            pass(Instant.EPOCH);
            waiting.clear();
            scheduler.clear();
            var reference = new ReferencePlan(nodes);
            site.hosts()
                    .forEach(host -> host.tenancies()
                            .forEach(held -> reference.use(host.name(), 0, held.until() / 1000, held.room())));
            return reference;
        }
    }

    private static void enter(ReferencePlan reference, ReferencePlan.Wish wish, Slot slot) {
        assertThat(slot.claims())
                .hasSizeBetween(wish.minNodes(), wish.maxNodes())
                .extracting(Claim::host)
                .doesNotHaveDuplicates();
        assertThat(slot.claims().stream().mapToInt(Claim::tasks).sum()).isEqualTo(wish.tasks());
        for (Claim claim : slot.claims()) {
            Room room = claim.room();
            Room all = claim.host().offered();
            assertThat(claim.tasks()).isPositive();
            assertThat(claim.host().name()).isNotEqualTo(wish.excluded());
            assertThat(room.cores()).isEqualTo(wish.exclusive() ? all.cores() : claim.tasks() * wish.cpusPerTask());
            assertThat(room.megabytes()).isEqualTo(wish.megabytes());
            assertThat(Long.bitCount(room.gpus()))
                    .isEqualTo(
                            wish.exclusive()
                                    ? Long.bitCount(all.gpus())
                                    : wish.gpus() + claim.tasks() * wish.gpusPerTask());
            assertThat(room.resources().of("scratch"))
                    .isEqualTo(wish.exclusive() ? all.resources().of("scratch") : wish.scratch());
            reference.use(claim.host().name(), slot.start() / 1000, slot.start() / 1000 + wish.seconds(), room);
        }
    }

    @Test
    void aPlanFindsTheSameFirstStartAsTryingEverySecondAndEverySetOfNodes() {
        for (int seed = 0; seed < SEEDS; seed++) {
            var world = new World(seed, 8);
            ReferencePlan reference = world.busy();
            var plan = new Plan(world.site, 0);
            for (int i = 0; i < 12; i++) {
                ReferencePlan.Wish wish = world.wish();
                Demand demand = world.site.demand(wish.request());
                Optional<Slot> slot = plan.earliest(0, demand, null);

                assertThat(slot.map(found -> found.start() / 1000).orElse(-1L))
                        .as("seed %d, %s", seed, wish)
                        .isEqualTo(reference.earliest(wish));
                assertThat(world.site.standing(demand).isPresent())
                        .as("refused just when it never fits")
                        .isEqualTo(slot.isEmpty());
                slot.ifPresent(found -> {
                    enter(reference, wish, found);
                    plan.take(new JobId(++world.lastId), found, demand);
                });
            }
        }
    }

    @Test
    void aHeterogeneousJobIsPlannedAsEarlyAsAnySharingOutOfTheNodesAllows() {
        int planned = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            var world = new World(seed, 8);
            ReferencePlan reference = world.busy();
            var plan = new Plan(world.site, 0);
            for (int i = 0; i < 8; i++) {
                List<ReferencePlan.Wish> parts = world.parts();
                Demand demand = world.site.demand(World.requestOf(parts));
                Optional<Slot> slot = plan.earliest(0, demand, null);

                assertThat(slot.map(found -> found.start() / 1000).orElse(-1L))
                        .as("seed %d, %s", seed, parts)
                        .isEqualTo(reference.earliest(parts));
                assertThat(world.site.standing(demand).isPresent())
                        .as("refused just when it never fits")
                        .isEqualTo(slot.isEmpty());
                if (slot.isPresent()) {
                    planned++;
                    List<Claim> claims = slot.get().claims();
                    assertThat(claims).extracting(Claim::host).doesNotHaveDuplicates();
                    IntStream.range(0, parts.size())
                            .forEach(part -> enter(
                                    reference,
                                    parts.get(part),
                                    new Slot(
                                            slot.get().start(),
                                            claims.stream()
                                                    .filter(claim -> claim.part() == part)
                                                    .toList())));
                    plan.take(new JobId(++world.lastId), slot.get(), demand);
                }
            }
        }
        assertThat(planned).isGreaterThan(SEEDS);
    }

    @Test
    void aPassStartsTheSameJobsAsLookingAtEveryJobInTurn() {
        for (int seed = 0; seed < SEEDS; seed++) {
            int reservations = 1 + seed % 3;
            var world = new World(seed, reservations);
            var twin = new World(seed, reservations);
            world.busy();
            ReferencePlan reference = twin.busy();
            world.submit(15, Instant.EPOCH);
            twin.submit(15, Instant.EPOCH);

            var expected = new ArrayList<JobId>();
            var plan = new Plan(twin.site, 0);
            for (var job : twin.waiting.entrySet()) {
                long start = reference.earliest(job.getValue());
                if (start == 0 || (start > 0 && reservations-- > 0)) {
                    Demand demand = twin.site.demand(job.getValue().request());
                    Slot slot = plan.at(start * 1000, demand, demand.pool().hosts(), null)
                            .orElseThrow();
                    enter(reference, job.getValue(), slot);
                    plan.take(job.getKey(), slot, demand);
                    if (start == 0) {
                        twin.site.occupy(
                                job.getKey(),
                                new Start(
                                        Instant.EPOCH,
                                        "main",
                                        demand.timeLimit(),
                                        Locality.carve(demand, slot.claims(), Set.of())));
                        expected.add(job.getKey());
                    }
                }
            }
            assertThat(world.pass(Instant.EPOCH).keySet()).as("seed %d", seed).containsExactlyElementsOf(expected);
        }
    }

    /** When jobs end early, a job that moves up may delay those behind it, so then only the first one's start is sure. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noJobStartsLaterThanItsReservedStart(boolean jobsEndEarly) {
        for (int seed = 0; seed < SEEDS; seed++) {
            var world = new World(seed, jobsEndEarly ? 1 : 4);
            var reserved = new HashMap<JobId, Instant>();
            var ends = new HashMap<JobId, Instant>();
            for (int second = 0; second < 30 || !reserved.isEmpty(); second++) {
                Instant now = Instant.ofEpochSecond(second);
                ends.forEach((job, end) ->
                        world.site.hosts().stream().filter(_ -> end.equals(now)).forEach(host -> host.release(job)));
                world.submit(second < 30 ? world.random.nextInt(3) : 0, now);
                if (second < 30 && world.random.nextInt(4) == 0) {
                    world.scheduler.add(
                            new Job(new JobId(++world.lastId), Sites.ADA, World.requestOf(world.parts()), now, false));
                }
                world.pass(now).forEach((job, start) -> {
                    long most = start.timeLimit().seconds() + 1;
                    ends.put(job, now.plusSeconds(jobsEndEarly ? world.random.nextLong(1, most + 1) : most));
                    reserved.remove(job);
                });
                world.scheduler.outlook(now).estimates().forEach((job, estimate) -> {
                    if (estimate.reserved()) {
                        reserved.putIfAbsent(job, estimate.start());
                    }
                });
                assertThat(reserved.values()).as("seed %d at %d", seed, second).allMatch(now::isBefore);
            }
        }
    }
}
