package io.karve.core.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.karve.jobspec.value.JobId;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The simulator can fail: each case runs it on a copy of the core that lacks one safeguard. */
@Tag("accept")
class SafeguardsTest {
    private static final Path SOURCES = Path.of("src/main/java/io/karve/core");
    private static final int MOST_SEEDS = 20_000;

    @TempDir
    Path copy;

    static Stream<Arguments> safeguards() {
        return Stream.of(
                arguments(
                        "a node obeys only the highest term",
                        "node/NodeMachine.java",
                        "message.term() < term",
                        "false",
                        "an attempt is held once"),
                arguments(
                        "a script waits until every node holds its share",
                        "cluster/Run.java",
                        "other.stage == Holding.Stage.HELD",
                        "true",
                        "a gang starts whole"),
                arguments(
                        "a new operator assumes that a stored start has run",
                        "cluster/Run.java",
                        "!restored && !runOrdered",
                        "!runOrdered",
                        "nothing runs twice by accident"),
                arguments(
                        "licences are free only when every node is clear",
                        "cluster/LifeCycle.java",
                        "!run.start.licenses().isEmpty() && run.isClear()",
                        "run.isEnding()",
                        "no licence is given twice"),
                arguments(
                        "a node forgets an end only once it is stored",
                        "cluster/Nodes.java",
                        "run -> run.attempt.equals(attempt)",
                        "run -> false",
                        "a node keeps an end until it is stored"),
                arguments(
                        "the first waiting jobs hold reservations",
                        "backfill/Pass.java",
                        "holds.countIn(job.lane()) < site.settings().reservations()",
                        "false",
                        "backfill delays no reserved start"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("safeguards")
    void aMissingSafeguardBreaksItsPromise(String safeguard, String file, String text, String instead, String promise)
            throws Exception {
        compilePatched(SOURCES.resolve(file), text, instead);
        URL[] path = {copy.toUri().toURL(), homeOf(Simulation.class), homeOf(JobId.class)};

        try (var loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            Optional<String> failure = firstToBreak(promise, loader);
            assertThat(failure).as("a seed that breaks '%s'", promise).isPresent();
            System.out.println("Unless " + safeguard + ", " + failure.get());
        }
    }

    private void compilePatched(Path file, String text, String instead) throws IOException {
        String source = Files.readString(file);
        assertThat(source)
                .as("the safeguard in %s; if it has moved, move this case too", file)
                .containsOnlyOnce(text);
        Path patched = Files.writeString(copy.resolve(file.getFileName()), source.replace(text, instead));
        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        null,
                        null,
                        "-proc:none",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "-d",
                        copy.toString(),
                        patched.toString());
        assertThat(status).as("the compiler's exit status").isZero();
    }

    private static URL homeOf(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation();
    }

    private static Optional<String> firstToBreak(String promise, ClassLoader loader)
            throws ReflectiveOperationException {
        Method run = loader.loadClass(Simulation.class.getName()).getMethod("run", long.class);
        for (long seed = 0; seed < MOST_SEEDS; seed++) {
            try {
                run.invoke(null, seed);
            } catch (InvocationTargetException e) {
                if (e.getCause().getMessage().contains(promise)) {
                    return Optional.of(e.getCause().getMessage());
                }
            }
        }
        return Optional.empty();
    }
}
