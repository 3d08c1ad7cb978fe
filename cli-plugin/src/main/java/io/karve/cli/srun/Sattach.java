package io.karve.cli.srun;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PlainCommand;
import io.karve.core.job.Exit;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Numbers;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Shows a running step's output beside its own srun, and passes input to it. */
public final class Sattach extends PlainCommand {
    private static final Flag LABEL = Flag.of("-l, --label", "put the task's rank before each line");
    private static final Flag LAYOUT = Flag.of("--layout", "print which tasks run on which node, and end");
    private static final Flag PTY = Flag.of("--pty", "share the terminal of a step that srun --pty started");
    private static final Flag OUTPUT_OF = Flag.of("--output-filter=RANK", "show the output of this task alone");
    private static final Flag ERRORS_OF = Flag.of("--error-filter=RANK", "show the errors of this task alone");
    private static final Flag QUIET = Flag.of("-Q, --quiet", "print no warnings");
    private static final Options OPTIONS = new Options(
            "sattach [OPTION...] JOB.STEP",
            Map.of(),
            LABEL,
            LAYOUT,
            PTY,
            OUTPUT_OF,
            ERRORS_OF,
            QUIET,
            Flag.refused("--input-filter=RANK", "input goes to the tasks that read srun's"),
            Flag.refused("-v, --verbose", "there is no more to tell"));

    public Sattach() {
        super(OPTIONS);
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) throws IOException {
        if (line.has(PTY) && caller.console().window().isEmpty()) {
            throw new InvalidInputException("--pty needs a terminal as standard input");
        }
        if (line.operands().size() != 1 || !line.operands().getFirst().matches("[^.]+\\.\\d+")) {
            throw new InvalidInputException("name one step as JOB.STEP, such as 12.0; squeue --steps lists them");
        }
        String[] id = line.operands().getFirst().split("\\.", 2);
        var step = VisitedStep.find(JobId.parse(id[0]), Numbers.parse(id[1], 0, Integer.MAX_VALUE), gateway);
        if (line.has(LAYOUT)) {
            caller.out().print(layout(step.ranks()));
            return 0;
        }
        if (line.has(PTY) && !step.hasTerminal()) {
            throw new InvalidInputException("the step has no terminal; leave --pty out");
        }
        if (line.has(PTY)) {
            // Refuses an admin, who may only look, while Ctrl-C still works.
            caller.console().window().ifPresent(step::resize);
        }
        IndexSet all = IndexSet.of(step.ranks().values().stream().flatMapToInt(IndexSet::stream));
        var out = new TaskOutput.Target(
                caller.out(), line.last(OUTPUT_OF, Sattach::rank).orElse(all));
        var err = new TaskOutput.Target(
                caller.err(), line.last(ERRORS_OF, Sattach::rank).orElse(all));
        try (var terminal = line.has(PTY) ? RawTerminal.take(caller, step::resize) : RawTerminal.none(caller);
                var output = new TaskOutput(out, err, line.has(LABEL), step.hasTerminal(), all.size(), List.of())) {
            var dismissal = new CompletableFuture<Integer>();
            caller.forwardSignals(signal -> dismissal.complete(new Exit(0, signal).shellStatus()));
            Thread.ofPlatform().daemon().name("stdin").start(() -> step.type(caller.in()));
            Runnable warn = () -> {
                if (!line.has(QUIET)) {
                    terminal.err().println("sattach: warning: some output came too fast, and is left out");
                }
            };
            return step.follow(output, warn)
                    .applyToEither(dismissal, code -> code)
                    .join();
        }
    }

    private static IndexSet rank(String text) {
        return IndexSet.of(Numbers.parse(text, 0, Field.MOST_COUNT));
    }

    private static String layout(Map<String, IndexSet> ranks) {
        var text = new StringBuilder("Job step layout:\n\t%d tasks, %d nodes (%s)\n\n"
                .formatted(
                        ranks.values().stream().mapToInt(IndexSet::size).sum(),
                        ranks.size(),
                        new HostList(List.copyOf(ranks.keySet()))));
        int index = 0;
        for (var node : ranks.entrySet()) {
            text.append("\tNode %d (%s), %d task(s): "
                    .formatted(index++, node.getKey(), node.getValue().size()));
            node.getValue().stream().forEach(rank -> text.append(rank).append(' '));
            text.append('\n');
        }
        return text.toString();
    }
}
