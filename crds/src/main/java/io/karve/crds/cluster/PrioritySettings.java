package io.karve.crds.cluster;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;

/** How the queue is ordered. */
public record PrioritySettings(
        @Default("false")
        @JsonPropertyDescription("Orders jobs by submission alone, less their nice. The weights then do not count.")
        Boolean firstCome,

        @Default("" + PrioritySettings.HALF_LIFE)
        @Min(0)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription("Seconds after which past use counts half for fair-share. With 0 it never fades.")
        Integer halfLifeSeconds,

        @Default("" + PrioritySettings.RESERVATIONS)
        @Min(1)
        @Max(100)
        @JsonPropertyDescription(
                "How many waiting jobs of each partition hold a reserved start. More make for less backfill.")
        Integer reservations,

        @Default("{}") @JsonPropertyDescription("The points of priority that each factor gives.")
        Weights weights) {
    private static final int HALF_LIFE = 7 * 86_400;
    private static final int RESERVATIONS = 2;
    public static final PrioritySettings DEFAULT =
            new PrioritySettings(false, HALF_LIFE, RESERVATIONS, Weights.DEFAULT);

    public PrioritySettings {
        firstCome = requireNonNullElse(firstCome, false);
        halfLifeSeconds = requireNonNullElse(halfLifeSeconds, HALF_LIFE);
        reservations = requireNonNullElse(reservations, RESERVATIONS);
        weights = requireNonNullElse(weights, Weights.DEFAULT);
    }

    public record Weights(
            @Default("1")
            @Min(1)
            @Max(10_000)
            @JsonPropertyDescription(
                    "For each minute since submission. It is at least 1, so that no job waits for ever.")
            Integer age,

            @Default("" + Weights.FAIR_SHARE)
            @Min(0)
            @Max(Weights.MOST)
            @JsonPropertyDescription("For a fair-share of 1, which is the best.")
            Integer fairShare,

            @Default("" + Weights.SIZE)
            @Min(-Weights.MOST)
            @Max(Weights.MOST)
            @JsonPropertyDescription("For a job that needs all of its partition's CPUs. Below 0 it favours small jobs.")
            Integer size,

            @Default("" + Weights.RUN_TIME)
            @Min(0)
            @Max(Weights.MOST)
            @JsonPropertyDescription(
                    "For a job that is predicted to be short and small. Where qos is not 0, it counts for less than that.")
            Integer runTime,

            @Default("" + Weights.TWO_WEEKS)
            @Min(0)
            @Max(Weights.MOST)
            @JsonPropertyDescription("For each point of the partition's priority.")
            Integer partition,

            @Default("" + Weights.TWO_WEEKS)
            @Min(0)
            @Max(Weights.MOST)
            @JsonPropertyDescription("For each point of the QOS's priority.")
            Integer qos) {
        private static final int DAY = 1440;
        private static final int TWO_WEEKS = 14 * DAY;
        private static final int FAIR_SHARE = 28 * DAY;
        private static final int SIZE = 9 * DAY / 2;
        private static final int RUN_TIME = 10 * DAY;
        private static final int MOST = 100_000_000;
        static final Weights DEFAULT = new Weights(1, FAIR_SHARE, SIZE, RUN_TIME, TWO_WEEKS, TWO_WEEKS);

        public Weights {
            age = requireNonNullElse(age, 1);
            fairShare = requireNonNullElse(fairShare, FAIR_SHARE);
            size = requireNonNullElse(size, SIZE);
            runTime = requireNonNullElse(runTime, RUN_TIME);
            partition = requireNonNullElse(partition, TWO_WEEKS);
            qos = requireNonNullElse(qos, TWO_WEEKS);
        }
    }
}
