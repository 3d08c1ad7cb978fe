package io.karve.cli.queue;

import io.karve.cli.command.Gateway;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import java.util.List;

/** The one job that a command is about: given by id, or by its resource's name for those who applied it. */
final class NamedJob {
    private NamedJob() {}

    static JobId find(CommandLine line, Gateway gateway) {
        if (line.operands().size() != 1) {
            throw new InvalidInputException("name one job, by its id or by the name of its Job resource");
        }
        String name = line.operands().getFirst();
        if (name.chars().allMatch(Character::isDigit)) {
            return JobId.parse(name);
        }
        List<JobView> jobs = gateway.call(new GatewayCall.ListJobs(JobFilter.ALL, false)).jobs().stream()
                .filter(job -> job.resource().equals(name) || job.resource().endsWith("/" + name))
                .toList();
        if (jobs.isEmpty()) {
            throw new InvalidInputException(
                    "no Job resource with a job id is named " + name + "; squeue -t all lists the ids");
        }
        if (jobs.size() > 1) {
            throw new InvalidInputException(name + " could mean "
                    + String.join(" or ", jobs.stream().map(JobView::resource).toList()));
        }
        return jobs.getFirst().id();
    }
}
