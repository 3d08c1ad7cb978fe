package io.karve.lab;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;

/** {@code ./dev up}, {@code down}, {@code kill} and {@code start}. */
public final class LabCommand {
    private LabCommand() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        try {
            run(new ArrayDeque<>(List.of(args)));
        } catch (LabException e) {
            System.err.println("dev: " + e.getMessage());
            System.exit(1);
        }
    }

    private static void run(Deque<String> args) throws IOException, InterruptedException {
        String verb = args.remove();
        var known =
                verb.equals("up") ? List.of("--dir", "--nodes", "--cores", "--gpus", "--replicas") : List.of("--dir");
        var options = new HashMap<String, String>();
        var names = new ArrayList<String>();
        while (!args.isEmpty()) {
            String[] word = args.remove().split("=", 2);
            if (!word[0].startsWith("-")) {
                names.add(word[0]);
            } else if (!known.contains(word[0])) {
                throw new LabException(verb + " has no option " + word[0] + "; it takes " + String.join(", ", known));
            } else if (word.length == 1 && args.isEmpty()) {
                throw new LabException(word[0] + " needs a value");
            } else {
                options.put(word[0].substring(2), word.length == 2 ? word[1] : args.remove());
            }
        }
        boolean takesName = verb.equals("kill") || verb.equals("start");
        if (names.size() != (takesName ? 1 : 0)) {
            throw new LabException(
                    takesName
                            ? verb + " takes one name, such as operator or agent-n1"
                            : verb + " does not take " + names.getFirst());
        }
        Path dir = Path.of(
                options.getOrDefault("dir", Layout.checkout().resolve(".lab").toString()));
        switch (verb) {
            case "up" -> {
                Lab lab = Lab.up(dir, options);
                System.out.println("Karve is up with " + lab.shape() + ". To use it: . " + lab.envFile());
            }
            case "down" -> Lab.open(dir).down();
            case "kill" -> Lab.open(dir).kill(names.getFirst());
            default -> Lab.open(dir).start(names.getFirst());
        }
    }
}
