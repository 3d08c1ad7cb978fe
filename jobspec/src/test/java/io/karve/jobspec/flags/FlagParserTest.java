package io.karve.jobspec.flags;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FlagParserTest {
    private static final Flag JOBS = Flag.of("-j, --jobs, --job=LIST", "Only these jobs");
    private static final Flag NO_HEADER = Flag.of("-h, --noheader", "No header");
    private static final Flag NICE = Flag.of("-K, --nice[=N]", "Be nice");
    private static final FlagParser PARSER =
            new FlagParser(List.of(JOBS, NO_HEADER, NICE, Flag.refused("--json", "it is not built")));

    private static List<String> words(String line) {
        return List.of(line.split(" ", -1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-hj5 x", "-hj 5 x", "x -h --jobs=5", "--noh --jo 5 x", "-j 4 x --job 5 -h", "-h -j5 -- x"})
    void readsEverySpelling(String line) {
        CommandLine read = PARSER.parse(words(line));
        assertThat(read.last(JOBS)).contains("5");
        assertThat(read.has(NO_HEADER)).isTrue();
        assertThat(read.operands()).containsExactly("x");
    }

    @Test
    void anOptionalValueIsNeverTheNextWord() {
        CommandLine read = PARSER.parse(words("--nice 5 -K1 --nice=2"));
        assertThat(read.all(NICE)).containsExactly("", "1", "2");
        assertThat(read.operands()).containsExactly("5");
    }

    @Test
    void wordsAfterAProgramAreItsOwn() {
        assertThat(PARSER.parseUntilOperand(words("-h run --json -- -j")).operands())
                .containsExactly("run", "--json", "--", "-j");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--n|--n is ambiguous; it could mean --nice, --noheader",
                "--nohaeder|unknown option --nohaeder; did you mean --noheader?",
                "--zzz|unknown option --zzz; see --help",
                "-hz|unknown option -z in -hz; see --help",
                "--js|--json is not supported: it is not built",
                "--noheader=1|--noheader takes no value",
                "-j|--jobs needs a value: --jobs=LIST"
            })
    void saysWhatIsWrong(String line, String complaint) {
        assertThatThrownBy(() -> PARSER.parse(words(line))).hasMessage(complaint);
    }

    @Test
    void helpListsWhatIsNotRefused() {
        assertThat(PARSER.help())
                .containsPattern("-j, --jobs, --job=LIST +Only these jobs\n")
                .contains("--nice[=N]")
                .doesNotContain("json");
    }
}
