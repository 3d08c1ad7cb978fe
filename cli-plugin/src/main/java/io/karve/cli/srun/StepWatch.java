package io.karve.cli.srun;

import io.karve.cli.mpi.MpiWatch;
import io.karve.core.job.Exit;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Signal;
import io.karve.protocol.step.StepIo;
import java.io.PrintStream;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** Follows a running step to its end: passes its output on, reports failed tasks, and works out the exit code. */
final class StepWatch {
    private static final long KILL_GRACE_SECONDS = 10;
    private static final Exit BROKEN_PIPE = new Exit(0, Signal.PIPE.number());
    private static final String EXITED = "Exited with exit code ";
    private static final Exit FAILURE = new Exit(1, 0);

    private final StepWish wish;
    private final StepNodes nodes;
    private final TaskOutput output;
    private final PrintStream err;
    private final MpiWatch mpi;
    private Exit worst = Exit.SUCCESS;
    private OptionalLong deadline = OptionalLong.empty();
    // That of the rank which failed, and not of those that were killed for it.
    private Optional<Exit> exitOfMpi = Optional.empty();
    private final OptionalLong limit;
    private boolean terminating;
    private boolean outputFailed;

    StepWatch(StepWish wish, StepNodes nodes, TaskOutput output, PrintStream err) {
        this.wish = wish;
        this.nodes = nodes;
        this.output = output;
        this.err = err;
        limit = wish.request().timeLimit().stream()
                .filter(time -> !time.isUnlimited())
                .mapToLong(time -> System.nanoTime() + TimeUnit.SECONDS.toNanos(time.seconds()))
                .findAny();
        mpi = new MpiWatch(nodes.count(), nodes::release);
    }

    /** Returns the exit of the task whose code, as a shell would report it, is the highest. */
    Exit untilEnd() throws InterruptedException {
        int running = nodes.count();
        while (running > 0) {
            OptionalLong due =
                    LongStream.concat(deadline.stream(), limit.stream()).min();
            switch (due.isPresent() && !terminating ? nodes.nextBefore(due.getAsLong()) : nodes.next()) {
                case StepNodes.Overdue _ -> {
                    err.println(
                            due.equals(limit)
                                    ? "srun: error: *** STEP " + nodes.step() + " CANCELLED DUE TO TIME LIMIT ***"
                                    : "srun: error: First task exited " + wish.waitSeconds() + "s ago");
                    terminate();
                }
                case StepNodes.Happened happened -> handle(happened);
                case StepNodes.Finished _ -> running--;
                case StepNodes.Lost lost -> {
                    running--;
                    lost.part().ranks().stream().forEach(output::finish);
                    flush();
                    err.println("srun: error: " + lost.part().node() + ": " + lost.reason());
                    note(FAILURE);
                    terminate();
                }
            }
        }
        return outputFailed ? BROKEN_PIPE : exitOfMpi.orElse(worst);
    }

    private void handle(StepNodes.Happened happened) {
        var ranksByFailure = new LinkedHashMap<String, BitSet>();
        for (StepIo.Event event : happened.events()) {
            switch (event) {
                case StepIo.Printed printed -> output.print(printed);
                case StepIo.Mpi said -> mpi.hear(happened.node(), said.event());
                case StepIo.Exited exited -> {
                    mpi.exited(exited.rank());
                    output.finish(exited.rank());
                    if (wish.waitSeconds() > 0 && deadline.isEmpty()) {
                        deadline = OptionalLong.of(System.nanoTime() + TimeUnit.SECONDS.toNanos(wish.waitSeconds()));
                    }
                    if (!exited.exit().isSuccess() || exited.outOfMemory()) {
                        note(exited.exit().isSuccess() ? FAILURE : exited.exit());
                        ranksByFailure
                                .computeIfAbsent(describe(exited), _ -> new BitSet())
                                .set(exited.rank());
                    }
                }
            }
        }
        flush();
        ranksByFailure.forEach((failure, ranks) -> {
            if (wish.saysExitCodes() || !failure.startsWith(EXITED)) {
                err.println("srun: error: " + happened.node() + (ranks.cardinality() == 1 ? ": task " : ": tasks ")
                        + IndexSet.of(ranks) + ": " + failure);
            }
        });
        if (!terminating) {
            mpi.failure().ifPresent(failure -> {
                err.println("srun: error: " + failure.reason());
                note(FAILURE);
                exitOfMpi = Optional.of(
                        failure.code().isPresent() ? new Exit(failure.code().getAsInt(), 0) : worst);
                terminate();
            });
        }
        if (wish.killOnBadExit() && !ranksByFailure.isEmpty()) {
            terminate();
        }
    }

    private void note(Exit exit) {
        if (exit.shellStatus() > worst.shellStatus()) {
            worst = exit;
        }
    }

    private static String describe(StepIo.Exited exited) {
        if (exited.outOfMemory()) {
            return "Out Of Memory";
        }
        Exit exit = exited.exit();
        return exit.signal() == 0 ? EXITED + exit.code() : Signal.describe(exit.signal());
    }

    private void flush() {
        if (!output.flush() && !outputFailed) {
            outputFailed = true;
            err.println("srun: error: the step's output cannot be written: its reader has gone, or its disk is full");
            terminate();
        }
    }

    private void terminate() {
        if (terminating) {
            return;
        }
        terminating = true;
        if (!wish.quiet()) {
            err.println("srun: Terminating StepId=" + nodes.step());
        }
        nodes.signal(Signal.TERM.number());
        CompletableFuture.delayedExecutor(KILL_GRACE_SECONDS, TimeUnit.SECONDS)
                .execute(() -> nodes.signal(Signal.KILL.number()));
    }
}
