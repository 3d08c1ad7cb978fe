package io.karve.chaos.check;

import java.util.List;
import java.util.stream.IntStream;

/**
 * One try at making a job, under a name of its own.
 *
 * @param accepted false if the command failed, after which there may be a job or none
 * @param id the one that was printed, if any
 * @param tasks of an array, else 0
 * @param parent the name of the job that must complete first, if any
 */
public record Submission(String name, boolean accepted, String id, int tasks, int nodes, String parent, Stop stop) {
    /** Stands for a word that is absent. */
    public static final String NONE = "-";

    /** What may end it early, beside its own script. */
    public enum Stop {
        NOTHING,
        SCANCEL,
        DELETION,
        TIME_LIMIT
    }

    static Submission parse(String line) {
        String[] word = line.split(" ", -1);
        return new Submission(
                word[0],
                Boolean.parseBoolean(word[1]),
                word[2],
                Integer.parseInt(word[3]),
                Integer.parseInt(word[4]),
                word[5],
                Stop.valueOf(word[6]));
    }

    public String line() {
        return "%s %b %s %d %d %s %s".formatted(name, accepted, id, tasks, nodes, parent, stop);
    }

    /** The job's name, or one for each task of an array. */
    List<String> jobs() {
        return tasks == 0
                ? List.of(name)
                : IntStream.range(0, tasks)
                        .mapToObj(index -> name + "_" + index)
                        .toList();
    }
}
