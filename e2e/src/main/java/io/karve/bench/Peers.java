package io.karve.bench;

import io.karve.lab.Lab;
import io.karve.lab.Layout;
import io.karve.lab.Ran;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A lab and, where Slurm is installed, a Slurm of the same shape. Both go down when this is closed, or the program ends. */
record Peers(Path dir, Lab lab, Optional<Path> slurmEnvFile) implements AutoCloseable {
    private static final String NODES = "4";
    private static final String CORES = "8";
    private static final String ROW = "%-34s %-34s %-34s %s%n";

    /** The words are further ones for {@code slurm-lab up}. */
    static Peers up(String... slurmWords) throws IOException, InterruptedException {
        Path dir = Files.createTempDirectory(Path.of("/tmp"), "karve-bench-");
        Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("rwxr-xr-x"));
        Path slurmDir = dir.resolve("slurm");
        Lab.sampleAsInProduction();
        Lab lab = Lab.up(dir.resolve("karve"), Map.of("nodes", NODES, "cores", CORES));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(dir, lab, slurmDir)));
        if (!Ran.of("sh", "-c", "command -v slurmctld").succeeded()) {
            return new Peers(dir, lab, Optional.empty());
        }
        var words = new ArrayList<>(List.of(script("slurm-lab"), "up", slurmDir.toString(), NODES, CORES));
        words.addAll(List.of(slurmWords));
        Ran.of(new ProcessBuilder(words), "").orFail();
        return new Peers(dir, lab, Optional.of(slurmDir.resolve("env")));
    }

    /** Runs a script of e2e/scripts in the scratch folder, and gives its output. */
    String run(String script, Path envFile, String... words) throws IOException, InterruptedException {
        var command = new ProcessBuilder(script(script), envFile.toString());
        command.command().addAll(List.of(words));
        command.environment().keySet().retainAll(Set.of("PATH", "HOME", "LANG"));
        return Ran.of(command.directory(dir.toFile()), "").orFail();
    }

    void printHeading() {
        System.out.printf(
                "%s on %d CPUs. Milliseconds: the median (10th to 90th percentile; the first, cold one).%n%n",
                lab.shape(), Runtime.getRuntime().availableProcessors());
        System.out.printf(
                ROW,
                "",
                "Karve",
                slurmEnvFile.isPresent() ? "Slurm, tuned" : "Slurm is not installed",
                "Slurm / Karve");
    }

    static void printRow(String title, Samples karve, @Nullable Samples slurm) {
        System.out.printf(
                ROW,
                title,
                karve,
                slurm == null ? "" : slurm,
                slurm == null ? "" : String.format(Locale.ROOT, "%.2fx", slurm.medianMillis() / karve.medianMillis()));
    }

    @Override
    public void close() {
        cleanUp(dir, lab, dir.resolve("slurm"));
    }

    private static void cleanUp(Path dir, Lab lab, Path slurmDir) {
        if (!Files.exists(dir)) {
            return;
        }
        try {
            lab.down();
            if (Files.exists(slurmDir)) {
                Ran.of(script("slurm-lab"), "down", slurmDir.toString()).orFail();
            }
            Ran.of("rm", "-rf", dir.toString()).orFail();
        } catch (IOException | InterruptedException e) {
            System.err.println("dev: the labs in " + dir + " may still be up: " + e);
        }
    }

    private static String script(String name) {
        return Layout.checkout().resolve("e2e/scripts").resolve(name).toString();
    }
}
