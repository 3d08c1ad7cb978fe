package io.karve.node.keeper.jobs;

import io.karve.node.keeper.cgroup.Group;
import io.karve.node.keeper.launch.Enclosure;
import io.karve.node.keeper.linux.Processes;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.keeper.SignalTarget;
import io.karve.protocol.link.CallException;
import java.util.LinkedHashSet;

/** Sends users' signals to the parts of one attempt. */
final class Signals {
    private static final int REMEMBERED_KEYS = 100;

    private final Premises premises;
    private final LinkedHashSet<String> keys = new LinkedHashSet<>();

    Signals(Premises premises) {
        this.premises = premises;
    }

    synchronized void send(HostCall.SignalJob call) {
        SignalTarget target = call.target();
        if (keys.contains(call.key())) {
            return;
        }
        if (target.scope() == SignalTarget.Scope.STEP
                && premises.enclosure().part(target.step()).isEmpty()) {
            throw new CallException(CallException.Kind.NOT_FOUND, "no step " + target.step() + " is running");
        }
        keys.add(call.key());
        if (keys.size() > REMEMBERED_KEYS) {
            keys.removeFirst();
        }
        send(call.signal(), target);
    }

    void send(int signal, SignalTarget target) {
        Enclosure whole = premises.enclosure();
        Enclosure batch = whole.part(Group.SCRIPT);
        switch (target.scope()) {
            case STEPS -> premises.stepsSoFar().ifPresent(all -> all.signal(signal));
            case SHELL ->
                premises.script()
                        .ifPresent(known ->
                                known.pid.stream().filter(batch::holds).forEach(pid -> Processes.signal(pid, signal)));
            case SCRIPT -> batch.signal(signal);
            case STEP -> whole.part(target.step()).signal(signal);
            case ALL -> whole.signal(signal);
        }
    }
}
