package io.karve.cli.command;

import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.Controls;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** One command, such as sbatch. */
public interface Command {
    /**
     * Returns the exit code. An {@link InvalidInputException} is printed after the command's name and exits 255 for
     * sbatch and srun, else 1; so is a {@link io.karve.protocol.link.CallException}, which exits 1.
     */
    int run(List<String> args, Caller caller, Gateway gateway) throws IOException, InterruptedException;

    /** The options that it takes, for shell completion. */
    List<Flag> flags();

    /** Its variables, fields and keywords, for the reference pages. */
    default List<Glossary> glossaries() {
        return List.of();
    }

    static void complain(String command, String problem, Caller caller) {
        caller.out().flush();
        // A message may quote a script or a job's name, whose escapes must not reach the terminal.
        Stream.of((command + ": " + problem).split("\n", -1))
                .map(Controls::masked)
                .forEach(caller.err()::println);
    }
}
