package io.karve.jobspec.value;

import org.jspecify.annotations.Nullable;

/**
 * A job or some tasks of an array, as users name them: {@code 12}, {@code 12_3}, {@code 12_[4-9]} or {@code 12_*}.
 *
 * @param tasks absent for the whole job
 */
public record JobName(JobId id, @Nullable IndexSet tasks) {

    public static JobName parse(String text) {
        String[] parts = text.split("_", 2);
        JobId id;
        try {
            id = JobId.parse(parts[0]);
        } catch (InvalidInputException _) {
            throw new InvalidInputException("Invalid job id: " + text);
        }
        return parts.length == 1 || parts[1].equals("*")
                ? new JobName(id, null)
                : new JobName(
                        id,
                        InvalidInputException.at(
                                "Invalid job id: " + text,
                                () -> ArraySpec.parse(parts[1]).indices()));
    }

    @Override
    public String toString() {
        if (tasks == null) {
            return id.toString();
        }
        return id + (tasks.size() == 1 ? "_" + tasks : "_[" + new ArraySpec(tasks, 0) + "]");
    }
}
