package io.karve.jobspec.value;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WildcardTest {
    @ParameterizedTest
    @CsvSource({
        "*, '', true, true",
        "part*, part-1, true, true",
        "a*b*c, abbxbc, true, true",
        "ab*ba, aba, false, false",
        "part, part-1, false, false",
        "n?.conf, n1.conf, false, true",
        "why?, why?, true, true"
    })
    void aStarIsAnyTextAndOnlyAShellTakesAQuestionMark(String pattern, String name, boolean plain, boolean inShell) {
        assertThat(new Wildcard(pattern, false).matches(name)).isEqualTo(plain);
        assertThat(new Wildcard(pattern, true).matches(name)).isEqualTo(inShell);
    }
}
