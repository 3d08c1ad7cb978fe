package io.karve.chaos.check;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A line that a job's script, or a task of its step, wrote about itself.
 *
 * @param run differs each time that a script is started
 * @param held the CPUs that the kernel allowed it, and its GPUs
 * @param exit at an end, as sacct would print it
 */
record Mark(
        String event,
        boolean ofScript,
        String job,
        String id,
        int restarts,
        String run,
        String node,
        List<String> held,
        Instant at,
        String exit) {

    static Mark parse(String line) {
        String[] word = line.split(" ", -1);
        return new Mark(
                word[0],
                word[1].equals("script"),
                word[3].equals(Submission.NONE) ? word[2] : word[2] + "_" + word[3],
                word[4],
                Integer.parseInt(word[5]),
                word[6],
                word[7],
                Stream.concat(listed("CPU ", word[8]), listed("GPU ", word[9])).toList(),
                Instant.EPOCH.plus(Long.parseLong(word[10]), ChronoUnit.MICROS),
                word[11]);
    }

    private static Stream<String> listed(String kind, String ranges) {
        return Stream.of(ranges.split(",", -1))
                .filter(range -> !range.equals(Submission.NONE))
                .map(range -> range.split("-", -1))
                .flatMapToInt(ends ->
                        IntStream.rangeClosed(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1])))
                .mapToObj(number -> kind + number);
    }

    boolean is(String kind) {
        return event.equals(kind);
    }
}
