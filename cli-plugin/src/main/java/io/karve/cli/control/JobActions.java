package io.karve.cli.control;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.Lists;
import io.karve.cli.selection.Tasks;
import io.karve.core.job.Phase;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.JobName;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What scontrol does to jobs. */
record JobActions(Caller caller, Gateway gateway) {
    private static final Pattern BY_NAME = Pattern.compile("(?is)(?:job)?name=(.*)");

    /** With two of the operations that older Slurms had. */
    int checkpoint(List<String> words) {
        String operation = words.isEmpty() ? "" : words.getFirst().toLowerCase(Locale.ROOT);
        return switch (operation) {
            case "create" -> change(GatewayCall.JobChange.CHECKPOINT, words.subList(1, words.size()));
            case "requeue" ->
                change(GatewayCall.JobChange.MIGRATE, words.subList(1, words.size()), Map.of(Field.EXCLUDE.name(), ""));
            case "able", "disable", "enable", "error", "restart", "vacate" ->
                throw new InvalidInputException("checkpoint " + operation
                        + " is not supported; use create or requeue, and karve explain for the result");
            default -> change(GatewayCall.JobChange.CHECKPOINT, words);
        };
    }

    int change(GatewayCall.JobChange change, List<String> words) {
        return change(change, words, Map.of());
    }

    private int change(GatewayCall.JobChange change, List<String> words, Map<String, String> fields) {
        if (words.isEmpty()) {
            throw new InvalidInputException("too few arguments; name the jobs by id");
        }
        if (words.getFirst().matches("(?is)incomplete|state=.*")) {
            throw new InvalidInputException(
                    words.getFirst() + " is not supported: there is no such state; name only the jobs");
        }
        Matcher named = BY_NAME.matcher(words.getFirst());
        JobFilter jobs = named.matches() && words.size() == 1
                ? JobFilter.ALL.withNames(Lists.split(named.group(1))).inPhases(Phase.LIVE)
                : JobFilter.ALL.naming(Lists.jobs(words.stream()
                        .map(word -> word.replaceFirst("(?i)^job(id)?=", ""))
                        .toList()));
        return report(gateway.change(jobs, change, fields));
    }

    int update(JobUpdate update) {
        JobFilter jobs = JobFilter.ALL.naming(update.jobs());
        return report(gateway.change(jobs, GatewayCall.JobChange.UPDATE, update.fieldsFor(jobs, gateway)));
    }

    private int report(List<GatewayCall.Unchanged> failures) {
        for (GatewayCall.Unchanged failure : failures) {
            boolean unknown = failure.problem().kind() == CallException.Kind.NOT_FOUND;
            caller.err()
                    .println(
                            unknown
                                    ? "Invalid job id specified for job " + failure.id()
                                    : "scontrol: error: job " + failure.id() + ": "
                                            + Controls.masked(failure.problem().message()));
        }
        return failures.isEmpty() ? 0 : 1;
    }

    int writeScript(List<String> words) throws IOException {
        if (!words.isEmpty() && words.getFirst().equalsIgnoreCase("config")) {
            throw new InvalidInputException(
                    "write config is not supported: the resources are the configuration; use kubectl get karve -o yaml");
        }
        if (words.size() < 2 || words.size() > 3 || !words.getFirst().equalsIgnoreCase("batch_script")) {
            throw new InvalidInputException("expected write batch_script JOB [FILE|-]");
        }
        JobId id = Tasks.idOf(JobName.parse(words.get(1)), gateway);
        String file = words.size() == 3 ? words.get(2) : "slurm-" + id + ".sh";
        byte[] script = gateway.call(new GatewayCall.ReadScript(id)).bytes().array();
        if (file.equals("-")) {
            caller.out().writeBytes(script);
        } else {
            caller.write(file, script);
            caller.out().println("batch script for job " + id + " written to " + file);
        }
        return 0;
    }

    /** A job runs only once all its nodes are ready, so there is nothing to wait for. */
    int awaitNodes(List<String> words) {
        if (words.size() != 1) {
            throw new InvalidInputException("expected wait_job JOB");
        }
        boolean runs = gateway.jobs(JobFilter.ALL.naming(Lists.jobs(words))).stream()
                .anyMatch(job -> job.phase() == Phase.RUNNING || job.phase() == Phase.SUSPENDED);
        String job = words.getFirst();
        caller.err()
                .println(
                        "scontrol: " + (runs ? "Nodes are ready for job " + job : "Job " + job + " no longer running"));
        return runs ? 0 : 1;
    }

    int printCompleting() {
        for (JobView job : gateway.jobs(JobFilter.ALL.inPhases(List.of(Phase.COMPLETING)))) {
            caller.out().println("JobId=" + job.id() + " Nodes(COMPLETING)=" + new HostList(job.nodes()));
        }
        return 0;
    }
}
