package io.karve.jobspec.value;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A job or some tasks of an array, as users name them: {@code 12}, {@code 12_3}, {@code 12_[4-9]} or {@code 12_*}.
 * The first part of a heterogeneous job, {@code 12+0}, stands for the job.
 *
 * @param tasks absent for the whole job
 */
public record JobName(JobId id, @Nullable IndexSet tasks) {

    /** A part of a heterogeneous job: the id, and the part's number. */
    public static final Pattern PART = Pattern.compile("(\\d++)\\+(\\d++)");

    public static JobName parse(String text) {
        Matcher part = PART.matcher(text);
        if (part.matches() && !part.group(2).equals("0")) {
            throw new InvalidInputException(text
                            + " is a part of a heterogeneous job, whose parts start and end together; name the whole job, "
                            + part.group(1))
                    .asRefusal();
        }
        String[] parts = (part.matches() ? part.group(1) : text).split("_", 2);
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
