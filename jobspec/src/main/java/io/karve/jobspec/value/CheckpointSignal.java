package io.karve.jobspec.value;

/** The signal that asks a job's script for a checkpoint. */
public record CheckpointSignal(int number) {
    /** It goes to the script in any case, so the B: of --signal is taken and changes nothing. */
    public static CheckpointSignal parse(String text) {
        int number = Signal.parse(text.strip().replaceFirst("(?i)^B:", ""));
        if (number == Signal.KILL.number() || number == Signal.STOP.number()) {
            throw new InvalidInputException("no program can catch that signal; use one such as USR1");
        }
        return new CheckpointSignal(number);
    }

    @Override
    public String toString() {
        return Signal.nameOf(number);
    }
}
