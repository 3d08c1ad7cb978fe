package io.karve.cli.main;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.cli.site.JobBuilder;
import io.karve.cli.site.Site;
import io.karve.cli.site.Terminal;
import io.karve.core.job.Association;
import io.karve.core.job.Exit;
import io.karve.core.job.Owner;
import io.karve.core.job.Phase;
import io.karve.core.job.Priority;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.AccountsView;
import io.karve.protocol.gateway.Amounts;
import io.karve.protocol.gateway.ClusterView;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.PriorityList;
import io.karve.protocol.gateway.ReservationView;
import io.karve.protocol.gateway.ShareList;
import io.karve.protocol.gateway.SiteField;
import io.karve.protocol.gateway.UsageReport;
import io.karve.protocol.overview.NodeCondition;
import io.karve.protocol.overview.NodeMap;
import io.karve.protocol.overview.NodeTile;
import io.karve.protocol.overview.Stock;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever the cluster says of a job or a node, no command lets it steer the terminal or forge a line. */
class UsersTextTest {
    private static final String MARK = "ZZ";
    /** The dangerous ones are early, so that narrow columns have some. */
    private static final String HOSTILE =
            MARK + "\u202e\u009b\u001b[2J\nFORGED\r\u0007\u007f\u2066\u200f\u061c\u2028\t";

    /** A job's fields are read again by some commands, so they have only what a request may have. */
    private static final String ADMITTED = MARK + "\u202e\u2066\u200f\u061c\u2028";

    private static final Amounts SOME = new Amounts(600, 0, 0, 1, 1, 0, 0);

    /** JSON has no escape for it, and terminals ignore it. */
    private static final String DELETE = "\u007f";

    static Stream<String> listings() {
        return """
                squeue; squeue -l; squeue -t all -o %all; squeue -O message,comment,workdir,command,stdout,stderr,stdin,wckey
                squeue --start; squeue --json; squeue --csv; squeue -s; scontrol show step; smap -c
                sinfo -R; sinfo -lR; sinfo -N -o %all; sinfo -N --json; sinfo -R --csv
                scontrol show job; scontrol -o show job 21; scontrol --json show job; scontrol show node; scontrol --csv show node
                sacct -S 2027-01-01; sacct -j 20,21,22 -l; sacct -j 20,21,22 -P -o ALL; sacct -j 20 --json; sacct -j 20 --csv
                sstat -a -j 21 -o jobid,jobname; seff 20; jobinfo 20; explain 22; scancel -i 22; sbatch --wait --wrap true
                qstat; qstat -a; qstat -ns; qstat -f; qstat -xf 20; qstat -f -F json; qstat -wa; pbsnodes -a; pbsnodes -l; pbsnodes -a -F json
                sge qstat -u *;  sge qstat -j 22; sge qstat -j 21; sge qstat -u * -xml
                bjobs -u all; bjobs -u all -w -a; bjobs -u all -l -a; bjobs -u all -p; bjobs -u all -json -o job_name,output_file
                bjobs -u all -o job_name,job_description,output_file,from_host,pend_reason,exec_cwd; bhist -u all -a; bhist -u all -a -l
                 sprio -l; sshare -a; sreport user top; sreport cost byuser; sinfo -T; scontrol show res
                sacctmgr show associations; sacctmgr -P show account
                """.lines().flatMap(line -> Stream.of(line.strip().split("; +")));
    }

    private static JobBuilder job(long id) {
        var job = new JobBuilder(id, HOSTILE)
                .owner(new Owner(HOSTILE, 0, 0, HOSTILE))
                .telling(HOSTILE);
        List.of("name", "comment", "account", "qos", "wckey", "reservation", "input", "output", "error", "workingDir")
                .forEach(field -> job.option(field, ADMITTED));
        return job;
    }

    @ParameterizedTest
    @MethodSource("listings")
    void textStaysText(String commandLine) {
        var site = new Site();
        site.jobs.clear();
        site.jobs.add(job(20).on("n1", 1)
                .ended(Phase.FAILED, new Exit(1, 0))
                .step("0", HOSTILE, 1, Phase.FAILED, new Exit(1, 0))
                .build());
        site.jobs.add(
                job(21).on("n1", 1).step("0", HOSTILE, 1, Phase.RUNNING, null).build());
        site.jobs.add(job(22).reason("Resources").build());
        site.nodes.set(3, Site.node("n4", 8, 0, true, new ClusterView.Outage(false, HOSTILE, HOSTILE, Site.START)));
        site.racks.add(new NodeMap.Rack(
                List.of(), List.of(new NodeTile("n4", NodeCondition.DRAINED, Stock.NONE, Stock.NONE, HOSTILE))));
        site.standing.putAll(Map.of(
                GatewayCall.ListPriorities.class,
                        new PriorityList(
                                Map.of(),
                                List.of(new PriorityList.Line(
                                        new JobId(22),
                                        HOSTILE,
                                        Association.NONE,
                                        new Priority(HOSTILE, Map.of(), Map.of(), 0)))),
                GatewayCall.ListShares.class,
                        new ShareList(
                                "lab",
                                HOSTILE,
                                List.of(new ShareList.Line(HOSTILE, HOSTILE, 1, 1, 0, 0, 0, 0, 0, Map.of(), Map.of()))),
                GatewayCall.ReportUsage.class,
                        new UsageReport(
                                "lab",
                                "UTC",
                                Site.START,
                                Site.NOW,
                                List.of(new UsageReport.Use(
                                        new UsageReport.Payer(HOSTILE, HOSTILE, HOSTILE, HOSTILE, false), SOME)),
                                Map.of(UsageReport.Part.ALL, SOME),
                                Map.of()),
                GatewayCall.ListReservations.class,
                        new GatewayCall.Reservations(List.of(new ReservationView(
                                HOSTILE,
                                Site.START,
                                Site.NOW,
                                true,
                                List.of("n1"),
                                1,
                                true,
                                null,
                                List.of(),
                                List.of(HOSTILE),
                                List.of(HOSTILE),
                                List.of(HOSTILE)))),
                GatewayCall.DescribeAccounts.class,
                        new AccountsView(
                                List.of(new AccountsView.Row(0, Map.of(SiteField.ACCOUNT, HOSTILE))), List.of())));
        site.qsub = commandLine.startsWith("sge ") ? Dialect.SGE : Dialect.PBS;
        List<String> words = List.of(commandLine.replaceFirst("^sge ", "").split(" "));

        Terminal.Result result = new Terminal(site)
                .run(
                        Commands.named(words.getFirst()).create("karve"),
                        words.stream()
                                .skip(1)
                                .map(word -> words.getFirst().equals("bjobs") ? word.replace(',', ' ') : word)
                                .toArray(String[]::new));

        assertThat(result.out() + result.err())
                .contains(MARK)
                .doesNotContainPattern("[\\p{Cc}\\p{Cf}\\p{Zl}&&[^\n\t" + (commandLine.contains("json") ? DELETE : "")
                        + "]]|(?m)^FORGED");
    }
}
