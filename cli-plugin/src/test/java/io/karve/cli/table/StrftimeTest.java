package io.karve.cli.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZonedDateTime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StrftimeTest {
    private static final ZonedDateTime TIME = ZonedDateTime.parse("2027-01-03T07:05:09+01:00[Europe/Oslo]");

    /** The right sides are what GNU date prints. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            %Y-%m-%dT%H:%M:%S%z; 2027-01-03T07:05:09+0100
            %c %Z; Sun Jan  3 07:05:09 2027 CET
            %G-%V-%u %U %W %w %j; 2026-53-7 01 00 0 003
            [%-d|%_m|%0e|%k|%^b]; [3| 1|03| 7|JAN]
            %s %r %D; 1798956309 07:05:09 AM 01/03/27
            100%% $1 %Q; 100% $1 %Q
            """)
    void printsAsTheCLibraryDoes(String pattern, String expected) {
        assertThat(Strftime.format(pattern, TIME)).isEqualTo(expected);
    }
}
