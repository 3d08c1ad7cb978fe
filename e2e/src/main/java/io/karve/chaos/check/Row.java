package io.karve.chaos.check;

import java.time.Instant;

/**
 * One attempt as accounting has it.
 *
 * @param printedId the id that sbatch printed, which for a task is its array's
 * @param node the first, where the script runs
 */
record Row(
        String job,
        String printedId,
        String id,
        int restarts,
        String state,
        String exit,
        String reason,
        String node,
        Instant submitted,
        Instant ended) {

    static Row parse(String line) {
        String[] field = line.split("\\|", -1);
        String[] id = field[1].split("_", -1);
        return new Row(
                id.length == 1 ? field[0] : field[0] + "_" + id[1],
                id[0],
                field[2],
                Integer.parseInt(field[3]),
                field[4].split(" ", -1)[0],
                field[5],
                field[6],
                field[7].replaceFirst("^(\\D+?)\\[?(\\d+).*", "$1$2"),
                time(field[8]),
                time(field[9]));
    }

    private static Instant time(String seconds) {
        return Instant.ofEpochSecond(seconds.matches("\\d+") ? Long.parseLong(seconds) : 0);
    }

    boolean is(String other) {
        return state.equals(other);
    }

    boolean saysExitLost() {
        return is("FAILED") && reason.equals("ExitStatusLost");
    }

    @Override
    public String toString() {
        return "%s %s %s (id %s, %d restarts)".formatted(state, exit, reason, id, restarts);
    }
}
