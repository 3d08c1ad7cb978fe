package io.karve.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** {@code ./dev bench commands}: the other commands, small and large, beside a Slurm that keeps accounts. */
public final class CommandBench {
    private CommandBench() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Peers peers = Peers.up("accounting");
        Map<String, Samples> karve = time(peers, peers.lab().envFile(), "karve");
        Map<String, Samples> slurm = peers.slurmEnvFile().isPresent()
                ? time(peers, peers.slurmEnvFile().get(), "slurm")
                : Map.of();
        peers.printHeading();
        karve.forEach((title, samples) -> Peers.printRow(title, samples, slurm.get(title)));
    }

    private static Map<String, Samples> time(Peers peers, Path envFile, String scheduler)
            throws IOException, InterruptedException {
        System.err.println("dev: timing " + scheduler);
        var rows = new LinkedHashMap<String, Samples>();
        peers.run("time-commands", envFile, scheduler)
                .lines()
                .map(line -> line.split("\t", 2))
                .forEach(cells ->
                        rows.computeIfAbsent(cells[0], _ -> new Samples()).add(cells[1]));
        return rows;
    }
}
