package io.karve.operator.jobs;

import io.karve.core.cluster.Effect;
import io.karve.core.job.Attempt;
import io.karve.core.node.End;
import io.karve.core.node.Holding;
import io.karve.core.node.ToNode;
import io.karve.jobspec.value.JobId;
import io.karve.operator.agents.Agents;
import io.karve.operator.loop.Loop;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.link.CallException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Records the scripts whose Job was deleted while no operator ran. Their nodes may be all that know of them, and so may
 * not forget them until then. Only the loop calls this.
 */
public final class LateEnds {
    private record Source(String node, Attempt attempt) {}

    private final Loop loop;
    private final JobTable table;
    private final Agents agents;
    private final Ledger ledger;

    /** Each with what is to be sent once it is recorded. */
    private final Map<Source, List<Runnable>> unrecorded = new HashMap<>();

    public LateEnds(Loop loop, JobTable table, Agents agents, Ledger ledger) {
        this.loop = loop;
        this.table = table;
        this.agents = agents;
        this.ledger = ledger;
    }

    public void reported(String node, Holding holding) {
        End end = holding.end();
        var source = new Source(node, holding.attempt());
        if (end == null
                || end.started() == null
                || table.find(holding.attempt().job())
                        .filter(entry -> entry.settled == null)
                        .isPresent()) {
            return;
        }
        unrecorded.putIfAbsent(source, new ArrayList<>());
        Thread.ofVirtual().name("late-end").start(() -> {
            try {
                Launch launch = agents.ask(node, new HostCall.FindLaunch(holding.attempt()));
                // Otherwise one node could rewrite the record of any job.
                if (launch.attempt().equals(holding.attempt())
                        && launch.attempt().job().value() < JobId.FIRST_IMPORTED
                        && launch.allocation().nodes().indexOf(node) == 0) {
                    ledger.amend(new LateEnd(launch, end)).join();
                }
            } catch (CallException e) {
                if (e.kind() == CallException.Kind.UNAVAILABLE) {
                    // The node keeps the end, and reports it again when it next connects.
                    loop.execute(() -> unrecorded.remove(source));
                    return;
                }
            }
            loop.execute(() -> Objects.requireNonNullElse(unrecorded.remove(source), List.<Runnable>of())
                    .forEach(Runnable::run));
        });
    }

    /** At once, unless it would have a node forget such an end. */
    public void inDueTime(Effect.Send send, Runnable sending) {
        List<Runnable> waiting = send.message() instanceof ToNode.Forget forget
                ? unrecorded.get(new Source(send.node(), forget.attempt()))
                : null;
        if (waiting == null) {
            sending.run();
        } else {
            waiting.add(sending);
        }
    }
}
