package io.karve.jobspec.request;

import io.karve.jobspec.value.CheckpointSignal;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.TimeLimit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How a job has itself asked to save its work, with the defaults filled in. */
public record Checkpointing(JobRequest request) {
    public static final String HOW = "--checkpoint-signal or --checkpoint-command";
    public static final String FOLDER_VARIABLE = "KARVE_CHECKPOINT_DIR";
    public static final String DONE_VARIABLE = "KARVE_CHECKPOINT_DONE";

    private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(2);
    private static final int DEFAULT_RESTARTS = 20;
    private static final List<Field<?>> DETAILS = List.of(
            Field.CHECKPOINT_INTERVAL, Field.CHECKPOINT_DIR, Field.CHECKPOINT_TIMEOUT, Field.CHECKPOINT_RESTARTS);

    /** Empty for a job that takes no checkpoints. */
    public static Optional<Checkpointing> of(JobRequest request) {
        return request.get(Field.CHECKPOINT_SIGNAL).isPresent()
                        || request.get(Field.CHECKPOINT_COMMAND).isPresent()
                ? Optional.of(new Checkpointing(request))
                : Optional.empty();
    }

    /** The same from a request's text, which is parsed only if it has to be. */
    public static Optional<Checkpointing> of(Map<String, String> fields) {
        return fields.containsKey(Field.CHECKPOINT_SIGNAL.name()) || fields.containsKey(Field.CHECKPOINT_COMMAND.name())
                ? of(JobRequest.fromMap(fields))
                : Optional.empty();
    }

    /** For a whole request, since its parts may come from a command line and a script. */
    public static void requireComplete(JobRequest request) {
        if (request.get(Field.CHECKPOINT_COMMAND).isPresent()
                && request.get(Field.IMAGE).isPresent()) {
            throw new InvalidInputException(
                    "--checkpoint-command would run outside the job's image; use --checkpoint-signal");
        }
        if (of(request).isEmpty()
                && DETAILS.stream().anyMatch(field -> request.get(field).isPresent())) {
            throw new InvalidInputException("the checkpoint options do not say how to ask the job for one; add " + HOW);
        }
    }

    public Optional<CheckpointSignal> signal() {
        return request.get(Field.CHECKPOINT_SIGNAL);
    }

    public Optional<String> command() {
        return request.get(Field.CHECKPOINT_COMMAND);
    }

    public Optional<Duration> interval() {
        return request.get(Field.CHECKPOINT_INTERVAL)
                .filter(time -> !time.isUnlimited())
                .map(Checkpointing::duration);
    }

    /** A pattern for file names. */
    public String folder() {
        return request.get(Field.CHECKPOINT_DIR).orElse("checkpoint-%j");
    }

    public Duration timeout() {
        return request.get(Field.CHECKPOINT_TIMEOUT)
                .map(Checkpointing::duration)
                .orElse(DEFAULT_TIMEOUT);
    }

    public int mostRestarts() {
        return request.get(Field.CHECKPOINT_RESTARTS).orElse(DEFAULT_RESTARTS);
    }

    public boolean mayRunAgain() {
        return request.requeue().orElse(true);
    }

    /** Whether an attempt that comes after so many restarts is requeued at its time limit. */
    public boolean outlastsLimit(int restarts) {
        return mayRunAgain() && restarts < mostRestarts();
    }

    private static Duration duration(TimeLimit time) {
        return Duration.ofSeconds(time.seconds());
    }
}
