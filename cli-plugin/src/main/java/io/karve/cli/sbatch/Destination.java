package io.karve.cli.sbatch;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.multicluster.Member;
import io.karve.cli.multicluster.Soonest;
import io.karve.cli.multicluster.Tour;
import io.karve.cli.selection.Clusters;
import io.karve.cli.submit.Draft;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.JobCommand;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.link.CallException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The one cluster that a job is sent to. Whatever then goes wrong, no other is tried, so no job is made twice. */
final class Destination {
    private final CommandLine typed;
    private final Caller caller;
    private final Gateway own;
    private @Nullable Tour clusters;

    /** Before the script is read, since other clusters need a process of their own and a pipe is read only once. */
    Destination(CommandLine typed, Caller caller, Gateway own) {
        this.typed = typed;
        this.caller = caller;
        this.own = own;
        CommandLine given = typed.over(JobCommand.sbatch().fromVariables(caller.environment(), typed));
        if (given.has(Clusters.NAMED) && !given.has(JobOption.DRY_RUN.flag())) {
            clusters = Clusters.tour("sbatch", given, caller, own);
        }
    }

    Member choose(Draft draft, SbatchDraft.Drafts drafts, Consumer<String> warn) {
        if (clusters == null) {
            if (draft.asks(Clusters.NAMED) && typed.operands().isEmpty() && !typed.has(JobOption.WRAP.flag())) {
                caller.unread(draft.text().bytes());
            }
            clusters = Clusters.tour("sbatch", draft.flags(), caller, own);
        }
        if (clusters.isOfSeveral() && !draft.request().dependency().isNone()) {
            throw new InvalidInputException(
                            "a dependency is on the jobs of one cluster; name only that with --clusters")
                    .asRefusal();
        }
        return Soonest.among(
                clusters.members(), cluster -> drafts.to(cluster).submission(caller, cluster.isLocal()), warn);
    }

    boolean hadAChoice() {
        return clusters != null && clusters.members().size() > 1;
    }

    JobId submit(Draft draft, Member cluster, Consumer<String> warn) {
        try {
            return draft.submit(caller, cluster.gateway(), warn);
        } catch (CallException e) {
            if (e.kind() != CallException.Kind.UNAVAILABLE || !hadAChoice()) {
                throw e;
            }
            throw new CallException(
                    e.kind(),
                    e.getMessage() + "; the job may have reached cluster " + cluster.name()
                            + ", so look with squeue -M " + cluster.name() + " before you submit it again");
        }
    }
}
