package io.karve.cli.control;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.queue.NamedJob;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PlainCommand;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.link.CallException;
import java.util.List;
import java.util.Map;

/** Has a running job take a checkpoint, and go on from it on other nodes. */
public final class Migrate extends PlainCommand {
    private static final Flag EXCLUDE =
            Flag.of("-x, --exclude=HOSTS", "keep off these nodes, in place of all that it has now");
    private static final Options OPTIONS = new Options("karve migrate [OPTION...] JOB", Map.of(), EXCLUDE);

    public Migrate() {
        super(OPTIONS);
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) {
        JobId id = NamedJob.find(line, gateway);
        Map<String, String> fields = line.last(EXCLUDE)
                .map(hosts -> Map.of(Field.EXCLUDE.name(), hosts))
                .orElse(Map.of());
        for (GatewayCall.Unchanged failure :
                gateway.change(JobFilter.of(List.of(id)), GatewayCall.JobChange.MIGRATE, fields)) {
            throw new CallException(failure.problem().kind(), failure.problem().message());
        }
        caller.out()
                .println("Job " + id + " is requeued once it has taken a checkpoint; karve explain " + id
                        + " says how far it is.");
        return 0;
    }
}
