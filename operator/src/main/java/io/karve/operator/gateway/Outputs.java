package io.karve.operator.gateway;

import io.karve.core.job.Phase;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.operator.agents.Agents;
import io.karve.operator.identity.Caller;
import io.karve.operator.jobs.JobTable;
import io.karve.operator.loop.Loop;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.launch.JobFiles;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;

/** A job's script and output, for its owner and for admins. */
public record Outputs(Loop loop, JobTable table, JobQueries queries, Agents agents) {
    /** A file that grows tells nobody, least of all on a network file system. A change to the job cuts the wait short. */
    private static final Duration LOOK_AGAIN = Duration.ofMillis(250);

    GatewayCall.Script script(Caller caller, JobId id) {
        requireReadable(caller, queries.watch(id).view(), "script");
        return loop.ask(() -> table.definition(id))
                .map(definition -> new GatewayCall.Script(definition.script()))
                .orElseThrow(() -> new CallException(
                        CallException.Kind.NOT_FOUND, "the script of job " + id + " went with its Job resource"));
    }

    GatewayCall.Output output(Caller caller, GatewayCall.ReadOutput call) {
        if (call.offset() < 0) {
            throw new InvalidInputException("an offset cannot be negative");
        }
        Instant deadline = Instant.now().plus(Call.LONGEST_WAIT);
        var begun = new HashSet<Integer>();
        while (true) {
            var watched = queries.watch(call.id());
            JobView job = watched.view();
            requireReadable(caller, job, "output");
            if (ArrayViews.isWhole(job)) {
                throw new InvalidInputException(
                        "job " + job.id() + " is an array; name one of its tasks, as in " + job.id() + "_INDEX");
            }
            Bytes bytes = job.nodes().isEmpty() ? Bytes.EMPTY : read(job, call, begun);
            Duration left = Duration.between(Instant.now(), deadline);
            if (bytes.length() > 0 || !call.follow() || job.phase().isFinal() || !left.isPositive()) {
                return new GatewayCall.Output(bytes, job.phase());
            }
            watched.awaitChange(job.nodes().isEmpty() ? left : LOOK_AGAIN);
        }
    }

    /** {@code begun} has the restarts whose scripts are known to have started. */
    private Bytes read(JobView job, GatewayCall.ReadOutput call, Set<Integer> begun) {
        JobFiles files = job.files();
        var read = new HostCall.ReadFile(
                job.owner(), files.workingDir(), call.stderr() ? files.error() : files.output(), call.offset());
        String node = job.nodes().getFirst();
        try {
            // Until the script starts, a file of that name is an earlier job's.
            if (call.offset() == 0 && job.phase() == Phase.RUNNING && !begun.contains(job.restarts())) {
                var _ = agents.ask(node, new HostCall.ConfirmStart(loop.ask(() -> table.attempt(job.id()))));
                begun.add(job.restarts());
            }
            return agents.ask(node, read).bytes();
        } catch (CallException e) {
            // The file appears a moment after the job is given its nodes.
            if (e.kind() == CallException.Kind.NOT_FOUND && !job.phase().isFinal()) {
                return Bytes.EMPTY;
            }
            throw e;
        }
    }

    private static void requireReadable(Caller caller, JobView job, String what) {
        if (job.id().value() >= JobId.FIRST_IMPORTED) {
            throw new InvalidInputException("job " + job.id() + " was imported, and its " + what + " was not");
        }
        if (job.isInteractive()) {
            throw new InvalidInputException(
                    "job " + job.id() + " is interactive, so it has no " + what + "; sattach shows its steps");
        }
        if (!caller.reach().test(job.owner())) {
            throw new CallException(
                    CallException.Kind.FORBIDDEN,
                    "Access/permission denied: only " + job.owner().name() + " and admins may read the " + what
                            + " of job " + job.id());
        }
    }
}
