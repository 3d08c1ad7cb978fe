package io.karve.core.simulation;

import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;

/** Decides which faults strike. Each history has its own half of them, so that no fault always hides another. */
final class Weather {
    private final Timeline timeline;
    private final Coverage coverage;
    private final Set<Fault> inSeason = EnumSet.noneOf(Fault.class);
    private boolean storm;
    private int disturbances;
    private int crashPoints;
    private int fatalPoint;

    Weather(Timeline timeline, Coverage coverage) {
        this.timeline = timeline;
        this.coverage = coverage;
    }

    /** @param share of the kinds of fault */
    void brew(double share) {
        storm = true;
        Stream.of(Fault.values()).filter(_ -> timeline.chance(share)).forEach(inSeason::add);
    }

    void calm() {
        storm = false;
    }

    boolean isStormy() {
        return storm;
    }

    boolean strikes(Fault fault) {
        boolean strikes = storm && inSeason.contains(fault) && timeline.chance(fault.rate);
        if (strikes) {
            struck(fault);
        }
        return strikes;
    }

    /** Whatever else happens, the operator dies at the point with this number, counted from 1. */
    void doom(int point) {
        fatalPoint = point;
    }

    int crashPoints() {
        return crashPoints;
    }

    boolean crashes(Fault point) {
        if (++crashPoints == fatalPoint) {
            struck(point);
            return true;
        }
        return strikes(point);
    }

    void struck(Fault fault) {
        timeline.note("fault", fault);
        coverage.count(fault);
        disturb();
    }

    /** Something has happened that no plan could have allowed for. */
    void disturb() {
        disturbances++;
    }

    int disturbances() {
        return disturbances;
    }
}
