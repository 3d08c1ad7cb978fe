package io.karve.core.steps;

import io.karve.core.hardware.Allocation;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.GpuNeeds;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.InvalidInputException;
import java.util.List;
import java.util.Set;

/**
 * Scripts often repeat their job's request to srun. An option that is about a whole job is met exactly where it asks
 * for what the job has.
 */
public record Restatement(JobRequest job, String partition, Allocation allocation) {
    Restatement without(Set<String> nodes) {
        return new Restatement(
                job,
                partition,
                new Allocation(allocation.shares().stream()
                        .filter(share -> !nodes.contains(share.node()))
                        .toList()));
    }

    /** Throws an {@link InvalidInputException} that names the first option which the step would not get. */
    void check(JobRequest step) {
        step.partition()
                .ifPresent(asked -> require(
                        step.partitions().contains(partition), "--partition=" + asked, "the job runs in " + partition));
        List.of(Field.ACCOUNT, Field.CONSTRAINT, Field.QOS, Field.RESERVATION, Field.SWITCHES)
                .forEach(field -> requireSame(step, field));
        GpuNeeds gpus = Needs.withGpusToCountBy(job, step).gpus();
        gpus.objection().ifPresent(objection -> {
            throw new InvalidInputException(objection);
        });
        String model = job.gpus().model();
        require(
                gpus.matches(model),
                gpus.toString(),
                "a step cannot choose among its job's GPUs, which are of "
                        + (model.isEmpty() ? "any model" : "model " + model));
        require(
                allocation.shares().stream().allMatch(share -> share.resources().covers(step.gres())),
                "--gres=" + step.gres(),
                "steps share what the job has, which is " + allocation.first().resources());
    }

    private void requireSame(JobRequest step, Field<?> field) {
        step.get(field)
                .ifPresent(asked -> require(
                        step.get(field).equals(job.get(field))
                                || ((field == Field.ACCOUNT || field == Field.QOS)
                                        && job.get(field)
                                                .filter(own -> own.toString().equalsIgnoreCase(asked.toString()))
                                                .isPresent()),
                        "--" + field + "=" + asked,
                        job.get(field).map(own -> "the job's is " + own).orElse("the job has none")));
    }

    private static void require(boolean met, String option, String reason) {
        if (!met) {
            throw new InvalidInputException(
                    option + " cannot be met: " + reason + "; leave it out, or give the job the same");
        }
    }
}
