package io.karve.core.backfill;

import io.karve.core.priority.Member;
import java.util.Comparator;
import java.util.function.ToDoubleFunction;

/** The order of the whole queue at one moment. The lesser is ahead. */
record Ranking(ToDoubleFunction<Member> boosts) implements Comparator<Waiting> {
    static final Ranking FLAT = new Ranking(_ -> 0);

    Ranked rank(Waiting job) {
        return new Ranked(job, boosts.applyAsDouble(job.line().key.member()));
    }

    @Override
    public int compare(Waiting one, Waiting other) {
        return rank(one).compareTo(rank(other));
    }
}
