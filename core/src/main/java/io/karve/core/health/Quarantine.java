package io.karve.core.health;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;

/**
 * The nodes on which the admin's script fails. When it fails on very many, the script is the likelier fault, so only the
 * first of them are drained and the others wait for a place.
 */
public final class Quarantine {
    private final SequencedSet<String> drained = new LinkedHashSet<>();
    private final SequencedSet<String> spared = new LinkedHashSet<>();

    /** Takes effect at the next {@link #settle}, but for a node that passes. */
    public void note(String node, boolean fails) {
        if (!fails) {
            drained.remove(node);
            spared.remove(node);
        } else if (!drained.contains(node)) {
            spared.add(node);
        }
    }

    /** An earlier operator had drained it. */
    public void restore(String node) {
        drained.add(node);
    }

    /** Gives the nodes that are drained or spared anew. One may be drained however small the cluster is. */
    public List<String> settle(int nodes, int mostPercent) {
        int places = Math.max(1, nodes * mostPercent / 100);
        var moved = new ArrayList<String>();
        while (drained.size() > places) {
            moved.add(drained.removeLast());
            spared.addFirst(moved.getLast());
        }
        while (drained.size() < places && !spared.isEmpty()) {
            moved.add(spared.removeFirst());
            drained.add(moved.getLast());
        }
        return moved;
    }

    public boolean drains(String node) {
        return drained.contains(node);
    }
}
