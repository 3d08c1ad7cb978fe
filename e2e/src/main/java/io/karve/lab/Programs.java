package io.karve.lab;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The lab's copy of the build, and the file that puts it on a shell's PATH. */
record Programs(Layout lab) {
    static String java() {
        return Path.of(System.getProperty("java.home", ""), "bin", "java").toString();
    }

    Path operatorJar() {
        return lab.programs().resolve("operator/quarkus-run.jar");
    }

    String nodeClassPath() {
        return lab.programs().resolve("node/karve-node-daemonset.jar") + ":"
                + lab.programs().resolve("node/lib/*");
    }

    void install() throws IOException, InterruptedException {
        var copy = new ProcessBuilder("sh", "-ec", """
                rm -rf "$0" && mkdir -p "$0/node"
                cp -a cli-plugin/target/dist "$0/cli"
                cp -a operator/target/quarkus-app "$0/operator"
                cat protocol/src/main/resources/latency.options operator/src/main/jvm.options >"$0/operator/jvm.options"
                cp -a node-daemonset/target/karve-node-daemonset.jar node-daemonset/target/lib "$0/node"
                cat protocol/src/main/resources/latency.options node-daemonset/src/main/agent.options >"$0/node/agent.options"
                cp -a e2e/target/classes "$0/lab"
                chmod -R a+rX "$0"
                """, lab.programs().toString());
        Ran.of(copy.directory(Layout.checkout().toFile()), "").orFail();
        // A link, since the folders of these two may hold programs that a shell should not pick up.
        for (String tool : List.of("kubectl", "helm")) {
            Files.createSymbolicLink(
                    lab.commands().resolve(tool),
                    Path.of(Ran.of("sh", "-c", "command -v " + tool).orFail()));
        }
    }

    void writeEnvFile(String loginNode) throws IOException {
        var lines = new ArrayList<>(List.of(
                "export PATH=" + lab.commands() + ":$PATH",
                "export KUBECONFIG=" + lab.kubeconfig(),
                "export KARVE_SOCKET=" + lab.socket(loginNode)));
        LabNode.MPI.forEach((variable, value) -> lines.add("export " + variable + "=" + value));
        Files.write(lab.env(), lines);
    }
}
