package io.karve.cli.multicluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.karve.cli.accounting.Sacct;
import io.karve.cli.cluster.Sinfo;
import io.karve.cli.control.Scancel;
import io.karve.cli.control.Scontrol;
import io.karve.cli.queue.Squeue;
import io.karve.cli.reports.Sreport;
import io.karve.cli.sbatch.Sbatch;
import io.karve.cli.site.JobBuilder;
import io.karve.cli.site.Site;
import io.karve.cli.site.Terminal;
import io.karve.protocol.gateway.Amounts;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.Submission;
import io.karve.protocol.gateway.UsageReport;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** From a login node of cluster a, whose kubeconfig also leads to b. */
class SeveralClustersTest {
    private final Site a = cluster("a");
    private final Site b = context("b", cluster("b"));
    private final Terminal user = new Terminal(a);

    SeveralClustersTest() {
        a.isLocal = true;
    }

    private static Site cluster(String name) {
        var site = new Site();
        site.name = name;
        site.jobs.clear();
        site.jobs.add(new JobBuilder(7, "on-" + name).on("n1", 1).build());
        startsAt(site, Site.NOW);
        return site;
    }

    private Site context(String name, Site site) {
        a.contexts.put(name, site);
        return site;
    }

    private static void startsAt(Site site, Instant start) {
        site.standing.put(GatewayCall.TestSubmit.class, new GatewayCall.Forecast(start, "main", List.of("n1"), 1));
    }

    private static void fails(Site site, Class<?> call, CallException.Kind kind, String message) {
        site.standing.put(call, (Runnable) () -> {
            throw new CallException(kind, message);
        });
    }

    private static void isDown(Site site) {
        fails(site, GatewayCall.DescribeSettings.class, CallException.Kind.UNAVAILABLE, "Connection refused");
    }

    private static List<Submission> submitted(Site site) {
        return site.calls.stream()
                .filter(GatewayCall.Submit.class::isInstance)
                .map(call -> ((GatewayCall.Submit) call).submission())
                .toList();
    }

    private String queue(String clusters) {
        return user.output(new Squeue(), "-M", clusters, "-o", "%j");
    }

    @Test
    void jobGoesWhereItWouldStartFirst() {
        user.export("SECRET", "x");
        assertThat(user.output(new Sbatch(), "-M", "a,b", "--wrap", "true"))
                .isEqualTo("Submitted batch job 42 on cluster a\n");
        startsAt(a, Site.NOW.plusSeconds(60));
        assertThat(user.output(new Sbatch(), "-M", "a,b", "--parsable", "--wrap", "true"))
                .isEqualTo("42;b\n");
        startsAt(b, null);
        assertThat(user.output(new Sbatch(), "-M", "b,a", "--parsable", "--wrap", "true"))
                .isEqualTo("42;a\n");

        assertThat(submitted(a))
                .hasSize(2)
                .allMatch(job -> job.batch().environment().get("SECRET").isPresent());
        assertThat(submitted(b)).singleElement().satisfies(job -> {
            assertThat(job.dir()).isNull();
            assertThat(job.batch().environment().get("SECRET")).isEmpty();
        });
    }

    @Test
    void scriptAndVariableNameClustersToo() throws IOException {
        user.write("job.sh", "#!/bin/sh\n#SBATCH -M b\ntrue\n".getBytes(StandardCharsets.UTF_8));

        assertThat(user.output(new Sbatch(), "--parsable", "job.sh")).isEqualTo("42;b\n");
        assertThat(user.export("SLURM_CLUSTERS", "a").output(new Sbatch(), "--parsable", "job.sh"))
                .isEqualTo("42;a\n");
    }

    @Test
    void clusterThatIsDownOrRefusesTheJobIsPassedOver() {
        fails(a, GatewayCall.TestSubmit.class, CallException.Kind.INVALID, "no partition gpu");
        isDown(context("c", cluster("c")));

        assertThat(user.run(new Sbatch(), "-M", "c,a,b", "--parsable", "--wrap", "true"))
                .isEqualTo(
                        new Terminal.Result(
                                0,
                                "42;b\n",
                                "sbatch: error: cluster c: Connection refused\nsbatch: warning: cluster a: no partition gpu\n"));
        fails(b, GatewayCall.TestSubmit.class, CallException.Kind.INVALID, "too wide");
        assertThatThrownBy(() -> user.run(new Sbatch(), "-M", "a,b", "--wrap", "true"))
                .hasMessage("no cluster takes the job:\ncluster a: no partition gpu\ncluster b: too wide");
    }

    @Test
    void jobWhoseAnswerIsLostGoesNowhereElse() {
        fails(b, GatewayCall.Submit.class, CallException.Kind.UNAVAILABLE, "timed out");

        assertThatThrownBy(() -> user.run(new Sbatch(), "-M", "b,a", "--wrap", "true"))
                .hasMessageContaining("look with squeue -M b");
        assertThat(submitted(a)).isEmpty();
    }

    @Test
    void dependencyNeedsOneCluster() {
        assertThatThrownBy(() -> user.run(new Sbatch(), "-M", "a,b", "-d", "afterok:7", "--wrap", "true"))
                .hasMessageContaining("jobs of one cluster");
        assertThat(user.output(new Sbatch(), "-M", "b", "-d", "afterok:7", "--parsable", "--wrap", "true"))
                .isEqualTo("42;b\n");
    }

    @Test
    void allIsEachClusterWithKarveOnce() {
        context("a-by-kubeconfig", cluster("a")).instance = a.instance;
        context("b-again", b);
        fails(context("web", new Site()), GatewayCall.DescribeSettings.class, CallException.Kind.NOT_FOUND, "no Karve");

        assertThat(queue("all")).isEqualTo("CLUSTER: a\nNAME\non-a\n\nCLUSTER: b\nNAME\non-b\n");
        assertThat(queue("b,b-again")).isEqualTo("CLUSTER: b\nNAME\non-b\n");
    }

    @Test
    void everyNameThatIsShownLeadsBackToItsCluster() {
        context("long-context", cluster("c"));
        context("east", cluster("karve"));
        context("west", cluster("karve"));

        assertThat(user.output(new Squeue(), "-M", "all", "-hO", "cluster:").lines())
                .containsExactly("a", "b", "c", "east", "west");
        assertThat(queue("c")).endsWith("on-c\n");
        assertThatThrownBy(() -> queue("karve")).hasMessageContaining("give a context: east, west");
        assertThatThrownBy(() -> queue("d")).hasMessageContaining("there is no cluster d");
    }

    @Test
    void onlyTheContextsThatAreNeededAreTried() {
        Site other = context("other", cluster("other"));

        assertThat(queue("a")).endsWith("on-a\n");
        assertThat(b.calls).isEmpty();
        assertThat(queue("a,b")).endsWith("on-b\n");
        assertThat(other.calls).isEmpty();
    }

    @Test
    void ownNameAndAllNeedNoKubeconfig() {
        a.contexts.clear();

        assertThat(queue("A")).isEqualTo(queue("all")).isEqualTo("CLUSTER: a\nNAME\non-a\n");
        assertThatThrownBy(() -> queue("b")).hasMessageContaining("this one is a, and no kubeconfig leads to others");
    }

    @Test
    void silentClusterDoesNotHoldUpTheOthers() {
        var answer = new CompletableFuture<>();
        context("c", cluster("c")).standing.put(GatewayCall.DescribeSettings.class, (Runnable) answer::join);

        assertThat(user.run(new Squeue(), "-M", "c,b", "-ho", "%j"))
                .isEqualTo(new Terminal.Result(1, "on-b\n", "squeue: error: cluster c: no answer in 5 s\n"));
        answer.cancel(false);
    }

    @Test
    void contextThatIsDownIsOnlyAWarningForAll() {
        isDown(b);

        assertThat(user.run(new Squeue(), "-M", "all", "-ho", "%j"))
                .isEqualTo(new Terminal.Result(0, "on-a\n", "squeue: warning: cluster b: Connection refused\n"));
    }

    @Test
    void cancellingGoesOnAfterAClusterThatFails() {
        fails(a, GatewayCall.ChangeJobs.class, CallException.Kind.UNAVAILABLE, "gone");

        assertThat(user.run(new Scancel(), "-M", "a,b", "-n", "sweep"))
                .isEqualTo(new Terminal.Result(1, "", "scancel: error: cluster a: gone\n"));
        assertThat(b.calls).last().isInstanceOf(GatewayCall.ChangeJobs.class);
    }

    @Test
    void linesWithoutHeadingsAndExportsNameTheirCluster() throws IOException {
        assertThat(user.output(new Sinfo(Site.CLOCK), "-M", "a,b", "-hsp", "short")
                        .lines())
                .map(line -> line.substring(0, 14))
                .containsExactly("a        short", "b        short");
        assertThat(user.output(new Squeue(), "-M", "a,b", "--csv", "-o", "%j"))
                .isEqualTo("cluster,name\na,on-a\nb,on-b\n");
        assertThat(new ObjectMapper()
                        .readTree(user.output(new Squeue(), "-M", "a,b", "--json"))
                        .findValuesAsText("cluster"))
                .containsExactly("a", "b");
    }

    @Test
    void recordsAndReportsAreOneTable() {
        for (Site site : List.of(a, b)) {
            var use = new UsageReport.Use(
                    new UsageReport.Payer("ada", "", "", "main", false),
                    new Amounts(site == a ? 60 : 120, 0, 0, 0, 0, 0, 0));
            site.standing.put(
                    GatewayCall.ReportUsage.class,
                    new UsageReport(
                            "karve",
                            "UTC",
                            Site.START,
                            Site.NOW,
                            List.of(use),
                            Map.of(UsageReport.Part.ALL, Amounts.NONE),
                            Map.of()));
        }

        assertThat(user.output(new Sacct(Site.CLOCK), "-L", "-Po", "cluster,jobid,jobname"))
                .isEqualTo("Cluster|JobID|JobName\na|7|on-a\nb|7|on-b\n");
        assertThat(user.output(new Sreport(), "-M", "a,b", "-nP", "user", "top", "format=cluster,login,used"))
                .isEqualTo("a|ada|1\nb|ada|2\n");
    }

    @Test
    void scontrolWorksOnOneCluster() {
        assertThat(user.output(new Scontrol(), "-M", "b", "show", "job", "7")).contains("JobName=on-b");
        assertThatThrownBy(() -> user.run(new Scontrol(), "-M", "all", "hold", "7"))
                .hasMessageContaining("works on one cluster");
    }
}
