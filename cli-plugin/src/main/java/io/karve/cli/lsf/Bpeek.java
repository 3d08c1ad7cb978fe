package io.karve.cli.lsf;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.queue.Logs;
import io.karve.core.job.Phase;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.JobView;
import java.io.IOException;
import java.util.List;

/** Prints what a job has written so far. */
public final class Bpeek extends LsfCommand {
    private static final Flag FOLLOW = Flag.of("-f", "keep printing until the job has ended");

    public Bpeek() {
        super("bpeek [OPTION...] [JOB | \"JOB[INDEX]\"]", List.of(FOLLOW, Choice.NAME, Choice.QUEUE, Choice.HOST));
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) throws IOException, InterruptedException {
        if (line.operands().size() > 1) {
            throw new InvalidInputException("name one job");
        }
        Choice choice = Choice.of(line, caller, gateway);
        List<JobView> jobs = choice.ids().isEmpty()
                ? choice.listed(gateway).jobs().stream()
                        .filter(job -> !job.phase().isFinal())
                        .toList()
                : choice.recorded(null, null, caller, gateway)
                        .limit(2)
                        .map(JobLine::job)
                        .toList();
        if (jobs.isEmpty()) {
            return fail("No matching job found", caller);
        }
        if (!choice.ids().isEmpty()
                && jobs.stream().mapToLong(ArrayViews::countOf).sum() > 1) {
            throw new InvalidInputException("name one element of the array, as in \""
                    + choice.ids().getFirst().id() + "[1]\"");
        }
        JobView job = jobs.getLast();
        if (job.phase() == Phase.PENDING && !line.has(FOLLOW)) {
            return fail("Job <" + ArrayViews.arrayOf(job) + ">: Not yet started", caller);
        }
        String id = job.id().toString();
        caller.out().println("<< output from stdout >>");
        int status = new Logs().run(line.has(FOLLOW) ? List.of("-f", id) : List.of(id), caller, gateway);
        if (status != 0 || job.files().error().equals(job.files().output())) {
            return status;
        }
        caller.out().println("\n<< output from stderr >>");
        return new Logs().run(List.of("--stderr", id), caller, gateway);
    }
}
