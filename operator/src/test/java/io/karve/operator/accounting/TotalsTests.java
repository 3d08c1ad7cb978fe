package io.karve.operator.accounting;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.charges.Unknown;
import io.karve.core.job.HetPart;
import io.karve.core.job.Owner;
import io.karve.core.job.Pause;
import io.karve.core.job.Phase;
import io.karve.core.job.Price;
import io.karve.core.job.Size;
import io.karve.core.job.Usage;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.gateway.Amounts;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.gateway.UsageReport;
import io.karve.protocol.gateway.UsageReport.Part;
import io.karve.protocol.gateway.UsageReport.Payer;
import io.karve.protocol.launch.JobFiles;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds of the totals in both databases. */
interface TotalsTests {
    long MIDNIGHT = Instant.parse("2027-03-01T00:00:00Z").getEpochSecond();

    JobRecords records();

    private Map<Payer, Amounts> reported(long from, long until, List<JobView> recent) {
        return new Books(records())
                .between(from, until, recent).uses().stream()
                        .collect(Collectors.toMap(UsageReport.Use::payer, UsageReport.Use::amounts));
    }

    private void store(List<JobView> jobs) {
        records()
                .store(jobs.stream()
                        .map(job -> new JobRecord(job, Usage.UNKNOWN, List.of()))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    default void totalsEqualTheSumOverTheRecords(long seed) {
        var random = new Random(seed);
        for (int batch = 0; batch < 6; batch++) {
            // Few ids, so that many records are amended, also within one batch.
            List<JobView> jobs = Stream.generate(() -> attempt(random, 1 + random.nextInt(40), true))
                    .limit(30)
                    .toList();
            store(jobs);
            store(jobs.subList(20, 30));
        }
        List<JobView> stored = new Pages(records(), Pages.JOBS_PER_PAGE)
                .find(new GatewayCall.History(JobFilter.ALL, null, null, true), null).records().stream()
                        .map(JobRecord::job)
                        .toList();
        List<JobView> unstored = LongStream.range(100, 110)
                .mapToObj(id -> attempt(random, id, id % 2 == 0))
                .toList();
        store(unstored.stream().filter(job -> !job.phase().isFinal()).toList());
        List<JobView> recent =
                Stream.concat(unstored.stream(), stored.stream().limit(10)).toList();

        for (int report = 0; report < 12; report++) {
            long from = moment(random).getEpochSecond();
            long until = Math.max(
                    from,
                    report % 3 == 0
                            ? from + random.nextInt(7200)
                            : moment(random).getEpochSecond());
            var expected = new HashMap<Payer, Amounts>();
            Stream.concat(stored.stream(), unstored.stream())
                    .forEach(job -> expected.merge(
                            new Payer(
                                    job.owner().name(),
                                    job.options().get("account"),
                                    job.options().get("qos"),
                                    job.partition(),
                                    job.phase() == Phase.NODE_FAIL),
                            Amounts.of(job.size()).times(secondsRun(job.times(), from, until)),
                            Amounts::plus));
            expected.values().removeIf(Amounts.NONE::equals);

            assertThat(reported(from, until, recent))
                    .as("from %d until %d", from, until)
                    .isEqualTo(expected);
        }
    }

    @Test
    default void anAttemptCountsOnceEvenIfItsRecordWasDeletedInBetween() {
        List<JobView> job = List.of(attempt(new Random(5), 1, true));
        store(job);
        Map<Payer, Amounts> once = reported(0, 2 * MIDNIGHT, List.of());

        records().inTransaction(connection -> new Sql("DELETE FROM job_attempts", List.of()).update(connection));
        assertThat(reported(0, 2 * MIDNIGHT, List.of())).isNotEmpty().isEqualTo(once);

        store(job);
        assertThat(reported(0, 2 * MIDNIGHT, List.of())).isEqualTo(once);
    }

    @Test
    default void eachPartOfAHeterogeneousJobCountsInItsPartitionAndOnlyOnce() {
        JobView plain = attempt(new Random(5), 1, true);
        var options = HetPart.addTo(
                plain.options(),
                Stream.of("cpu", "gpu", "cpu")
                        .map(name -> new HetPart(name, new Size(1, 1, 4, Memory.NONE, 0), Price.of(4)))
                        .toList());
        var job = new JobView(
                plain.id(),
                "",
                "",
                plain.owner(),
                "cpu,gpu",
                Phase.COMPLETED,
                "",
                "",
                0,
                options,
                plain.size(),
                plain.timeLimit(),
                new JobView.Times(Instant.EPOCH, Instant.ofEpochSecond(MIDNIGHT), Instant.ofEpochSecond(MIDNIGHT + 10)),
                List.of(),
                null,
                null,
                null,
                0,
                plain.files(),
                "");
        store(List.of(job));
        store(List.of(job));

        assertThat(reported(0, 2 * MIDNIGHT, List.of()).entrySet())
                .extracting(
                        use -> use.getKey().partition() + " " + use.getValue().cpus())
                .containsExactlyInAnyOrder("cpu 80", "gpu 40");
    }

    @Test
    default void pastUseIsWhatWasChargedLessWhatTheMachineKnows() {
        var random = new Random(7);
        List<JobView> jobs = LongStream.range(1, 80)
                .mapToObj(id -> attempt(random, id, true))
                .toList();
        store(jobs);
        long loaded = MIDNIGHT + 6 * Stint.DAY;
        Set<Unknown.Run> known = jobs.stream()
                .limit(20)
                .map(job -> new Unknown.Run(job.id(), job.restarts()))
                .collect(Collectors.toSet());
        var expected = new HashMap<List<String>, Long>();
        jobs.stream()
                .skip(20)
                .filter(job -> job.phase() != Phase.NODE_FAIL)
                .forEach(job -> expected.merge(
                        List.of(
                                job.owner().name(),
                                job.options().get("account"),
                                job.options().get("qos")),
                        job.size().cpus() * secondsRun(job.times(), 0, loaded),
                        Long::sum));

        assertThat(PastUse.read(records(), new Unknown(Instant.ofEpochSecond(loaded), known)).stream()
                        .collect(Collectors.groupingBy(
                                spell -> List.of(
                                        spell.user(),
                                        spell.association().account(),
                                        spell.association().qos()),
                                Collectors.summingLong(
                                        spell -> Math.round(spell.rate().cpus()
                                                * Duration.between(spell.from(), spell.until())
                                                        .toSeconds())))))
                .isEqualTo(expected);
        assertThat(PastUse.read(records(), new Unknown(Instant.ofEpochSecond(MIDNIGHT), Set.of())))
                .isEmpty();
    }

    @Test
    default void capacityHoldsFromEachChangeToTheNext() {
        var books = new Books(records());
        List<Capacity> changes = List.of(
                cpus(100, Part.ALL, 8), cpus(200, Part.ALL, 16), cpus(150, Part.DOWN, 4), cpus(160, Part.DOWN, 0));
        books.note(changes);
        books.note(changes);

        assertThat(books.between(50, 210, List.of()).capacity().get(Part.ALL).cpus())
                .isEqualTo(100 * 8 + 10 * 16);
        assertThat(books.between(155, 300, List.of()).capacity().get(Part.DOWN).cpus())
                .isEqualTo(5 * 4);
        assertThat(books.between(300, 310, List.of()).capacity().get(Part.ALL).cpus())
                .isEqualTo(10 * 16);
    }

    private static Capacity cpus(long since, Part part, int cpus) {
        return new Capacity(since, part, Amounts.of(cpus, Memory.NONE, 0, 1, Price.NONE));
    }

    private static long secondsRun(JobView.Times times, long from, long until) {
        if (times.started() == null) {
            return 0;
        }
        return overlap(times.started(), times.ended() == null ? Instant.MAX : times.ended(), from, until)
                - times.pauses().stream()
                        .mapToLong(pause -> overlap(pause.from(), pause.until(), from, until))
                        .sum();
    }

    private static long overlap(Instant start, Instant end, long from, long until) {
        return Math.max(0, Math.min(end.getEpochSecond(), until) - Math.max(start.getEpochSecond(), from));
    }

    /** Within six days, and often at a midnight. */
    private static Instant moment(Random random) {
        Instant day = Instant.ofEpochSecond(MIDNIGHT + Stint.DAY * random.nextInt(6));
        return random.nextInt(4) == 0 ? day : day.plusMillis(random.nextLong(Stint.DAY * 1000));
    }

    private static JobView attempt(Random random, long id, boolean ended) {
        List<Instant> moments = Stream.generate(() -> moment(random))
                .limit(2 + 2 * random.nextInt(3))
                .sorted()
                .toList();
        List<Pause> pauses = IntStream.range(1, moments.size() / 2)
                .mapToObj(i -> new Pause(moments.get(2 * i - 1), moments.get(2 * i)))
                .toList();
        boolean ran = random.nextInt(10) > 0;
        List<Phase> ends = List.of(Phase.COMPLETED, Phase.REQUEUED, Phase.NODE_FAIL, Phase.CANCELLED);
        return new JobView(
                new JobId(id),
                "r",
                "job",
                new Owner("u" + random.nextInt(2), 1000, 100, "lab"),
                "p" + random.nextInt(2),
                ended ? ends.get(random.nextInt(ends.size())) : Phase.RUNNING,
                "None",
                "",
                0,
                Map.of("account", "a" + random.nextInt(2), "qos", "q" + random.nextInt(2)),
                new JobView.Size(
                        1 + random.nextInt(900),
                        1,
                        1 + random.nextInt(90_000),
                        new Memory(random.nextInt(1 << 29)),
                        random.nextInt(9),
                        Price.of(random.nextDouble(1e9))),
                TimeLimit.UNLIMITED,
                new JobView.Times(
                        moments.getFirst(),
                        ran ? moments.getFirst() : null,
                        ended ? moments.getLast() : null,
                        ran ? pauses : List.of()),
                List.of("n1"),
                null,
                null,
                null,
                random.nextInt(2),
                new JobFiles("", "", "", "", false),
                "login");
    }
}
