package io.karve.crds;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.jobspec.value.GpuRequest;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.NodeRange;
import io.karve.jobspec.value.TimeLimit;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class FormsTest {
    static Stream<Arguments> forms() {
        return Stream.of(
                form(Forms.TIME, TimeLimit::parse, "0", "1", "30", "-", ":", ":", "d", "H", "m", "s", "UNLIMITED"),
                form(Forms.MEMORY, Memory::parse, "0", "4", ".", "G", "m", "i", "B", "-"),
                form(Forms.NODES, NodeRange::parse, "0", "2", "4", "-"),
                form(Forms.GPUS, GpuRequest::parse, "0", "2", ":", "V100", "-", ".", "_"));
    }

    private static Arguments form(String pattern, Function<String, Object> parser, String... pieces) {
        return Arguments.of(pattern, parser, List.of(pieces));
    }

    @ParameterizedTest
    @MethodSource("forms")
    void theSchemaTakesWhatTheParserReadsAndWhatItWrites(
            String pattern, Function<String, Object> parser, List<String> pieces) {
        var random = new Random(1);
        var valid = new TreeSet<String>();
        for (int i = 0; i < 10_000; i++) {
            String text = random.ints(random.nextInt(1, 8), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            try {
                valid.addAll(List.of(parser.apply(text).toString(), text));
            } catch (InvalidInputException refused) {
                // The operator refuses what the schema lets through.
            }
        }

        assertThat(valid)
                .hasSizeGreaterThan(100)
                .allMatch(Pattern.compile(pattern).asMatchPredicate());
    }
}
