package io.karve.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.karve.core.job.Exit;
import io.karve.core.job.Phase;
import io.karve.core.node.End;
import io.karve.core.node.FromNode;
import io.karve.core.node.Holding;
import io.karve.jobspec.value.ArraySpec;
import io.karve.jobspec.value.ArrayTask;
import io.karve.jobspec.value.JobId;
import io.karve.operator.accounting.JobRecords;
import io.karve.operator.accounting.Pages;
import io.karve.operator.accounting.Sqlite;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.link.CallException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class LedgerTest extends Rig {
    private static final Map<String, String> ON_N1 = Map.of("nodeList", "n1");

    private List<ConfigMap> spool() {
        return api.client
                .configMaps()
                .inNamespace(NAMESPACE)
                .withLabel("karve.io/unstored-records")
                .list()
                .getItems();
    }

    private void run(JobId id, Exit exit) {
        n1.exit(n1.awaitStart(id).launch().attempt(), exit);
        assertThat(awaitEnd(id).exit()).isEqualTo(exit);
    }

    private void restart() throws Exception {
        operator.close();
        start();
    }

    private List<String> shown(JobFilter filter) {
        var lines = new ArrayList<String>();
        for (var call = new GatewayCall.History(filter, null, null, true); call != null; ) {
            GatewayCall.Records page = n1.relay(ADA, call);
            page.records()
                    .forEach(record -> lines.add(
                            ArrayViews.nameOf(record.job()) + " " + record.job().phase()));
            call = page.next() == null ? null : call.at(page.next());
        }
        return lines;
    }

    @Test
    void jobsEndWithoutTheDatabaseAndTheirRecordsOutliveTheirJobsAndTheOperator() throws Exception {
        operator.close();
        data = Files.createDirectory(data.resolve("other"));
        Path obstacle = Files.createFile(data.resolve("db"));
        start();
        JobId array = submit(ADA, Map.of("nodeList", "n1", "array", "0-2"));
        JobId child = submit(ADA, Map.of("nodeList", "n1", "dependency", "afterany:" + array));
        JobId held = submit(ADA, Map.of("hold", "true"));
        n1.relay(ADA, new GatewayCall.ChangeJobs(newKey(), JobFilter.of(List.of(held)), GatewayCall.JobChange.CANCEL));
        for (int task = 1; task <= 3; task++) {
            run(new JobId(array.value() + task), new Exit(task - 1, 0));
        }
        run(child, Exit.SUCCESS);
        assertRefused(CallException.Kind.UNAVAILABLE, "accounting is down", () -> history(child));

        operator.close();
        deleteAllJobs();
        start();
        Files.delete(obstacle);
        await().until(() -> spool().isEmpty());
        restart();
        assertThat(shown(JobFilter.ALL))
                .containsExactly(
                        array + "_0 COMPLETED",
                        array + "_1 FAILED",
                        array + "_2 FAILED",
                        child + " COMPLETED",
                        held + " CANCELLED");
    }

    @Test
    @Tag("accept")
    void writesThatTheApiServerRefusesDoNotFillTheSpool() throws Exception {
        operator.close();
        data = Files.createDirectory(data.resolve("other"));
        Files.createFile(data.resolve("db"));
        start();
        JobId id = submit(ADA, ON_N1);
        Launch launch = n1.awaitStart(id).launch();
        api.unwritable = "/configmaps";
        api.writes.clear();

        // Two such records would fill it.
        Instant now = Instant.now();
        List<End.StepEnd> steps = IntStream.range(0, 50_000)
                .mapToObj(step -> new End.StepEnd(step, "", 1, 1, now, now, Exit.SUCCESS, End.Cause.EXITED, Map.of()))
                .toList();
        var end = new End(End.Cause.EXITED, Exit.SUCCESS, "", now, now, steps);
        n1.link.send(new ToOperator.Report(new FromNode.OneHolding(
                new Holding(launch.attempt(), launch.allocation().first(), Holding.Stage.ENDED, end))));
        await().until(() -> api.writes.stream()
                        .filter(write -> write.endsWith("/configmaps"))
                        .count()
                >= 3);
        api.unwritable = null;

        assertThat(awaitEnd(id).phase()).isEqualTo(Phase.COMPLETED);
    }

    @Test
    void aDatabaseThatHangsHoldsUpNoEnd() throws Exception {
        JobId id = submit(ADA, ON_N1);
        awaitRecordedAsRunning(id);
        try (Connection other = new Sqlite(data.resolve("db")).source().getConnection();
                var statement = other.createStatement()) {
            statement.execute("BEGIN IMMEDIATE");
            run(id, Exit.SUCCESS);
            assertThat(spool()).hasSize(1);
        }
        await().until(() -> spool().isEmpty());
        assertThat(shown(JobFilter.ALL)).containsExactly(id + " COMPLETED");
    }

    @Test
    void anArrayThatSpansPagesShowsEachTaskAndItsFoldOnce() throws Exception {
        int ran = Pages.JOBS_PER_PAGE + 10;
        ArrayTask any = ArraySpec.parse("1-3000").firstTask(new JobId(5000));
        JobView like = template();
        try (var records = JobRecords.open(new Sqlite(data.resolve("db")), () -> {})) {
            records.store(IntStream.rangeClosed(1, ran)
                    .mapToObj(index ->
                            new JobRecord(ArrayViews.folded(like, any, ArraySpec.parse("" + index)), List.of()))
                    .toList());
            JobView head =
                    ArrayViews.folded(like, ArraySpec.parse("0").firstTask(new JobId(4999)), ArraySpec.parse("0"));
            records.store(List.of(
                    new JobRecord(ArrayViews.standingFor(head, any, ArraySpec.parse(ran + 1 + "-3000")), List.of())));
        }
        JobId waiting = submit(ADA, Map.of("hold", "true"));

        List<String> tasks = Stream.concat(IntStream.rangeClosed(1, ran).boxed(), Stream.of("[" + (ran + 1) + "-3000]"))
                .map(index -> "5000_" + index + " COMPLETED")
                .toList();
        assertThat(shown(JobFilter.of(List.of(new JobId(5000))))).isEqualTo(tasks);
        assertThat(shown(JobFilter.ALL))
                .isEqualTo(Stream.concat(Stream.of(like.id() + " COMPLETED", waiting + " PENDING"), tasks.stream())
                        .toList());
    }

    private JobView template() {
        JobId id = submit(ADA, ON_N1);
        run(id, Exit.SUCCESS);
        return history(id).getFirst().job();
    }

    @Test
    void recordsOlderThanTheRetentionAreDeleted() {
        JobView recent = template();
        Instant then = Instant.now().minus(31, ChronoUnit.DAYS);
        JobView old = ArrayViews.folded(recent, ArraySpec.parse("0").firstTask(new JobId(99)), ArraySpec.parse("0"))
                .during(new JobView.Times(then, then, then));
        try (var records = JobRecords.open(new Sqlite(data.resolve("db")), () -> {})) {
            records.store(List.of(new JobRecord(old, List.of())));
        }
        assertThat(shown(JobFilter.ALL)).hasSize(2);
        apply("Cluster", "name: karve", "{accounting: {retentionDays: 30}}");
        await().until(() -> shown(JobFilter.ALL).equals(List.of(recent.id() + " COMPLETED")));
    }
}
