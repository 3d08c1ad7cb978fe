package io.karve.lab;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a lab has in its API server: the chart less its workloads, and the resources of a small site. */
record Release(ControlPlane plane, Settings settings) {
    static final String NAMESPACE = "karve-system";
    static final String JOBS_NAMESPACE = "karve-jobs";
    static final String GATEWAY = "karve-gateway." + NAMESPACE + ".svc";
    static final String API_SERVICE = "apiservice/v1.gateway.karve.io";

    /** No kubelet runs here: the lab starts these processes itself. */
    private static final Pattern WORKLOAD =
            Pattern.compile("(?m)^kind: (Deployment|DaemonSet|PersistentVolumeClaim|Service)$");

    void install() throws IOException, InterruptedException {
        apply(plumbing() + chart());
        plane.kubectl("wait", "--for=condition=Established", "--timeout=120s", "customresourcedefinitions", "--all")
                .orFail();
        apply(settings.nodeNames().stream().map(Release::host).collect(Collectors.joining()));
        createMissing(site() + settings.nodeNames().stream().map(Release::node).collect(Collectors.joining()));
    }

    void remove(List<String> nodes) throws IOException, InterruptedException {
        for (String node : nodes) {
            plane.kubectl("delete", "--ignore-not-found", "knode/" + node, "node/" + node)
                    .orFail();
        }
    }

    String operatorToken() throws IOException, InterruptedException {
        return plane.kubectl("create", "token", "karve-operator", "--namespace=" + NAMESPACE, "--duration=8760h")
                .orFail();
    }

    /** A token of the node's pod, as a kubelet would project it. */
    String agentToken(String node) throws IOException, InterruptedException {
        return plane.kubectl(
                        "create",
                        "token",
                        "karve-agent",
                        "--namespace=" + NAMESPACE,
                        "--duration=8760h",
                        "--audience=karve.io",
                        "--bound-object-kind=Pod",
                        "--bound-object-name=karve-agent-" + node)
                .orFail();
    }

    String authority() throws IOException, InterruptedException {
        return plane.kubectl(
                        "get", "configmap/karve-ca", "--namespace=" + NAMESPACE, "--output=jsonpath={.data.ca\\.crt}")
                .orFail();
    }

    private String chart() throws IOException, InterruptedException {
        String rendered = Ran.of(
                        "helm",
                        "template",
                        "karve",
                        Layout.checkout().resolve("charts/karve").toString(),
                        "--namespace=" + NAMESPACE,
                        "--set=cluster.create=false",
                        "--no-hooks",
                        "--include-crds")
                .orFail();
        return Stream.of(rendered.split("(?m)^---$", -1))
                .filter(document -> !WORKLOAD.matcher(document).find())
                .map(document -> document.contains("\nkind: APIService\n")
                        ? document.replace(
                                "port: 443", "port: " + settings.servicePorts().gateway())
                        : document)
                .collect(Collectors.joining("\n---\n", "---\n", "\n"));
    }

    private static String plumbing() {
        return """
                apiVersion: v1
                kind: Namespace
                metadata: {name: %1$s}
                ---
                apiVersion: v1
                kind: Service
                metadata: {name: karve-gateway, namespace: %1$s}
                spec: {type: ExternalName, externalName: localhost}
                """.formatted(NAMESPACE);
    }

    static String host(String name) {
        return """
                ---
                apiVersion: v1
                kind: Node
                metadata: {name: %1$s, labels: {kubernetes.io/hostname: %1$s, karve.io/compute: "true"}}
                ---
                apiVersion: v1
                kind: Pod
                metadata: {name: karve-agent-%1$s, namespace: %2$s}
                spec:
                  nodeName: %1$s
                  serviceAccountName: karve-agent
                  containers: [{name: agent, image: karve-agent}]
                """.formatted(name, NAMESPACE);
    }

    private static String site() {
        return """
                apiVersion: karve.io/v1
                kind: Cluster
                metadata: {name: karve}
                spec:
                  name: lab
                  tenants: [{namespace: default, user: "%1$s"}]
                  admins: {users: ["%1$s"], kubernetesUsers: [admin]}
                  allowedSystemUsers: ["%1$s"]
                ---
                apiVersion: karve.io/v1
                kind: Partition
                metadata: {name: main}
                spec: {default: true, idle: {flagAfter: 20s}}
                """.formatted(System.getProperty("user.name"));
    }

    static String node(String name) {
        return """
                ---
                apiVersion: karve.io/v1
                kind: Node
                metadata: {name: %s}
                spec: {login: true, reserved: {cores: 0, memory: 0}}
                """.formatted(name);
    }

    private void apply(String documents) throws IOException, InterruptedException {
        plane.feedKubectl(documents, "apply", "--server-side", "--force-conflicts", "--validate=false", "--filename=-")
                .orFail();
    }

    /** Leaves what exists as its admin has edited it. */
    private void createMissing(String documents) throws IOException, InterruptedException {
        Ran created = plane.feedKubectl(documents, "create", "--filename=-");
        if (created.err().lines().anyMatch(line -> !line.contains("(AlreadyExists)"))) {
            created.orFail();
        }
    }
}
