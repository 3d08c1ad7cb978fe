package io.karve.core.steps;

import io.karve.core.job.Sharing;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.IndexSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * What one job's steps hold, and the steps that wait, each known by a key. They start in the order in which they came:
 * a later step passes a waiting one only on nodes that the latter would not take in an idle job.
 */
public final class StepQueue {
    /** What a step asks of one part of its job. In an ordinary job, several divide the nodes among them. */
    public record Wish(int part, JobRequest request) {}

    /** With a layout for each of the step's wishes. Each counts its ranks from 0. */
    public record Grant(String key, List<StepLayout> layouts) {}

    private record Waiting(List<Piece> pieces, Sharing sharing) {}

    private final List<Restatement> parts;
    private final Map<String, Vacancy> free = new HashMap<>();
    private final Map<String, Waiting> waiting = new LinkedHashMap<>();
    private final Map<String, List<StepLayout.Place>> held = new HashMap<>();

    public StepQueue(List<Restatement> parts) {
        this.parts = parts;
        parts.forEach(
                part -> part.allocation().shares().forEach(share -> free.put(share.node(), Vacancy.whole(share))));
    }

    /** Returns the steps that may start now. Throws an {@link InvalidInputException} for one that never could. */
    public List<Grant> add(String key, List<Wish> wishes, Sharing sharing) {
        List<Piece> pieces = Piece.allOf(parts, wishes, sharing);
        if (sharing.overlap()) {
            return List.of(new Grant(key, pieces.stream().map(Piece::idle).toList()));
        }
        waiting.put(key, new Waiting(pieces, sharing));
        return pass();
    }

    /** Frees what a step holds, or its place in the line, and returns the steps that may start now. */
    public List<Grant> remove(String key) {
        waiting.remove(key);
        for (StepLayout.Place place : Objects.requireNonNullElse(held.remove(key), List.<StepLayout.Place>of())) {
            free.computeIfPresent(place.node(), (_, vacancy) -> vacancy.plus(place));
        }
        return pass();
    }

    private List<Grant> pass() {
        var grants = new ArrayList<Grant>();
        Set<String> open = new HashSet<>();
        free.values().stream().filter(node -> !node.slots().isEmpty()).forEach(node -> open.add(node.node()));
        for (var line = waiting.entrySet().iterator(); line.hasNext() && !open.isEmpty(); ) {
            var next = line.next();
            Waiting step = next.getValue();

            List<StepLayout> layouts = step.pieces().stream()
                    .flatMap(piece -> fit(piece, step.sharing(), open).stream())
                    .toList();
            if (layouts.size() == step.pieces().size()) {
                grants.add(new Grant(next.getKey(), layouts));
                for (int at = 0; at < layouts.size(); at++) {
                    hold(next.getKey(), step.pieces().get(at), layouts.get(at), open);
                }
                line.remove();
            } else {
                step.pieces().forEach(piece -> piece.idle().places().forEach(place -> open.remove(place.node())));
            }
        }
        return grants;
    }

    private Optional<StepLayout> fit(Piece piece, Sharing sharing, Set<String> open) {
        List<Vacancy> nodes = piece.job().allocation().shares().stream()
                .map(share -> Objects.requireNonNull(free.get(share.node())))
                .map(node -> open.contains(node.node()) ? node : node.closed())
                .toList();
        return StepPlanner.refit(nodes, piece.job().job(), piece.request(), sharing, piece.idle());
    }

    private void hold(String key, Piece piece, StepLayout layout, Set<String> open) {
        List<StepLayout.Place> places = layout.places().stream()
                .map(place -> piece.needs().namesGpus()
                        ? place
                        : new StepLayout.Place(
                                place.node(), place.ranks(), place.slots(), place.memory(), IndexSet.EMPTY))
                .toList();
        held.computeIfAbsent(key, _ -> new ArrayList<>()).addAll(places);
        for (StepLayout.Place place : places) {
            Vacancy left = Objects.requireNonNull(free.get(place.node())).less(place);
            free.put(place.node(), left);
            if (left.slots().isEmpty()) {
                open.remove(place.node());
            }
        }
    }
}
