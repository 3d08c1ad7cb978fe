package io.karve.core.steps;

import io.karve.core.job.Sharing;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.InvalidInputException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a step runs in one part of its job, or in some of that part's nodes. Most steps have one piece.
 *
 * @param job the part, as if it were a job of its own, with only the nodes that the piece may use
 * @param idle the layout that it would have alone
 */
record Piece(Restatement job, JobRequest request, Needs needs, StepLayout idle) {
    /** Throws an {@link InvalidInputException} for a step that the job cannot hold. */
    static List<Piece> allOf(List<Restatement> parts, List<StepQueue.Wish> wishes, Sharing sharing) {
        var pieces = new ArrayList<Piece>();
        for (StepQueue.Wish wish : wishes) {
            // In an ordinary job, the parts of a step divide the job's nodes.
            boolean divides = parts.size() == 1 && wishes.size() > 1;
            if (!divides && (wish.part() < 0 || wish.part() >= parts.size())) {
                throw new InvalidInputException("the step asks for part " + wish.part() + " of the job, which "
                        + (parts.size() == 1
                                ? "is not heterogeneous; leave --het-group out"
                                : "has the parts 0 to " + (parts.size() - 1)));
            }
            if (wishes.stream().filter(other -> other.part() == wish.part()).count() > 1) {
                throw new InvalidInputException(
                        "a step can use part " + wish.part() + " only once; give each program its own --het-group");
            }
            List<StepQueue.Wish> later = wishes.subList(pieces.size() + 1, wishes.size());
            Supplier<Piece> piece = () -> divides
                    ? onFewest(parts.getFirst().without(taken(pieces, later)), wish.request(), sharing)
                    : of(parts.get(wish.part()), wish.request(), sharing);
            pieces.add(
                    parts.size() == 1 && !divides
                            ? piece.get()
                            : InvalidInputException.at("part " + wish.part(), piece));
        }
        return pieces;
    }

    private static Piece of(Restatement job, JobRequest request, Sharing sharing) {
        job.check(request);
        return new Piece(
                job,
                request,
                new Needs(job.job(), request, sharing),
                StepPlanner.plan(job.allocation(), job.job(), request, sharing));
    }

    private static Set<String> taken(List<Piece> earlier, List<StepQueue.Wish> later) {
        return Stream.concat(
                        earlier.stream()
                                .flatMap(piece -> piece.idle.places().stream())
                                .map(StepLayout.Place::node),
                        later.stream().flatMap(wish -> wish.request().nodeList().names().stream()))
                .collect(Collectors.toSet());
    }

    /** Pieces share no node, so where several have the same to choose from, each keeps to the fewest that will do. */
    private static Piece onFewest(Restatement job, JobRequest request, Sharing sharing) {
        List<String> open = job.allocation().nodes();
        if (open.isEmpty()) {
            throw new InvalidInputException(
                    "the parts of a step share no node, and the others leave it none; give the job more");
        }
        for (int nodes = Math.max(1, request.nodeList().names().size()); ; nodes++) {
            try {
                Piece piece =
                        of(job, request.over(JobRequest.EMPTY.with(Field.NODES, Integer.toString(nodes))), sharing);
                var others = new HashSet<>(open);
                piece.idle.places().forEach(place -> others.remove(place.node()));
                return new Piece(job.without(others), piece.request, piece.needs, piece.idle);
            } catch (InvalidInputException tooFew) {
                if (nodes >= open.size() || request.nodes().isPresent()) {
                    throw tooFew;
                }
            }
        }
    }
}
