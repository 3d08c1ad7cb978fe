package io.karve.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.karve.lab.Layout;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gives each target so many seconds under Jazzer. The arguments are the seconds, and a pattern that picks targets by name. */
public final class Fuzz {
    private static final Pattern END = Pattern.compile("#(\\d+)\\s+DONE\\s+cov: (\\d+)");
    /** Long inputs are slow, so of those that Jazzer makes only one in so many is stretched. */
    private static final int RARITY = 200;

    private static final Path WORK = Layout.checkout().resolve("target/fuzz");

    private Fuzz() {}

    public static void main(String[] args) throws Exception {
        List<Method> targets = targets(Pattern.compile(args[1]));
        int failed = 0;
        for (Method target : targets) {
            failed += passes(target, Integer.parseInt(args[0])) ? 0 : 1;
        }
        System.out.println(targets.size() + " targets, " + failed + " failed");
        System.exit(targets.isEmpty() || failed > 0 ? 1 : 0);
    }

    private static List<Method> targets(Pattern wanted) throws IOException, ClassNotFoundException {
        var targets = new ArrayList<Method>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            Path folder = Path.of(entry);
            if (Files.isDirectory(folder)) {
                try (Stream<Path> files = Files.walk(folder)) {
                    for (Path file : files.filter(path -> path.toString().endsWith("FuzzTest.class"))
                            .sorted()
                            .toList()) {
                        String name = folder.relativize(file)
                                .toString()
                                .replace(".class", "")
                                .replace('/', '.');
                        Target.in(Class.forName(name))
                                .filter(target -> wanted.matcher(nameOf(target)).find())
                                .forEach(targets::add);
                    }
                }
            }
        }
        return targets;
    }

    private static String nameOf(Method target) {
        return target.getDeclaringClass().getSimpleName().replace("FuzzTest", ".") + target.getName();
    }

    private static boolean passes(Method target, int seconds) throws IOException, InterruptedException {
        Path dir = WORK.resolve(nameOf(target));
        sow(target, Files.createDirectories(dir.resolve("seeds")));
        Files.createDirectories(dir.resolve("corpus"));
        Path log = dir.resolve("log");
        // The stretched seeds have a run of their own, or they could use up all the time.
        int status = run(command(target, 1, "-runs=0", "seeds"), log);
        if (status == 0) {
            status = run(command(target, RARITY, "-max_total_time=" + seconds, "corpus", "seeds"), log);
        }
        String output = Files.readString(log, ISO_8859_1);
        Matcher end = END.matcher(output);
        // Jazzer goes on blindly where it cannot instrument a class, as with a JDK that is too new for it.
        boolean guided = output.contains("Instrumented io.karve.") && !output.contains("Failed to instrument");
        if (status != 0 || !guided || !end.find()) {
            System.out.printf("%-50s FAILED%s; see %s%n", nameOf(target), guided ? "" : " to measure coverage", log);
            return false;
        }
        System.out.printf("%-50s %10s inputs %6s edges%n", nameOf(target), end.group(1), end.group(2));
        return true;
    }

    private static int run(List<String> command, Path log) throws IOException, InterruptedException {
        return new ProcessBuilder(command)
                .directory(log.getParent().toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start()
                .waitFor();
    }

    private static void sow(Method target, Path folder) throws IOException {
        int number = 0;
        for (String seed : Target.seedsOf(target)) {
            Files.writeString(folder.resolve("seed-" + number++), seed);
        }
    }

    private static List<String> command(Method target, int rarity, String... more) {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:-OmitStackTraceInFastThrow",
                "-XX:+EnableDynamicAgentLoading",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + Target.class.getName(),
                "--target_args=" + target.getDeclaringClass().getName() + " " + target.getName() + " " + rarity,
                "--instrumentation_includes=io.karve.**",
                "--custom_hook_includes=io.karve.**",
                "-max_len=4096",
                "-entropic_scale_per_exec_time=1",
                "-timeout=60"));
        command.addAll(List.of(more));
        return command;
    }
}
