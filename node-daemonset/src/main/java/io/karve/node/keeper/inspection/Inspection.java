package io.karve.node.keeper.inspection;

import io.karve.node.keeper.cgroup.Cgroups;
import io.karve.protocol.keeper.HostCall;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Set;

/** What the keeper finds wrong with its host. */
public final class Inspection {
    private static final Duration NAME_PATIENCE = Duration.ofSeconds(3);

    private Inspection() {}

    public static HostCall.Findings of(HostCall.Inspect call, Cgroups cgroups) throws IOException {
        var findings = new ArrayList<HostCall.Finding>();
        if (call.compute()) {
            if (cgroups.unenforced() != null) {
                findings.add(new HostCall.Finding(
                        "jobs are not held to their limits (" + cgroups.unenforced() + ")",
                        "run the agent as root, on a host with the cpuset, memory and pids cgroup controllers"));
            }
            findings.addAll(new HostSettings(Path.of("/")).findings());
            Set<String> names =
                    new NodeNames().unresolved(call.agents(), NAME_PATIENCE).keySet();
            if (!names.isEmpty()) {
                findings.add(new HostCall.Finding(
                        "node names such as " + names.iterator().next() + " do not resolve"
                                + (cgroups.isPrivileged()
                                        ? ", except for a job's own nodes inside that job"
                                        : ", which MPI needs"),
                        "add the nodes to DNS, or to /etc/hosts on every node"));
            }
        }
        return new HostCall.Findings(findings);
    }
}
