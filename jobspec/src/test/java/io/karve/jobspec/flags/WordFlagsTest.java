package io.karve.jobspec.flags;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WordFlagsTest {
    private static final Flag CWD = Flag.of("-cwd", "");
    private static final Flag COUNT = Flag.of("-n=N", "");
    private static final Flag SLOTS = Flag.of("-pe=NAME N", "");
    private static final FlagParser PARSER =
            FlagParser.ofWords(List.of(CWD, COUNT, SLOTS, Flag.refused("-ckpt=X", "there is none")));

    @Test
    void aWordAfterOneDashIsOneFlag() {
        CommandLine line = PARSER.parseUntilOperand(List.of("-cwd", "-n4", "-pe", "smp", "2-4", "run", "-n", "1"));
        assertThat(line.has(CWD)).isTrue();
        assertThat(line.last(COUNT)).contains("4");
        assertThat(line.last(SLOTS)).contains("smp 2-4");
        assertThat(line.operands()).containsExactly("run", "-n", "1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-notify|unknown option -notify; see --help",
                "-cdw|unknown option -cdw; did you mean -cwd?",
                "-pe smp|-pe needs a value: -pe NAME N",
                "-ckpt x|-ckpt is not supported: there is none"
            })
    void whatItCannotReadIsNamed(String words, String message) {
        assertThatThrownBy(() -> PARSER.parse(List.of(words.split(" ")))).hasMessage(message);
    }
}
