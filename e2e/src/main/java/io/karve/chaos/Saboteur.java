package io.karve.chaos;

import io.karve.chaos.check.Evidence;
import io.karve.chaos.check.Injury;
import io.karve.lab.Ran;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/** Injects one lane's faults, in shuffled rounds. The seed fixes their order, targets and lengths. */
record Saboteur(Site site, Supervisor supervisor, Fault.Lane lane, Random random, Latch calm) {
    private static final int BRIEF_MILLIS = 3000;
    private static final Duration LULL = Duration.ofSeconds(15);
    private static final Duration TOP_UP = Duration.ofMillis(50);

    void run() throws IOException, InterruptedException {
        var round = new ArrayList<Fault>();
        while (!calm.opensWithin(Duration.ofMillis(random.nextInt(500 * lane.meanCalm, 1500 * lane.meanCalm)))) {
            // On a slow machine the faults would otherwise come faster than the recoveries.
            if (site.lastMark().isBefore(Instant.now().minus(LULL))) {
                continue;
            }
            if (round.isEmpty()) {
                round.addAll(lane.faults());
                Collections.shuffle(round, random);
            }
            // A process that is down already is tried again after the next calm.
            if (inject(round.getLast())) {
                round.removeLast();
            }
        }
    }

    private boolean inject(Fault fault) throws IOException, InterruptedException {
        String node = site.randomNode(random);
        var length = Duration.ofMillis(random.nextInt(random.nextInt(3) == 0 ? 1000 * lane.longest : BRIEF_MILLIS));
        // Troubles come together: a process that is killed must often start again on a full disk, or cut off.
        boolean nodeIsTroubled = random.nextBoolean() && lane == Fault.Lane.NODES;
        String target = fault.target(
                fault.name().endsWith("OPERATOR") ? site.leader() : "",
                nodeIsTroubled ? site.troubledNode().orElse(node) : node);
        Instant from = Instant.now();
        boolean done = switch (fault.harm) {
            case KILL -> kill(target, length);
            case PAUSE -> pause(target, length);
            case CUT -> cut(target, length.plusSeconds(2));
            case FILL -> fill(target, length.plusSeconds(4));
        };
        if (done) {
            site.note(Evidence.FAULTS, new Injury(fault.name(), target, from, Instant.now()).line());
        }
        return done;
    }

    private boolean kill(String name, Duration length) throws IOException, InterruptedException {
        if (site.lab().processOf(name).isEmpty()) {
            return false;
        }
        // A keeper's return is up to its agent.
        Duration down = name.startsWith("keeper") ? Duration.ZERO : length.dividedBy(2);
        supervisor.keepDown(name);
        site.lab().kill(name);
        calm.opensWithin(down);
        supervisor.bringBack(name);
        return true;
    }

    private boolean pause(String name, Duration length) throws IOException, InterruptedException {
        Optional<ProcessHandle> process = site.lab().processOf(name);
        if (process.isEmpty()) {
            return false;
        }
        signal("STOP", Stream.of(process.get()));
        // PostgreSQL is a family of processes. A keeper's children are jobs, which go on.
        List<ProcessHandle> children =
                name.equals("postgres") ? process.get().descendants().toList() : List.of();
        signal("STOP", children.stream());
        calm.opensWithin(length);
        signal("CONT", Stream.concat(children.stream(), process.stream()));
        return true;
    }

    private static void signal(String name, Stream<ProcessHandle> processes) throws IOException, InterruptedException {
        var kill = new ProcessBuilder("sh", "-c", "for pid; do kill -$0 $pid; done", name);
        processes.forEach(process -> kill.command().add(Long.toString(process.pid())));
        Ran.of(kill, "");
    }

    private boolean cut(String node, Duration length) throws IOException, InterruptedException {
        site.trouble(node);
        site.lab().isolation().cutOff(node);
        calm.opensWithin(length);
        site.lab().isolation().connect(node);
        site.relieve(node);
        return true;
    }

    /** Takes what is freed meanwhile too, as a runaway log would. */
    private boolean fill(String target, Duration length) throws IOException, InterruptedException {
        boolean ofNode = site.nodes().contains(target);
        Path disk = ofNode ? site.layout().state(target) : site.layout().database();
        if (!Files.getFileStore(disk).type().equals("tmpfs")) {
            throw new IOException(disk + " is not the lab's own disk");
        }
        if (ofNode) {
            site.trouble(target);
        }
        Path ballast = disk.resolve("ballast");
        var zeros = new byte[1 << 20];
        Instant until = Instant.now().plus(length);
        try (var out = Files.newOutputStream(ballast)) {
            do {
                try {
                    while (true) {
                        out.write(zeros);
                    }
                } catch (IOException full) {
                    // Which is the aim.
                }
            } while (Instant.now().isBefore(until) && !calm.opensWithin(TOP_UP));
        } finally {
            Files.deleteIfExists(ballast);
            site.relieve(target);
        }
        return true;
    }
}
