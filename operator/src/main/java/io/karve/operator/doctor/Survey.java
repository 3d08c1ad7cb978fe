package io.karve.operator.doctor;

import io.karve.core.maintenance.Power;
import io.karve.core.site.PartitionConfig;
import io.karve.crds.node.NodeStatus;
import io.karve.jobspec.value.HostList;
import io.karve.operator.accounts.AccountResources;
import io.karve.operator.guards.Guards;
import io.karve.operator.loop.Loop;
import io.karve.operator.site.Guard;
import io.karve.operator.site.Host;
import io.karve.operator.site.Hosts;
import io.karve.operator.site.Nodes;
import io.karve.operator.site.Partitions;
import io.karve.operator.site.Site;
import java.util.List;

/** What the loop can tell by itself. Only the loop calls this. */
public record Survey(
        Loop loop,
        Site site,
        Hosts hosts,
        Nodes nodes,
        Partitions partitions,
        Guards guards,
        AccountResources accounts) {
    record Connected(String name, String address, boolean compute) {}

    /** Adds its findings, and gives the nodes whose agents can be asked for theirs, in host list order. */
    List<Connected> take(Findings findings) {
        List<String> names = HostList.sorted(List.copyOf(nodes.names())).names();
        site.pause().ifPresent(why -> findings.ofCluster("Scheduling is paused.", why));
        checkPeople(findings, names);
        boolean hasCompute = names.stream().anyMatch(nodes::isMeantForJobs);
        if (!hasCompute) {
            findings.ofCluster("No node runs jobs.", "Label one: kubectl label node NAME " + Host.COMPUTE + "=true");
        }
        checkPartitions(findings, names.stream().anyMatch(nodes::isCompute));
        accounts.accountProblems()
                .forEach((name, problem) -> findings.ofCluster(
                        "The Account " + name + " is not ready: " + problem + ".",
                        "Edit it: kubectl edit kacct " + name));
        accounts.qosProblems()
                .forEach((name, problem) -> findings.ofCluster(
                        "The QOS " + name + " is not in use: " + problem + ".", "Edit it: kubectl edit kqos " + name));
        names.forEach(name -> checkNode(findings, name));
        return names.stream()
                .filter(nodes::isConnected)
                .map(name -> new Connected(name, nodes.address(name), nodes.isCompute(name)))
                .toList();
    }

    private void checkPeople(Findings findings, List<String> names) {
        String problem = site.problem();
        if (problem != null) {
            findings.ofCluster("The Cluster is invalid: " + problem + ".", "Edit it: kubectl edit kcluster karve");
        }
        if (site.spec().tenants().isEmpty()
                && site.spec().users().isEmpty()
                && names.stream().noneMatch(this::isLogin)) {
            findings.ofCluster(
                    "Nobody can submit a job: there is no tenant, user or login node.",
                    "Add a tenant or a user to the Cluster, or label a node " + Host.LOGIN + "=true.");
        }
    }

    private boolean isLogin(String name) {
        return nodes.status(name)
                .map(NodeStatus::login)
                .or(() -> hosts.find(name).map(host -> host.isLabelled(Host.LOGIN)))
                .orElse(false);
    }

    private void checkPartitions(Findings findings, boolean anyNode) {
        partitions
                .problems()
                .forEach((name, problem) -> findings.ofCluster(
                        "The Partition " + name + " is not in use: " + problem + ".",
                        "Edit it: kubectl edit kpart " + name));
        List<PartitionConfig> inUse = loop.machine().partitions();
        List<String> defaults = inUse.stream()
                .filter(PartitionConfig::isDefault)
                .map(PartitionConfig::name)
                .toList();
        if (defaults.size() != 1) {
            findings.ofCluster(
                    defaults.isEmpty()
                            ? "There is no default partition, so every job must name one."
                            : "Several partitions are the default: " + String.join(", ", defaults) + ".",
                    "Set default: true in exactly one Partition.");
        }
        inUse.stream()
                .filter(partition -> anyNode && partition.nodes().isEmpty())
                .forEach(partition -> findings.ofCluster(
                        "The partition " + partition.name() + " has no nodes.",
                        "Correct its nodes or nodeSelector, or label the nodes that it should have."));
    }

    private void checkNode(Findings findings, String name) {
        Host host = hosts.find(name).orElse(null);
        if (host == null) {
            findings.ofNode(
                    name, "Its Kubernetes node does not exist.", "If it is gone for good: kubectl delete knode NAME");
            return;
        }
        guards.failure(name)
                .ifPresent(failure -> findings.ofNode(
                        name,
                        "Its taint or guard pod could not be changed: " + failure,
                        "Check the operator's roles, and the quotas and admission rules of its namespace."));
        boolean compute = nodes.isMeantForJobs(name);
        if (host.outOfService() || !(compute || isLogin(name))) {
            return;
        }
        checkPower(findings, name);
        if (nodes.isDormant(name)) {
            return;
        }
        if (!nodes.isConnected(name)) {
            findings.ofNode(
                    name,
                    "Its agent is not connected.",
                    "See whether the node's karve-agent pod runs, and in its log whether it reaches the Service karve-gateway on port 6817.");
        }
        if (compute) {
            checkComputeNode(findings, name, host);
        }
    }

    private void checkPower(Findings findings, String name) {
        nodes.power(name).ifPresent(power -> {
            if (power.stage() == Power.Stage.STAYED_ON) {
                findings.ofNode(
                        name,
                        "It did not power down: " + power.reason(),
                        "Mend that; it is tried again after an hour, or after scontrol power down NAME.");
            } else if (power.stage() == Power.Stage.WAKE_FAILED) {
                findings.ofNode(name, "It did not wake: " + power.reason(), "Mend that, then: scontrol power up NAME");
            }
        });
    }

    private void checkComputeNode(Findings findings, String name, Host host) {
        String unguarded = Guard.whyNotReady(hosts.guard(name));
        if (site.spec().kubelet().guardPods() && !host.cordoned() && unguarded != null) {
            findings.ofNode(
                    name,
                    "It takes no jobs, because " + unguarded + ".",
                    "Describe the pod karve-guard-NAME in the operator's namespace, and check the Cluster's kubelet.guardImage.");
        }
        nodes.sparedFailure(name)
                .ifPresent(failure -> findings.ofNode(
                        name,
                        "It stays in service, since too many nodes are drained already, although " + failure,
                        "Mend the Cluster's health.script or the hosts, or raise health.maxDrainedPercent."));
        nodes.status(name).ifPresent(status -> {
            if ("Unhealthy".equals(status.state())) {
                findings.ofNode(
                        name,
                        "It takes no jobs: " + status.reason(),
                        "Mend that on the host; the node then returns by itself.");
            }
            if (host.offersGpus()
                    && status.hardware() != null
                    && status.hardware().gpuCount() > 0) {
                findings.ofNode(
                        name,
                        "A device plugin offers its GPUs to pods, so a pod and a job could get the same one.",
                        "Keep the plugin's DaemonSet off the nodes that are labelled " + Host.COMPUTE + "=true.");
            }
        });
    }
}
