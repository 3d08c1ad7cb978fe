package io.karve.differential;

import io.karve.lab.Lab;
import io.karve.lab.Layout;
import io.karve.lab.Ran;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;

/** {@code ./dev accept slurm}. It starts the labs that it is not given, and takes those down again. */
public final class Suite {
    private static final Set<String> VALUED = Set.of("--karve", "--slurm", "--only");
    private static final Set<String> SWITCHES = Set.of("--recorded", "--record");

    private Suite() {}

    public static void main(String[] args) throws IOException, InterruptedException, ExecutionException {
        var options = new HashMap<String, String>();
        var files = new ArrayList<CaseFile>();
        List<CaseFile> all = CaseFile.all();
        for (var words = new ArrayDeque<>(List.of(args)); !words.isEmpty(); ) {
            String word = words.remove();
            if (SWITCHES.contains(word) || (VALUED.contains(word) && !words.isEmpty())) {
                options.put(word, SWITCHES.contains(word) ? "" : words.remove());
            } else if (!files.addAll(all.stream()
                    .filter(file -> file.name().matches(word.replace("*", ".*")))
                    .toList())) {
                System.err.println("dev: " + word + " is neither an option with its value nor a file in e2e/cases");
                System.exit(2);
            }
        }
        boolean useRecorded = options.containsKey("--recorded");
        var comparison = new Comparison(
                Side.karve(options.containsKey("--karve") ? Path.of(options.get("--karve")) : startKarve()),
                options.containsKey("--slurm") || !useRecorded
                        ? Optional.of(new Side(
                                (options.containsKey("--slurm") ? Path.of(options.get("--slurm")) : startSlurm())
                                        .toAbsolutePath()
                                        .resolve("env")))
                        : Optional.empty(),
                useRecorded,
                options.containsKey("--record"));
        Pattern only = Pattern.compile(options.getOrDefault("--only", ""));
        var verdicts = new ArrayList<Verdict>();
        for (CaseFile file : files.isEmpty() ? all : files) {
            List<Verdict> own =
                    comparison.run(file, spec -> only.matcher(spec.name()).find());
            for (Verdict verdict : own) {
                if (verdict instanceof Verdict.Failed(String report)) {
                    System.out.print("FAILED " + report);
                }
            }
            if (!own.isEmpty()) {
                System.out.println(file.name() + ": " + counts(own));
            }
            verdicts.addAll(own);
        }
        List<String> unknown = comparison.slurm().isPresent()
                ? KnownOptions.missedOf(comparison.slurm().get())
                : List.of();
        unknown.forEach(option -> System.out.println("FAILED " + option + " is neither taken nor refused by name"));
        System.out.println(counts(verdicts));
        System.exit(verdicts.isEmpty() || !unknown.isEmpty() || count(verdicts, Verdict.Failed.class) > 0 ? 1 : 0);
    }

    private static String counts(List<Verdict> verdicts) {
        return "%d cases: %d identical, %d deliberately different, %d failed"
                .formatted(
                        verdicts.size(),
                        count(verdicts, Verdict.Identical.class),
                        count(verdicts, Verdict.Deliberate.class),
                        count(verdicts, Verdict.Failed.class));
    }

    private static long count(List<Verdict> verdicts, Class<? extends Verdict> kind) {
        return verdicts.stream().filter(kind::isInstance).count();
    }

    private static Path startKarve() throws IOException, InterruptedException {
        Path dir = Files.createTempDirectory(Path.of("/tmp"), "karve-cases-");
        Lab.up(dir, Map.of("nodes", "4", "cores", "8", "gpus", "2")).downAtExit(true);
        return dir;
    }

    private static Path startSlurm() throws IOException, InterruptedException {
        Path dir = Files.createTempDirectory(
                Path.of("/tmp"),
                "slurm-cases-",
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-xr-x")));
        String script = Layout.checkout().resolve("e2e/scripts/slurm-lab").toString();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                Ran.of("sh", "-c", "\"$0\" down \"$1\" && rm -rf \"$1\"", script, dir.toString())
                        .orFail();
            } catch (IOException | InterruptedException e) {
                System.err.println("dev: the Slurm in " + dir + " may still be up: " + e);
            }
        }));
        Ran.of(script, "up", dir.toString(), "4", "8", "twin").orFail();
        return dir;
    }
}
