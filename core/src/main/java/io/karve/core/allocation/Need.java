package io.karve.core.allocation;

import java.util.List;

/**
 * What a job needs at the very least, on whichever nodes. Where a few plain numbers show that there is less than this,
 * no placement need be tried.
 *
 * @param least of each of its nodes
 * @param largest of one of them
 * @param growth how its part of a node grows with its units, up to the most that any node takes
 * @param units of all its nodes together; 0 where their count says all
 * @param window for how long, in a plan's time
 */
public record Need(Portion least, Portion largest, Growth growth, int nodes, long units, long window) {
    /** How many units a core, a megabyte and a GPU are good for; infinite where units take none of their own. */
    public record Growth(double perCore, double perMegabyte, double perGpu, int most) {
        /** No fewer than the units that so much could take. */
        public int unitsIn(int cores, long megabytes, int gpus) {
            return Math.min(
                    Math.min(most, times(cores, perCore)),
                    Math.min(times(megabytes, perMegabyte), times(gpus, perGpu)));
        }

        private static int times(long amount, double units) {
            return units == Double.POSITIVE_INFINITY ? Integer.MAX_VALUE : (int) (amount * units + 1e-6);
        }

        private Growth slowest(Growth other) {
            return new Growth(
                    Math.max(perCore, other.perCore),
                    Math.max(perMegabyte, other.perMegabyte),
                    Math.max(perGpu, other.perGpu),
                    Math.max(most, other.most));
        }
    }

    private static final Growth FLAT = new Growth(1, 1, 1, 0);

    static Need of(Demand demand) {
        // A job of a reservation may be cut short by that one's end.
        long window = demand.leeway().own().isPresent() ? 1 : Horizon.window(demand.span());
        Growth growth = demand.pool().kinds().stream()
                .map(List::getFirst)
                .filter(host -> demand.mostUnitsOn(host) > 0)
                .map(host -> growthOn(host, demand))
                .reduce(Growth::slowest)
                .orElse(FLAT);
        int most = growth.most();
        if (most == 0) {
            return new Need(Portion.ENDLESS, Portion.ENDLESS, FLAT, 1, 0, window);
        }
        long units = demand.leastUnits();
        int least = Math.clamp(
                units - (demand.maxNodes() - 1L) * most, demand.division().leastPerNode(), most);
        int largest = Math.clamp(Math.ceilDiv(units, demand.maxNodes()), least, most);
        int nodes = Math.clamp(Math.ceilDiv(units, most), demand.minNodes(), Integer.MAX_VALUE);
        Portion portion = portion(demand, least);
        return new Need(
                portion,
                largest == least ? portion : portion(demand, largest),
                growth,
                nodes,
                nodes * (long) least >= units ? 0 : units,
                window);
    }

    /** The least that so many units take on any kind of node that can hold them. */
    public static Portion portion(Demand demand, int units) {
        Portion least = Portion.ENDLESS;
        for (List<Host> kind : demand.pool().kinds()) {
            if (demand.mostUnitsOn(kind.getFirst()) >= units) {
                least = least.meet(portionOn(kind.getFirst(), demand, units));
            }
        }
        return least;
    }

    private static Portion portionOn(Host host, Demand demand, int units) {
        Division.Part part = demand.division().part(units);
        Sizing sizing = demand.sizing();
        return new Portion(
                (int) sizing.cores(host, part),
                sizing.megabytes(host, part),
                part.gpus(),
                demand.shape().gres());
    }

    /** Leaving out the first unit, and a megabyte, makes up for whatever was rounded. */
    private static Growth growthOn(Host host, Demand demand) {
        int most = demand.mostUnitsOn(host);
        Portion first = portionOn(host, demand, 1);
        Portion all = portionOn(host, demand, most);
        return new Growth(
                (double) most / (all.cores() - first.cores()),
                (double) most / Math.max(0, all.megabytes() - first.megabytes() - most),
                (double) most / (all.gpus() - first.gpus()),
                most);
    }

    /** A lesser need in powers of two, which many jobs have in common. */
    public Need roundedDown() {
        return new Need(
                least.roundedDown(),
                largest.roundedDown(),
                units == 0
                        ? FLAT
                        : new Growth(
                                roundedUp(growth.perCore),
                                roundedUp(growth.perMegabyte),
                                Double.POSITIVE_INFINITY,
                                Integer.MAX_VALUE),
                Integer.highestOneBit(nodes),
                Long.highestOneBit(units),
                Long.highestOneBit(window));
    }

    private static double roundedUp(double value) {
        return Math.scalb(2.0, Math.getExponent(value));
    }
}
