package io.karve.jobspec.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HostListTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "n[1-3,7];n1 n2 n3 n7;n[1-3,7]",
                "n[08-10];n08 n09 n10;n[08-10]",
                "n9,n10;n9 n10;n[9-10]",
                "n3,n1,login;n3 n1 login;n[3,1],login",
                "r[1-2]n[1-2];r1n1 r1n2 r2n1 r2n2;r1n[1-2],r2n[1-2]",
                "n1,n02;n1 n02;n[1,02]",
                "n[1-2].site;n1.site n2.site;n1.site,n2.site",
                "n[4];n4;n4"
            })
    void expandsAndFolds(String text, String names, String folded) {
        assertThat(HostList.parse(text)).isEqualTo(HostList.parse(names)).hasToString(folded);
        assertThat(HostList.parse(text).names()).containsExactly(names.split(" ", -1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n[1-",
                "n[]",
                "n[3-1]",
                "n[a-b]",
                "n1]",
                "n[1,,2]",
                "./hosts",
                "n[1-999999999999]",
                "a[1-999]b[1-999]"
            })
    @Timeout(2)
    void refusesMalformedAndHugeLists(String text) {
        assertThatThrownBy(() -> HostList.parse(text)).isInstanceOf(InvalidInputException.class);
    }

    @Test
    void sortsNumbersAsNumbers() {
        assertThat(HostList.sorted(List.of("n10", "gpu1", "n2", "n1", "n2", "n", "r2n1", "r10n1")))
                .hasToString("gpu1,n,n[1-2,10],r2n1,r10n1");
    }

    @Test
    void anyListSurvivesFolding() {
        var random = new SplittableRandom(1);
        List<String> stems = List.of("n", "n0", "n00", "a-1b", "", "x99999999999999999");
        for (int round = 0; round < 2000; round++) {
            List<String> names = random.ints(random.nextInt(12), 0, 14)
                    .mapToObj(number -> stems.get(random.nextInt(stems.size())) + number)
                    .toList();
            for (HostList list : List.of(new HostList(names), HostList.sorted(names))) {
                assertThat(HostList.parse(list.toString())).isEqualTo(list);
            }
        }
    }
}
