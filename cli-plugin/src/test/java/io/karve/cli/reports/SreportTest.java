package io.karve.cli.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.cli.site.Site;
import io.karve.cli.site.Terminal;
import io.karve.core.job.Price;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Memory;
import io.karve.protocol.gateway.Amounts;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.UsageReport;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SreportTest {
    private static final long HOUR = 3600;
    private static final Instant FROM = Instant.parse("2027-01-01T18:30:00Z");

    private static Amounts hours(long cpus, long gpus, double price) {
        return Amounts.of(cpus, Memory.NONE, gpus, 1, Price.of(price)).times(HOUR);
    }

    private static UsageReport.Use use(String user, String account, String partition, boolean lost, Amounts amounts) {
        return new UsageReport.Use(new UsageReport.Payer(user, account, "", partition, lost), amounts);
    }

    private static String sreport(String words) {
        var site = new Site();
        site.standing.put(
                GatewayCall.ReportUsage.class,
                new UsageReport(
                        "lab",
                        "Asia/Kolkata",
                        FROM,
                        FROM.plusSeconds(24 * HOUR),
                        List.of(
                                use("ada", "optics", "main", false, hours(30, 0, 3)),
                                use("ada", "physics", "gpu", false, hours(10, 5, 12.5)),
                                use("bob", "physics", "main", false, hours(35, 0, 3.5)),
                                use("bob", "physics", "main", true, hours(6, 0, 0.6)),
                                use("=cy", "", "main", false, hours(1, 0, 0.1))),
                        Map.of(
                                UsageReport.Part.ALL,
                                hours(240, 48, 120),
                                UsageReport.Part.DOWN,
                                hours(18, 0, 1.8),
                                UsageReport.Part.MAINTENANCE,
                                hours(12, 0, 1.2)),
                        Map.of("physics", "root", "optics", "physics")));
        return new Terminal(site).output(new Sreport(), words.split(" "));
    }

    @Test
    void utilizationCountsLostAttemptsAsDownTime() {
        assertThat(sreport("cluster util -P -t hourper")).isEqualTo("""
                --------------------------------------------------------------------------------
                Cluster Utilization 2027-01-02T00:00:00 - 2027-01-02T23:59:59
                Usage reported in CPU Hours/Percentage of Total
                --------------------------------------------------------------------------------
                Cluster|Allocated|Down|PLND Down|Idle|Planned|Reported
                lab|76(31.67%)|24(10.00%)|12(5.00%)|128(53.33%)|0(0.00%)|240(100.00%)
                """);
    }

    @Test
    void eachAccountIncludesThoseBelowIt() {
        assertThat(sreport("-nP -t h cluster AccountUtilizationByUser tree format=account,login,used"))
                .isEqualTo("""
                root||76
                 root|=cy|1
                 physics||75
                  physics|ada|10
                  physics|bob|35
                  optics||30
                   optics|ada|30
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', textBlock = """
            cluster acc accounts=physics users=ada format=ac,l,used ¦ physics||2400 physics|ada|600 optics||1800 optics|ada|1800
            cluster user -t hours accounts=physics                  ¦ lab|bob||physics|35|0 lab|ada||optics|30|0 lab|ada||physics|10|0
            user top topcount=1 -t percent                          ¦ lab|bob||physics|14.58%|0.00%
            user top group topcount=1 -t sec format=l,a,u           ¦ ada|optics,physics|144000
            user top -T gres/gpu,billing topcount=1                 ¦ lab|ada||physics|gres/gpu|300 lab|ada||physics|billing|750
            cost                                                    ¦ lab|optics|30.00|0.00|3.00 lab|physics|45.00|5.00|16.00 lab|root|1.00|0.00|0.10
            cost byuser partitions=gpu                              ¦ lab|physics|ada|10.00|5.00|12.50
            cost bypartition format=partition,cost                  ¦ gpu|12.50 main|6.60
            """)
    void reportsGroupRankAndFilter(String words, String lines) {
        assertThat(sreport("-nP " + words).lines()).containsExactly(lines.split(" "));
    }

    @Test
    void exportsNameTheirPeriodAndUnit() {
        assertThat(sreport("--json -t hours cluster utilization")).contains("""
                {"start":"2027-01-01T18:30:00Z","end":"2027-01-02T18:30:00Z","cluster":"lab","tres":"cpu",\
                "allocated":76,"down":24,"planned_down":12,"idle":128,"reported":240,"unit":"hours"}""");
        assertThat(sreport("--csv cost byuser users==cy format=login,cost")).isEqualTo("user,cost\n'=cy,0.1\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', textBlock = """
            job sizes                     ¦ there are cluster, user, cost
            cluster wckey                 ¦ there are AccountUtilizationByUser, Utilization
            cluster utilization users=ada ¦ "users" is not supported here
            user top users=               ¦ users needs a value
            user top topcount=0           ¦ a number from 1 up
            user top -T fs/disk           ¦ there are cpu, mem
            user top -t minper --csv      ¦ one number in each field
            user top clusters=other       ¦ there is no cluster other
            cost -t seconds               ¦ a cost report is in hours
            """)
    void whatIsNotHonouredIsRefused(String words, String complaint) {
        assertThatThrownBy(() -> sreport(words))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(complaint);
    }
}
