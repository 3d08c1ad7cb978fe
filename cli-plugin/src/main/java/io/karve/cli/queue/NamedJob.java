package io.karve.cli.queue;

import io.karve.cli.command.Gateway;
import io.karve.cli.selection.PartNames;
import io.karve.cli.selection.Tasks;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.JobName;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import java.util.List;
import java.util.TreeMap;

/** The one job or task that a command is about: given by id, or by its resource's name for those who applied it. */
public final class NamedJob {
    private NamedJob() {}

    public static JobId find(CommandLine line, Gateway gateway) {
        if (line.operands().size() != 1) {
            throw new InvalidInputException("name one job, by its id or by the name of its Job resource");
        }
        return find(line.operands().getFirst(), gateway);
    }

    public static JobId find(String name, Gateway gateway) {
        String[] parts = PartNames.wholeOf(name).split("_", 2);
        JobId id =
                parts[0].chars().allMatch(Character::isDigit) ? JobId.parse(parts[0]) : ofResource(parts[0], gateway);
        return parts.length == 1 ? id : Tasks.idOf(JobName.parse(id + "_" + parts[1]), gateway);
    }

    private static JobId ofResource(String name, Gateway gateway) {
        var jobs = new TreeMap<String, JobId>();
        gateway.jobs(JobFilter.ALL).stream()
                .filter(job -> job.resource().equals(name) || job.resource().endsWith("/" + name))
                .forEach(job -> jobs.put(job.resource(), ArrayViews.arrayOf(job)));
        if (jobs.isEmpty()) {
            throw new InvalidInputException(
                    "no Job resource with a job id is named " + name + "; squeue -t all lists the ids");
        }
        if (jobs.size() > 1) {
            throw new InvalidInputException(name + " could mean " + String.join(" or ", jobs.keySet()));
        }
        return jobs.firstEntry().getValue();
    }

    /** Refuses a job that has ended. */
    public static JobView unended(JobId id, Gateway gateway) {
        return gateway.jobs(JobFilter.of(List.of(id))).stream()
                .filter(job -> job.id().equals(id) && !job.phase().isFinal())
                .findFirst()
                .orElseThrow(() -> new InvalidInputException("job " + id + " is neither waiting nor running"));
    }
}
