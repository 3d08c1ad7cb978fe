package io.karve.protocol.keeper;

import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.Meter;
import io.karve.core.job.Owner;
import io.karve.core.node.End;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Environment;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.step.Glimpse;
import io.karve.protocol.step.PortCall;
import io.karve.protocol.step.RunningStep;
import io.karve.protocol.step.Visit;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What only the host knows. The keeper answers; an agent passes the operator's on. */
public sealed interface HostCall<R> extends Call<R> {
    /** By name or uid, through the host's NSS. NOT_FOUND if there is none. */
    record FindUser(String user) implements HostCall<Owner> {}

    /** The names of all of a user's groups, likewise. */
    record FindGroups(String user) implements HostCall<Groups> {}

    record Groups(List<String> names) {}

    /** Starts one of the admin's scripts, once for each title and occasion, and waits for its end for the longest wait. */
    record RunScript(Instant occasion, String title, String command, Environment variables, Duration timeout)
            implements HostCall<ScriptRun> {}

    record ScriptRun(boolean ended, @Nullable String failure) {
        /** Asks again for as long as the script runs. Empty if nobody answers any more. */
        public static Optional<ScriptRun> await(Supplier<ScriptRun> question) {
            try {
                return Stream.generate(question).filter(ScriptRun::ended).findFirst();
            } catch (CallException _) {
                return Optional.empty();
            }
        }
    }

    /** Those of the paths that are not mount points. */
    record MissingMounts(List<String> paths) implements HostCall<Missing> {}

    record Missing(List<String> paths) {}

    /** Up to 1 MiB of a file, read by a process of the user's. Paths are as in JobFiles. NOT_FOUND if it is missing. */
    record ReadFile(Owner user, String workingDir, String path, long offset) implements HostCall<Content> {}

    record Content(Bytes bytes) {}

    /** For the keeper that holds the attempt. NOT_FOUND if none does. */
    sealed interface OfAttempt<R> extends HostCall<R> {
        Attempt attempt();
    }

    /** Waits some seconds for an interactive job's first node to hear that all hold their shares. */
    record AwaitGrant(Attempt attempt) implements OfAttempt<Grant> {}

    record Grant(Environment variables) {}

    /** Ends an interactive job as a script with this exit would. */
    record EndAllocation(Attempt attempt, Exit exit) implements OfAttempt<Call.Done> {}

    record UsePort<R>(Attempt attempt, PortCall<R> call) implements OfAttempt<R>, Call.Wrapper<R> {}

    /** NOT_FOUND until the attempt's script has started, and so has opened its output. */
    record ConfirmStart(Attempt attempt) implements OfAttempt<Call.Done> {}

    /** Of an attempt's first node. */
    record FindSteps(Attempt attempt) implements OfAttempt<FoundSteps> {}

    record FoundSteps(List<RunningStep> steps) {}

    /** What the attempt, its script and these of its steps have used on the node so far. */
    record ReadMeters(Attempt attempt, List<Integer> steps) implements OfAttempt<Readings> {}

    record Readings(End.Used used, Map<Integer, Map<Meter, Long>> steps) {}

    /** The attempt's processes, if they were sent SIGKILL at least this long ago. */
    record FindSurvivors(Attempt attempt, Duration after) implements OfAttempt<Survivors> {}

    record Survivors(List<Long> pids) {}

    /** What the node was told of an attempt, for an operator that has never known its job. */
    record FindLaunch(Attempt attempt) implements OfAttempt<Launch> {}

    record VisitStep(Attempt attempt, int step, Visit visit) implements OfAttempt<Glimpse> {}

    /** Signals an attempt's processes on the node, once for each key. NOT_FOUND if it has no such step there. */
    record SignalJob(Attempt attempt, String key, int signal, SignalTarget target) implements HostCall<Call.Done> {}

    /**
     * Looks for what an admin should mend on the node, for some seconds at most.
     *
     * @param compute whether the node runs jobs
     * @param agents nodes whose names should resolve there and whose agents should answer, each with its host:port
     */
    record Inspect(boolean compute, Map<String, String> agents) implements HostCall<Findings> {}

    record Findings(List<Finding> findings) {}

    /** Neither names the node that found it, so that those of many nodes can be shown as one. */
    record Finding(String problem, String fix) {}
}
