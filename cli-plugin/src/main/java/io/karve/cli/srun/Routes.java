package io.karve.cli.srun;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.cli.command.Caller;
import io.karve.jobspec.value.ArraySpec;
import io.karve.jobspec.value.ArrayTask;
import io.karve.jobspec.value.FileNames;
import io.karve.jobspec.value.Folders;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Numbers;
import io.karve.protocol.step.StepCall;
import java.io.BufferedOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a step's three streams come from and go. A file that all tasks share is srun's to open, so that it has one writer. */
final class Routes {
    private sealed interface Route {}

    /** srun's own stream, for these ranks. */
    private record Carried(IndexSet ranks) implements Route {}

    private record SharedFile(String pattern) implements Route {}

    private record FilesOnNodes(String pattern) implements Route {}

    private final StepWish wish;
    private final StepCall.Layout layout;
    private final Caller caller;
    private final IndexSet allRanks;
    private final Route input;
    private final Route output;
    private final Route error;

    Routes(StepWish wish, StepCall.Layout layout, Caller caller) {
        this.wish = wish;
        this.layout = layout;
        this.caller = caller;
        allRanks = IndexSet.of(layout.parts().stream().flatMapToInt(part -> part.ranks().stream()));
        input = route(wish.request().input().orElse(caller.hasInput() ? "all" : "none"));
        output = route(wish.request().output().orElse("all"));
        error = wish.request().error().map(this::route).orElse(output);
    }

    private Route route(String value) {
        if (value.equalsIgnoreCase("all")) {
            return new Carried(allRanks);
        }
        if (value.equalsIgnoreCase("none")) {
            return new Carried(IndexSet.EMPTY);
        }
        if (value.matches("\\d{1,9}") && allRanks.contains(Integer.parseInt(value))) {
            return new Carried(IndexSet.of(Integer.parseInt(value)));
        }
        return FileNames.differsByNode(value) ? new FilesOnNodes(value) : new SharedFile(value);
    }

    private IndexSet carried(Route route) {
        return switch (route) {
            case Carried carried -> carried.ranks();
            case SharedFile _ -> allRanks;
            case FilesOnNodes _ -> IndexSet.EMPTY;
        };
    }

    StepCall.StartStep start(String node, List<StepCall.Cast> further) {
        return new StepCall.StartStep(
                node,
                layout,
                wish.program(),
                wish.terms().tasks(),
                carried(input),
                onNodes(input),
                onNodes(output),
                onNodes(error),
                further);
    }

    private static @Nullable String onNodes(Route route) {
        return route instanceof FilesOnNodes files ? files.pattern() : null;
    }

    List<String> fedNodes() {
        return layout.parts().stream()
                .filter(part -> part.ranks().intersects(carried(input)))
                .map(StepCall.Part::node)
                .toList();
    }

    /** Closing it leaves the caller's own input open. */
    InputStream openInput() throws IOException {
        return input instanceof SharedFile file
                ? caller.open(path(file))
                : new FilterInputStream(caller.in()) {
                    @Override
                    public void close() {}
                };
    }

    TaskOutput openOutput() throws IOException {
        var files = new LinkedHashMap<String, PrintStream>();
        TaskOutput.Target out = target(output, caller.out(), files);
        TaskOutput.Target err = target(error, caller.err(), files);
        return new TaskOutput(out, err, wish.label(), wish.unbuffered(), allRanks.size(), List.copyOf(files.values()));
    }

    private TaskOutput.Target target(Route route, PrintStream own, Map<String, PrintStream> files) throws IOException {
        if (!(route instanceof SharedFile file)) {
            // All that comes from a task whose node opens its file is why that failed.
            return new TaskOutput.Target(own, route instanceof FilesOnNodes ? allRanks : carried(route));
        }
        String path = path(file);
        PrintStream stream = files.get(path);
        if (stream == null) {
            stream = new PrintStream(
                    new BufferedOutputStream(caller.create(path, wish.request().appends())), false, UTF_8);
            files.put(path, stream);
        }
        return new TaskOutput.Target(stream, allRanks);
    }

    /** Only the array and the index count in a file's name. */
    private @Nullable ArrayTask arrayTask() {
        String array = variable("SLURM_ARRAY_JOB_ID", "");
        if (array.isEmpty()) {
            return null;
        }
        int index = Numbers.parse(variable("SLURM_ARRAY_TASK_ID", ""), 0, ArraySpec.MOST_TASKS);
        return new ArrayTask(JobId.parse(array), index, 1, index, index, 1);
    }

    private String path(SharedFile file) {
        var names = new FileNames(
                wish.job(),
                variable("SLURM_JOB_NAME", wish.request().name().orElse("")),
                variable("SLURM_JOB_USER", variable("USER", Long.toString(caller.uid()))),
                null,
                0,
                layout.step().number(),
                0,
                arrayTask());
        String path = caller.locate(ownDir(), names.expand(file.pattern()));
        if (Folders.isAtHome(path)) {
            throw new InvalidInputException("HOME is not set, so ~ has no meaning");
        }
        return path;
    }

    /** With a kubeconfig the tasks' folder is on another machine than the files that srun opens. */
    private String ownDir() {
        return wish.program().loginEnvironment()
                ? caller.workingDir()
                : wish.program().workingDir();
    }

    private String variable(String name, String otherwise) {
        return caller.environment().get(name).orElse(otherwise);
    }
}
