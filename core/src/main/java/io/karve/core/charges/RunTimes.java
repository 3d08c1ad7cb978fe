package io.karve.core.charges;

import io.karve.core.job.Phase;
import io.karve.jobspec.value.TimeLimit;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.Set;

/**
 * How long users' jobs run, learned from those that have ended. Run times spread over orders of magnitude, so the averages
 * are of logarithms, and they favour the latest jobs, since people's work comes in phases.
 */
public final class RunTimes {
    /** A job that ran to its own end, or was stopped by its owner or its limit. */
    public record Sample(String user, TimeLimit limit, long seconds) {}

    /** The part of an average that the latest job makes up. */
    private static final double LATEST = 0.25;

    /** The part of a prediction that comes from the user's jobs of any limit, which show first that a new phase has begun. */
    private static final double OTHER_JOBS = 0.5;

    /** Below this a run is mostly its launch, and nobody feels the difference. */
    private static final long SHORTEST = 10;

    /** A change of 1 %. Each that is reported costs a look at all that the user has waiting. */
    private static final double NOTICEABLE = 0.01;

    private static final double UNKNOWN = 86_400;
    private static final int MOST_USERS = 10_000;
    private static final int MOST_LIMITS_EACH = 32;

    private static final class Habits {
        final LinkedHashMap<TimeLimit, Double> byLimit = new LinkedHashMap<>();
        double overall;

        /** How far its predictions may have moved since they were last reported. */
        double drift = Double.POSITIVE_INFINITY;

        Habits(double first) {
            overall = first;
        }
    }

    private final LinkedHashMap<String, Habits> users = new LinkedHashMap<>();
    private final Set<String> changed = new HashSet<>();

    /** An attempt that a failure, a preemptor or a requeue cut short says nothing of the job. */
    public static boolean teaches(Phase end) {
        return end.isFinal() && end != Phase.NODE_FAIL && end != Phase.PREEMPTED && end != Phase.REQUEUED;
    }

    public void learn(Sample sample) {
        double latest = Math.log((double) Math.max(SHORTEST, sample.seconds()));
        Habits habits = users.computeIfAbsent(sample.user(), _ -> new Habits(latest));
        double before = habits.byLimit.getOrDefault(sample.limit(), latest);
        double after = before + LATEST * (latest - before);
        double moved = LATEST * (latest - habits.overall);
        habits.drift += Math.max(
                Math.abs(moved), Math.abs(after - habits.byLimit.getOrDefault(sample.limit(), habits.overall)));
        habits.overall += moved;
        putNewest(habits.byLimit, sample.limit(), after, MOST_LIMITS_EACH);
        putNewest(users, sample.user(), habits, MOST_USERS);
        if (habits.drift > NOTICEABLE) {
            habits.drift = 0;
            changed.add(sample.user());
        }
    }

    private static <K, V> void putNewest(SequencedMap<K, V> map, K key, V value, int most) {
        map.putLast(key, value);
        if (map.size() > most) {
            map.pollFirstEntry();
        }
    }

    /** The users whose predictions have changed noticeably since the last call. */
    public List<String> takeChanged() {
        List<String> taken = List.copyOf(changed);
        changed.clear();
        return taken;
    }

    /** In seconds. For a user of whom nothing is known it is the limit, or a day if there is none. */
    public double predict(String user, TimeLimit limit) {
        double most = limit.isUnlimited() ? Double.POSITIVE_INFINITY : (double) Math.max(SHORTEST, limit.seconds());
        Habits habits = users.get(user);
        if (habits == null) {
            return limit.isUnlimited() ? UNKNOWN : most;
        }
        double alike = habits.byLimit.getOrDefault(limit, habits.overall);
        return Math.min(most, Math.exp(alike + OTHER_JOBS * (Math.min(habits.overall, Math.log(most)) - alike)));
    }

    /** For an estimate, which people plan by, only the user's jobs with the same limit count. With none it is the limit. */
    public TimeLimit usual(String user, TimeLimit limit) {
        Habits habits = users.get(user);
        Double alike = habits == null ? null : habits.byLimit.get(limit);
        TimeLimit usual = alike == null ? limit : new TimeLimit(Math.round(Math.exp(alike)));
        return usual.atMost(limit);
    }
}
