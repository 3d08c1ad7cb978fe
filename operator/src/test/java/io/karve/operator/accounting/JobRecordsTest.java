package io.karve.operator.accounting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.core.job.Exit;
import io.karve.core.job.Meter;
import io.karve.core.job.Owner;
import io.karve.core.job.Phase;
import io.karve.core.job.Usage;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.launch.JobFiles;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What holds of both databases. */
abstract class JobRecordsTest implements TotalsTests, ImportsTests {
    static final Instant NOON = Instant.parse("2027-01-01T12:00:00.123456789Z");
    private static final Owner ADA = new Owner("ada", 4_000_000_000L, 100, "lab");
    private static final Owner BOB = new Owner("bob", 1001, 100, "lab");

    private static final Usage USED = new Usage(Map.of(
            Meter.USER_CPU, new Usage.Figure(1L << 40, 7, "n-1.lab"), Meter.PEAK_MEMORY, new Usage.Figure(3, 2, "n2")));

    JobRecords records;

    /** The same one, empty at first, throughout a test. */
    abstract Database database();

    @Override
    public JobRecords records() {
        return records;
    }

    @BeforeEach
    void open() {
        records = JobRecords.open(database(), () -> {});
    }

    @AfterEach
    void close() {
        records.close();
    }

    /** Job N is submitted N hours after noon, runs on node nN, and ends 30 minutes later. */
    private static JobRecord record(long id, int restarts, Owner owner, String name, Phase phase, String... steps) {
        Instant submitted = NOON.plus(Duration.ofHours(id));
        var times = new JobView.Times(submitted, submitted.plusSeconds(1), submitted.plusSeconds(1800));
        var job = new JobView(
                new JobId(id),
                "karve-jobs/j" + id,
                name,
                owner,
                id == 3 ? "p3,spare" : "p" + id,
                phase,
                "None",
                "said é",
                -3,
                Map.of("account", "a" + id, "comment", "\"quoted\"\n"),
                new JobView.Size(2, 3, 4, new Memory(5), 6),
                new TimeLimit(7),
                times,
                List.of("n" + id, "shared"),
                null,
                new Exit(0, 15),
                0L,
                restarts,
                new JobFiles("/w", "in", "out", "err", true),
                "login1");
        return new JobRecord(
                job,
                USED,
                Stream.of(steps)
                        .map(step -> new JobRecord.Step(
                                step,
                                "prog",
                                Phase.FAILED,
                                List.of("n1"),
                                8,
                                9,
                                submitted,
                                times.ended(),
                                new Exit(143, 0),
                                Usage.on("n1", Map.of(Meter.DISK_READ, 0L))))
                        .toList());
    }

    static JobRecord record(long id, String... steps) {
        return record(id, 0, ADA, "job" + id, Phase.COMPLETED, steps);
    }

    private List<Long> ids(JobFilter filter, Instant from, Instant to) {
        return find(new GatewayCall.History(filter, from, to, false)).stream()
                .map(found -> found.job().id().value())
                .toList();
    }

    Pages pages() {
        return new Pages(records, 2);
    }

    List<JobRecord> find(GatewayCall.History call) {
        Pages.Page page = pages().find(call, null);
        return page.next() == null
                ? page.records()
                : Stream.concat(page.records().stream(), find(call.at(page.next())).stream())
                        .toList();
    }

    List<JobRecord> all() {
        return find(new GatewayCall.History(JobFilter.ALL, null, null, true));
    }

    @Test
    void aRecordComesBackAsStoredAfterARestart() {
        var stored = record(1, "batch", "0", "2", "10");
        records.store(List.of(stored));
        records.close();

        open();

        assertThat(pages().last(new JobId(1))).contains(stored);
        assertThat(pages().last(new JobId(2))).isEmpty();
    }

    @Test
    void aJobThatNeverRanHasNoStartAndNoExit() {
        var job = new JobView(
                new JobId(1),
                "r",
                "n",
                ADA,
                "p",
                Phase.CANCELLED,
                "",
                "",
                0,
                Map.of(),
                new JobView.Size(1, 1, 1, Memory.NONE, 0),
                TimeLimit.UNLIMITED,
                new JobView.Times(NOON, null, NOON),
                List.of(),
                null,
                null,
                null,
                0,
                new JobFiles("", "", "", "", false),
                "");
        var stored = new JobRecord(job, List.of());

        records.store(List.of(stored));

        assertThat(all()).containsExactly(stored);
    }

    @Test
    void aJobThatNamedSeveralPartitionsIsFoundUnderEach() {
        records.store(List.of(record(2), record(3)));
        List<String> any = List.of();

        assertThat(ids(new JobFilter(List.of(), any, any, List.of("spare"), any, List.of(), any), null, null))
                .containsExactly(3L);
    }

    @Test
    void noNameKeepsARecordOut() {
        String longest = new Random(1)
                .ints(1024, 0x4e00, 0x9f00)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
        List<String> any = List.of();

        records.store(List.of(
                record(1, 0, ADA, longest, Phase.FAILED),
                record(2, 0, ADA, "a\0b", Phase.FAILED),
                record(3, 0, ADA, longest.substring(0, 1000), Phase.FAILED)));

        assertThat(all()).hasSize(3);
        assertThat(ids(new JobFilter(List.of(), any, List.of(longest), any, any, List.of(), any), null, null))
                .containsExactly(1L);
    }

    @Test
    void anOperatorThatNoLongerLeadsStoresNothing() {
        try (var deposed = JobRecords.open(database(), () -> {
            throw new IllegalStateException("no longer leads");
        })) {
            assertThatThrownBy(() -> deposed.store(List.of(record(1)))).hasMessageContaining("no longer leads");
        }

        assertThat(all()).isEmpty();
    }

    @Test
    void storingAnAttemptAgainReplacesIt() {
        var later = record(1, 0, ADA, "job1", Phase.CANCELLED, "batch");

        records.store(List.of(record(1, "batch", "0")));
        records.store(List.of(later, later));

        assertThat(all()).containsExactly(later);
    }

    @Test
    void earlierAttemptsShowOnlyWhenAskedFor() {
        var first = record(1, 0, ADA, "j", Phase.REQUEUED, "batch");
        var second = record(1, 1, ADA, "j", Phase.COMPLETED, "batch");

        records.store(List.of(record(2), second, first));

        assertThat(all()).containsExactly(first, second, record(2));
        assertThat(find(new GatewayCall.History(JobFilter.ALL, null, null, false)))
                .containsExactly(second, record(2));
    }

    @Test
    void aFailedStoreKeepsNoneOfItsRecordsAndTheNextOneWorks() {
        var nameless = record(2, 0, ADA, null, Phase.COMPLETED);

        assertThatThrownBy(() -> records.store(List.of(record(1), nameless))).isInstanceOf(AccountingException.class);
        records.store(List.of(record(3)));

        assertThat(all()).containsExactly(record(3));
    }

    @Test
    void eachListOfTheFilterPicksJobs() {
        String odd = "x'); DROP TABLE job_attempts; --";
        records.store(List.of(record(1), record(2, 0, BOB, odd, Phase.TIMEOUT), record(3)));
        List<String> any = List.of();

        assertThat(List.of(
                        JobFilter.of(List.of(new JobId(2))),
                        new JobFilter(List.of(), List.of("bob"), any, any, any, List.of(), any),
                        new JobFilter(List.of(), List.of("eve", "1001"), any, any, any, List.of(), any),
                        new JobFilter(List.of(), any, List.of(odd), any, any, List.of(), any),
                        new JobFilter(List.of(), any, any, List.of("p2"), any, List.of(), any),
                        new JobFilter(List.of(), any, any, any, List.of("a2"), List.of(), any),
                        new JobFilter(List.of(), any, any, any, any, List.of(Phase.TIMEOUT), any),
                        new JobFilter(List.of(), any, any, any, any, List.of(), List.of("n2"))))
                .allSatisfy(filter -> assertThat(ids(filter, null, null)).containsExactly(2L));
        assertThat(ids(
                        JobFilter.of(LongStream.range(3, 300_000)
                                .mapToObj(JobId::new)
                                .toList()),
                        null,
                        null))
                .containsExactly(3L);
    }

    @Test
    void aTimeWindowPicksJobsThatWaitedOrRanInIt() {
        records.store(List.of(record(1), record(2), record(3), record(4)));

        assertThat(ids(JobFilter.ALL, NOON.plus(Duration.ofMinutes(150)), NOON.plus(Duration.ofHours(3))))
                .containsExactly(2L, 3L);
        assertThat(ids(JobFilter.ALL, NOON.plus(Duration.ofMinutes(151)), null)).containsExactly(3L, 4L);
        assertThat(ids(JobFilter.ALL, Instant.MIN, Instant.MAX)).hasSize(4);
    }

    @Test
    void pagesGiveEveryAttemptOnceHoweverJobsAndStepsFallOnThem() {
        var random = new Random(5);
        var stored = new ArrayList<JobRecord>();
        for (long id = 1; id < 40; id += 1 + random.nextInt(2)) {
            Owner owner = random.nextInt(3) == 0 ? BOB : ADA;
            for (int restarts = 0, attempts = 1 + random.nextInt(3); restarts < attempts; restarts++) {
                String[] steps = random.ints(random.nextInt(8))
                        .mapToObj(Integer::toString)
                        .toArray(String[]::new);
                stored.add(record(id, restarts, owner, "j", Phase.COMPLETED, steps));
            }
        }
        records.store(stored);
        assertThat(all()).isEqualTo(stored);
        List<String> any = List.of();
        assertThat(find(new GatewayCall.History(
                        new JobFilter(List.of(), List.of("bob"), any, any, any, List.of(), any), null, null, true)))
                .isNotEmpty()
                .isEqualTo(stored.stream()
                        .filter(record -> record.job().owner().equals(BOB))
                        .toList());
    }

    @Test
    void onlyAttemptsThatEndedBeforeTheTimeAreDeletedAndTheirStepsWithThem() {
        records.store(List.of(record(1, "batch"), record(2, "batch", "0"), record(3, "batch"), record(4, "batch")));
        Instant time = NOON.plus(Duration.ofHours(4));
        assertThat(Stream.generate(() -> records.deleteEndedBefore(time, 2)).limit(3))
                .containsExactly(true, true, false);
        assertThat(all()).containsExactly(record(4, "batch"));
        assertThat(numbers("SELECT job_id FROM job_steps")).containsExactly(4L);
        assertThat(numbers("SELECT DISTINCT job_id FROM stints")).hasSize(4);
    }

    @Test
    void seriesAreReplacedAndTheOldestGoButNeverTheClusters() {
        var series = new StoredSeries(records);
        byte[] bytes = {0, -1, '1'};
        series.put(Map.of(StoredSeries.CLUSTER, bytes, "job/1/0", bytes, "job/2/0", new byte[1]), NOON);
        series.put(Map.of("job/2/0", bytes), NOON.plusSeconds(1));

        assertThat(series.reachOf(4)).isEmpty();
        Instant reach = series.reachOf(1).orElseThrow();
        assertThat(Stream.generate(() -> series.deleteSavedBefore(reach, 5)).limit(2))
                .containsExactly(true, false);
        assertThat(series.get(List.of(StoredSeries.CLUSTER, "job/1/0", "job/2/0")))
                .containsOnlyKeys(StoredSeries.CLUSTER, "job/2/0")
                .containsEntry("job/2/0", bytes);
    }

    List<Long> numbers(String query) {
        return records.inSnapshot(new Sql(query, List.of())::numbers);
    }

    @Test
    void threadsStoreAndReadAtOnce() throws Exception {
        List<Callable<Boolean>> work = LongStream.rangeClosed(1, 40)
                .<Callable<Boolean>>mapToObj(id -> () -> {
                    records.store(List.of(record(id, "batch")));
                    return pages().last(new JobId(id)).equals(Optional.of(record(id, "batch")));
                })
                .toList();

        try (var threads = Executors.newFixedThreadPool(8)) {
            assertThat(threads.invokeAll(work)).allMatch(Future::resultNow);
        }
        assertThat(all()).hasSize(40);
    }

    @Test
    void aPostIsQueuedOnceAndGoesToTheBackWhenItIsPutOff() {
        var posts = new Posts(records, Posts.Table.COMPLETION_POSTS);
        var first = new Posts.Post("a", "{}", Instant.EPOCH, 0, Instant.EPOCH);
        var second = new Posts.Post("b", "{}", Instant.EPOCH, 0, Instant.ofEpochSecond(1));
        var later = new Posts.Post("a", "{}", Instant.EPOCH, 1, Instant.ofEpochSecond(2));
        posts.add(List.of(first, second));
        posts.settle(List.of(), List.of(later));
        posts.add(List.of(first));
        assertThat(posts.next(9)).containsExactly(second, later);
        posts.settle(List.of(second), List.of());
        assertThat(posts.next(9)).containsExactly(later);
    }
}
