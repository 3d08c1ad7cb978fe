package io.karve.core.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.karve.core.cluster.Event;
import io.karve.core.job.Exit;
import io.karve.core.job.Job;
import io.karve.core.job.Owner;
import io.karve.core.node.End;
import io.karve.core.site.Shareholders;
import io.karve.core.site.Sites;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Fair-share under the default settings, with both state machines, slow writes and the promises checked. */
class FairnessTest {
    private static final Owner ADA = Sites.ADA;
    private static final Owner BOB = new Owner("bob", 1001, 1001, "bob");
    private static final Owner CY = new Owner("cy", 1002, 1002, "cy");

    private Store store;
    private Timeline timeline;
    private SimulatedOperator operator;

    private void start(long seed) {
        var world = new World(seed);
        store = world.store;
        timeline = world.timeline;
        Stream.of("n1", "n2")
                .forEach(name -> store.nodes.put(name, Sites.node(name).build()));
        store.partitions.put("main", Sites.partition("main", "n[1-2]").build());
        var leadership = new Leadership(world);
        leadership.begin();
        operator = leadership.leader().orElseThrow();
    }

    private void account(String name, int shares, String... users) {
        operator.tell(new Event.AccountPut(Shareholders.account(name, "root", shares, users)));
    }

    private Store.Row submit(Owner owner, int tasks, Duration runtime) {
        var job = new Job(store.nextId(), owner, Sites.request("timeLimit=180 tasks=" + tasks), timeline.now(), false);
        var row = new Store.Row(job, new Script(runtime, Exit.SUCCESS, End.Cause.EXITED));
        store.rows.add(row);
        operator.tell(new Event.JobPut(job, null));
        return row;
    }

    private static boolean waits(Store.Row row) {
        return row.status == null || row.status.start() == null;
    }

    private void keepWaiting(Owner owner, int count, int widest) {
        long waiting = store.rows.stream()
                .filter(row -> row.job.owner().equals(owner) && waits(row))
                .count();
        for (; waiting < count; waiting++) {
            submit(owner, timeline.between(1, widest), timeline.upTo(Duration.ofHours(2)));
        }
        timeline.after(Duration.ofMinutes(20), () -> keepWaiting(owner, count, widest));
    }

    private void runFor(Duration time) {
        var over = new AtomicBoolean();
        timeline.after(time, () -> over.set(true));
        while (!over.get()) {
            timeline.step();
        }
    }

    private double coreSecondsOf(Owner... owners) {
        return store.rows.stream()
                .filter(row -> List.of(owners).contains(row.job.owner()))
                .flatMap(row -> row.records.values().stream())
                .mapToDouble(run -> run.start().allocation().cpus()
                        * (double)
                                Duration.between(run.start().at(), run.ended()).toSeconds())
                .sum();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void accountsWithEndlessWorkGetTheirSharesWhateverTheirUsersAndJobs(long seed) {
        start(seed);
        account("big", 3, "ada");
        account("small", 1, "bob", "cy");
        account("idle", 100, IntStream.range(0, 200).mapToObj(i -> "u" + i).toArray(String[]::new));
        keepWaiting(ADA, 20, 12);
        keepWaiting(BOB, 60, 2);
        keepWaiting(CY, 20, 4);

        runFor(Duration.ofDays(10));

        assertThat(coreSecondsOf(ADA) / coreSecondsOf(BOB, CY)).isCloseTo(3, withinPercentage(5));
    }

    @Test
    void withNothingConfiguredUsersGetTheSameHoweverMuchTheyQueue() {
        start(3);
        keepWaiting(ADA, 200, 4);
        keepWaiting(BOB, 20, 4);

        runFor(Duration.ofDays(5));

        assertThat(coreSecondsOf(ADA) / coreSecondsOf(BOB)).isCloseTo(1, withinPercentage(5));
    }

    @Test
    void aNewUsersJobGoesAheadOfTenThousandOfAnother() {
        start(4);
        for (int i = 0; i < 10_000; i++) {
            submit(ADA, 8, Duration.ofHours(2));
        }
        runFor(Duration.ofHours(49));
        List<Store.Row> queued = store.rows.stream().filter(FairnessTest::waits).toList();

        Store.Row newcomer = submit(BOB, 8, Duration.ofHours(2));
        runFor(Duration.ofHours(2));

        assertThat(queued).hasSizeGreaterThan(9900);
        assertThat(queued.stream().filter(row -> !waits(row)))
                .singleElement()
                .isSameAs(queued.getFirst())
                .matches(next -> !next.status
                        .start()
                        .at()
                        .isBefore(newcomer.status.start().at()));
    }
}
