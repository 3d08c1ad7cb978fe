package io.karve.cli.control;

import io.karve.cli.command.Caller;
import io.karve.cli.table.Detail;
import io.karve.cli.table.Export;
import io.karve.cli.table.TimeFormat;
import io.karve.jobspec.value.Controls;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What {@code scontrol show} prints, in the manner that was asked for. Each way to print gives the exit code. */
record Paragraphs(Caller caller, Manner manner) {
    Optional<Export> export() {
        return manner.export();
    }

    TimeFormat times() {
        return TimeFormat.of(caller, Instant.now());
    }

    /** On standard output, as in Slurm, unless that would spoil an export. */
    int notFound(String kind, String name) {
        if (manner.quiet()) {
            return 1;
        }
        (export().isPresent() ? caller.err() : caller.out()).println(Controls.masked(kind + " " + name + " not found"));
        return 1;
    }

    int nothing(String sentence) {
        return print(manner.quiet() ? List.of() : List.of(sentence));
    }

    /** The name is that of the list in JSON. */
    int print(String name, List<Detail> details) {
        if (export().isPresent()) {
            Detail.export(export().get(), caller.out(), name, details);
        } else {
            details.forEach(detail -> detail.print(caller.out(), manner.oneLine()));
        }
        return 0;
    }

    int print(List<String> lines) {
        for (String line : lines) {
            caller.out().println(Controls.masked(line));
        }
        return 0;
    }

    Paragraphs onOneLine() {
        return new Paragraphs(caller, manner.after("oneliner"));
    }
}
