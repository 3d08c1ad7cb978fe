package io.karve.core.steps;

import io.karve.core.hardware.Allocation;
import io.karve.core.hardware.Share;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.GpuRequest;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Scripts often repeat their job's request to srun. A step shares all that its job holds, so such an option is met
 * exactly where it asks for what the job has.
 *
 * @param timeLimit the job's, with the partition's default applied
 */
public record Restatement(JobRequest job, String partition, TimeLimit timeLimit, Allocation allocation) {
    /** Throws an {@link InvalidInputException} that names the first option which the step would not get. */
    public void check(JobRequest step, StepLayout layout) {
        step.partition()
                .ifPresent(asked ->
                        require(asked.equals(partition), "--partition=" + asked, "the job runs in " + partition));
        step.timeLimit()
                .ifPresent(asked -> require(
                        asked.isUnlimited() || (!timeLimit.isUnlimited() && asked.seconds() >= timeLimit.seconds()),
                        "--time=" + asked,
                        "a step has no limit but its job's, which is " + timeLimit));
        requireSame(step, Field.ACCOUNT);
        requireSame(step, Field.CONSTRAINT);
        int tasks =
                layout.places().stream().mapToInt(place -> place.ranks().size()).sum();
        require(
                !step.exclusive() || (job.exclusive() && tasks >= allocation.tasks()),
                "--exclusive",
                "steps share their job's CPUs, and do not wait for each other");
        Set<String> nodes = layout.places().stream().map(StepLayout.Place::node).collect(Collectors.toSet());
        allocation.shares().stream()
                .filter(share -> nodes.contains(share.node()))
                .forEach(share -> check(step, share));
    }

    private void check(JobRequest step, Share share) {
        String onNode = "on " + share.node() + " a step shares all that its job has, which is ";
        step.memory()
                .ifPresent(asked -> require(
                        asked.equals(Memory.NONE) || asked.equals(share.memory()),
                        "--mem=" + asked,
                        onNode + share.memory()));
        step.memoryPerCpu()
                .ifPresent(asked -> require(
                        asked.equals(Memory.NONE)
                                || step.memoryPerCpu().equals(job.memoryPerCpu())
                                || asked.megabytes() == share.memory().megabytes() / share.cpus(),
                        "--mem-per-cpu=" + asked,
                        onNode + new Memory(share.memory().megabytes() / share.cpus()) + " a CPU"));
        step.get(Field.GPUS_PER_NODE).ifPresent(asked -> {
            GpuRequest held =
                    new GpuRequest(job.gpusPerNode().model(), share.gpus().size());
            require(
                    asked.count() == held.count() && asked.matches(held.model()),
                    "--gres=gpu:" + asked + " (or --gpus-per-node)",
                    onNode + "gpu:" + held);
        });
        require(
                !step.wholeCores() || share.cpus() <= share.cores().size(),
                "--threads-per-core=1 (or --hint, or --ntasks-per-core)",
                "the job's CPUs are threads");
    }

    private void requireSame(JobRequest step, Field<?> field) {
        step.get(field)
                .ifPresent(asked -> require(
                        step.get(field).equals(job.get(field)),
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
