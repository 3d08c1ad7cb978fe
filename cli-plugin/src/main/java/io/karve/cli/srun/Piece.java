package io.karve.cli.srun;

import io.karve.cli.command.Caller;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.FurtherParts;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.step.StepCall;
import io.karve.protocol.step.StepTurn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** What a step runs in one part of its job. Most steps have one piece; what all share is read from the first. */
record Piece(int part, StepWish wish) {
    /** In the order of their ranks, which as in Slurm is that of the job's parts. */
    static List<Piece> allOf(List<CommandLine> lines, Caller caller, boolean isLocal) throws IOException {
        var pieces = new ArrayList<Piece>();
        for (int at = 0; at < lines.size(); at++) {
            CommandLine line = lines.get(at);
            StepWish wish = StepWish.of(line, caller, isLocal);
            if (lines.size() > 1 && line.has(JobOption.RELATIVE.flag())) {
                throw new InvalidInputException("--relative cannot go with a step of several parts; use --nodelist");
            }
            line.last(JobOption.HET_GROUP.flag(), Piece::parts).orElse(IndexSet.of(at)).stream()
                    .forEach(part -> pieces.add(new Piece(part, wish)));
        }
        pieces.sort(Comparator.comparingInt(Piece::part));
        return pieces;
    }

    private static IndexSet parts(String list) {
        IndexSet parts = IndexSet.parse(list);
        if (parts.isEmpty() || parts.last() >= FurtherParts.MOST) {
            throw new InvalidInputException("expected parts from 0 to " + (FurtherParts.MOST - 1) + ", as in 0,2-3");
        }
        return parts;
    }

    StepTurn.Wish placement() {
        return new StepTurn.Wish(part, wish.placement());
    }

    StepCall.Cast cast() {
        return new StepCall.Cast(wish.program(), wish.terms().tasks());
    }
}
