package io.karve.jobspec.cron;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CrontabTest {
    private static final String TABLE = """
            # Nightly work
            WHERE = "a b"
            #SCRON --time=10
              #scron -J tidy
            30 2 * * *\tbin/tidy.sh "$WHERE" 100%

            CRON_TZ=Europe/Oslo
            @weekly ~/bin/report.sh --token=secret
            """;

    @Test
    void optionsAreForTheNextEntryAndVariablesForAllThatFollow() {
        assertThat(Crontab.parse(TABLE))
                .containsExactly(
                        new Crontab.Entry(
                                5,
                                CronSchedule.parse("30 2 * * *"),
                                null,
                                "tidy",
                                "#!/bin/sh\n#SBATCH --time=10\n#SBATCH -J tidy\nbin/tidy.sh \"$WHERE\" 100%\n",
                                Map.of("WHERE", "a b")),
                        new Crontab.Entry(
                                8,
                                CronSchedule.parse("0 0 * * sun"),
                                ZoneId.of("Europe/Oslo"),
                                "report.sh",
                                "#!/bin/sh\n~/bin/report.sh --token=secret\n",
                                Map.of("WHERE", "a b", "CRON_TZ", "Europe/Oslo")));
    }

    @Test
    void aFileFromWindowsReadsLikeACleanOne() {
        assertThat(Crontab.text(("\uFEFF" + TABLE.strip().replace("\n", "\r\n")).getBytes(UTF_8)))
                .isEqualTo(TABLE);
        assertThatThrownBy(() -> Crontab.text(TABLE.getBytes(StandardCharsets.UTF_16)))
                .hasMessageContaining("UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '#SCRON --mem=lots;@daily true'         | line 9: --mem=lots
            '#SCRON -t 5;;#SCRON --test-only;@daily true' | line 11: --test-only needs a command to submit the script
            '#SBATCH -t 5'                          | line 9: write #SCRON
            '#SCRON -t 5'                           | line 9: no entry follows
            0 25 * * * true                         | line 9: the hour 25
            0 2 * * *                               | line 9: a command must follow
            CRON_TZ=Mars                            | line 9: there is no time zone Mars
            MAILTO=ada                              | line 9: MAILTO is not supported
            """)
    void aComplaintNamesItsLine(String lines, String words) {
        assertThatThrownBy(() -> Crontab.parse(TABLE + lines.replace(';', '\n')))
                .hasMessageContaining("scrontab " + words);
    }

    @Test
    void aTableIsBounded() {
        assertThatThrownBy(() -> Crontab.parse("@daily true\n".repeat(101)))
                .hasMessageContaining("line 101: a table has at most 100");
        assertThatThrownBy(() -> Crontab.parse("#\n".repeat(Crontab.MAX_BYTES))).hasMessageContaining("64 KiB");
    }
}
