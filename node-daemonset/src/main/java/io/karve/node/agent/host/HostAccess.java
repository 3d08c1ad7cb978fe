package io.karve.node.agent.host;

import io.karve.jobspec.value.InvalidInputException;
import io.karve.node.keeper.linux.HostNamespaces;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Where the host's files and programs are: around the agent in a lab, or outside its pod. */
public enum HostAccess {
    DIRECT,
    FROM_POD;

    interface Work<T> {
        T run() throws IOException, InterruptedException;
    }

    /** Refuses a pod that would take itself for the host. */
    public void check() throws IOException {
        if (this == FROM_POD && !HostNamespaces.differFromOwn()) {
            throw new InvalidInputException(
                    "KARVE_ON_HOST is true, but pid 1 has the agent's own mounts; give the pod hostPID: true");
        }
    }

    /** The work sees the host's files, and what it starts is in the host's namespaces. */
    <T> T call(Work<T> work) throws IOException, InterruptedException {
        if (this == DIRECT) {
            return work.run();
        }
        var visit = new FutureTask<>(() -> {
            HostNamespaces.enter();
            return work.run();
        });
        Thread.ofPlatform().daemon().name("on-host").start(visit);
        try {
            return visit.get();
        } catch (ExecutionException e) {
            throw new IOException("on the host: " + e.getCause(), e);
        }
    }
}
