package io.karve.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.karve.lab.Layout;
import io.karve.lab.Ran;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The chart and the images under a real kubelet. One install serves all tests, so those that disturb it come last. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class InstallTest {
    private static final String KUBECTL = "kubectl --namespace karve-system ";
    private static final String SACCT = "kubectl karve sacct -XnP ";

    private static RealNode node;
    private static Path release;

    @BeforeAll
    static void install() throws Exception {
        node = new RealNode();
        release = node.build(Layout.checkout(), "0.1.0");
        node.load(release);
        node.admin("cp -r " + Layout.checkout().resolve("charts/karve") + " /root/chart");
        helm("install --create-namespace");
        node.admin("""
                kubectl label node node1 karve.io/compute=true
                kubectl create rolebinding ada --clusterrole=karve-user --user=ada
                """);
        awaitService();
    }

    @AfterAll
    static void takeDown() throws Exception {
        if (node != null) {
            node.close();
        }
    }

    @Test
    @Order(1)
    void anAppliedJobSeesTheHostAndNothingOfThePod() {
        node.admin("echo 'on the host' >/etc/site-motd");

        apply("look", """
                cat /etc/site-motd; id -un; hostname
                for kind in mnt pid net uts ipc cgroup; do readlink /proc/self/ns/$kind; done >namespaces
                ls -d /karve /etc/karve /var/run/secrets 2>/dev/null
                env | grep -E 'KUBERNETES|_SERVICE_|KARVE_(OPERATOR|TOKEN)|HOST_IP'
                grep kubepods /proc/self/cgroup /proc/self/mountinfo | grep -v /var/lib/kubelet
                grep CapEff /proc/self/status; cat /proc/self/oom_score_adj""");
        awaitEnd("look");

        assertThat(node.ada("cat look.out").lines())
                .containsExactly("on the host", "ada", "node1", "CapEff:\t0000000000000000", "0");
        // Its mount namespace is a copy of the host's, for the private /dev/shm.
        assertThat(node.ada("grep -v mnt namespaces"))
                .isEqualTo(node.admin("readlink /proc/1/ns/{pid,net,uts,ipc,cgroup}"));
    }

    @Test
    @Order(2)
    void aUserWithOnlyTheUserRoleRunsAJobFromTheUnpackedPluginWithoutJava() {
        assertThat(runByPlugin(release)).isEqualTo("ada on node1");
        assertThat(node.ada("kubectl auth can-i list pods || true")).isEqualTo("no");
    }

    @Test
    @Order(2)
    void theArchiveIsWhatKrewCanInstall() {
        String archive = release + "/kubectl-karve-*.tar.gz";

        assertThat(node.admin("tar -tvf " + archive + " | cut -c1 | sort -u").lines())
                .containsExactly("-", "d");
        assertThat(node.admin("cat " + release + "/karve.yaml"))
                .contains(node.admin("sha256sum <" + archive + " | cut -c1-64"))
                .contains("bin: " + node.admin("tar -tf " + archive + " | grep bin/kubectl-karve"));
    }

    @Test
    @Order(2)
    void theCommandsOnTheHostStillFitTheirAotCache() {
        assertThat(node.admin("""
                        cd /opt/karve/*/cli
                        runtime/bin/java @lib/jvm.options -XX:AOTMode=on -XX:AOTCache=lib/socket.aot -Xlog:class+load \\
                          -jar lib/karve-cli-plugin.jar /dev/null sbatch --version | grep 'main.Main '
                        """)).contains("source: shared objects file");
    }

    @Test
    @Order(2)
    @Tag("accept")
    void thePluginBuiltFromACloneRunsAJob(@TempDir Path clone) throws Exception {
        Ran.of("git", "clone", "file://" + Layout.checkout().toRealPath(), clone.toString())
                .orFail();

        assertThat(runByPlugin(node.build(clone, "0.1.0-clone"))).isEqualTo("ada on node1");
    }

    @Test
    @Order(2)
    void theAgentsPodSamplesItsHost() {
        assumeTrue(node.admin("findmnt -no fstype -T " + node.dir()).matches("ext4|xfs|btrfs"), "it needs a disk");
        node.await("""
                echo '{"metrics":[]}' | kubectl create --raw /apis/gateway.karve.io/v1/namespaces/default/readnodefigures -f - >/root/figures &&
                  grep -q DISK_SIZE /root/figures""");
        String figures = node.admin("cat /root/figures");
        ToDoubleFunction<String> figure =
                metric -> Double.parseDouble(figures.replaceAll(".*\"" + metric + "\":\\[([^]]+).*", "$1"));

        assertThat(figure.applyAsDouble("CPU")).isPositive();
        assertThat(figure.applyAsDouble("MEMORY_SIZE"))
                .isCloseTo(
                        1024 * Double.parseDouble(node.admin("awk '/MemTotal/ { print $2 }' /proc/meminfo")),
                        withinPercentage(1));
        assertThat(figure.applyAsDouble("DISK_SIZE"))
                .isGreaterThan(
                        0.99 * Double.parseDouble(node.admin("df -B1 --output=size " + node.dir() + " | tail -1")));
    }

    @Test
    @Order(2)
    void theLoginLabelLetsTheHostsUsersSubmitWithoutAKubeconfig() {
        String submit = "env -u KUBECONFIG /usr/local/bin/karve sbatch --wait --output login.out --wrap 'srun id -un'";
        assertThat(node.ada(submit + " 2>&1 || true")).contains("use a login node");

        node.admin("kubectl label node node1 karve.node-restriction.kubernetes.io/login=true");
        node.await("/usr/local/bin/karve sinfo");

        assertThat(node.ada(submit + " >&2; cat login.out")).isEqualTo("ada");
        assertThat(node.ada("stat -c %U /run/karve/agent.sock.warm/keys/$EUID")).isEqualTo("ada");
        assertThat(node.admin("ps -o uid:1=,cgroup:500= -p $(</run/karve/agent.sock.warm/jvm/pid)"))
                .startsWith("60817 ")
                .doesNotContain("kubepods");
    }

    @Test
    @Order(2)
    void aJobFromAPrivateImageRunsAsItsUserUnderItsLimitsOnceItsNamespaceHasTheSecret() {
        String image = "127.0.0.1:5002/private:1";
        node.admin("""
                sleep infinity 2>&1 | %s /run/registries 5001 5002 /run/containerd/containerd.sock &>registries.log &
                disown""".formatted(Layout.checkout().resolve("e2e/scripts/registries")));
        node.await("grep -x ready registries.log");
        node.admin("""
                kubectl create secret docker-registry pull --docker-server=127.0.0.1:5002 --docker-username=ada --docker-password=open-sesame
                kubectl patch serviceaccount default --patch='{"imagePullSecrets": [{"name": "pull"}]}'""");
        String srun = "kubectl karve srun --mem=100M --container-image=127.0.0.1:5002#private:1 ";

        String refusal = node.ada(srun + "true 2>&1 || true");
        assertThat(refusal).contains("cannot pull " + image, "401 Unauthorized");
        node.admin(refusal.substring(refusal.indexOf("kubectl create rolebinding"))
                .lines()
                .findFirst()
                .orElseThrow());
        node.await("kubectl karve srun --container-image=" + image + " true");

        node.ada("sed 's,image: .*,image: %s\\n  overcommit: true,' %s | kubectl apply -f -"
                .formatted(image, Layout.checkout().resolve("samples/image.yaml")));
        assertThat(awaitEnd("image")).as(() -> node.ada("cat image.out")).isEqualTo("Completed 0");
        assertThat(node.ada("cat image.out").lines())
                .startsWith("ada runs " + image)
                .contains("0: input", "1: input");
        assertThat(node.ada(srun + "-c1 bash -c 'cat /etc/image; nproc; head -c 300M /dev/zero | tail' 2>&1 || true"))
                .contains("private:1\n1\n")
                .containsIgnoringCase("memory");

        node.admin("kubectl delete secret pull");
        node.await("kubectl karve srun --container-image=" + image
                + " true 2>&1 | grep 'no docker-registry Secrets: pull'");
        node.await("! ctr --namespace k8s.io leases list | grep karve-");
        node.admin("kubectl patch serviceaccount default --patch='{\"imagePullSecrets\": null}'");
    }

    @Test
    @Order(2)
    void helmTestRunsAJob() {
        assertThat(node.admin("helm test karve --namespace karve-system --logs"))
                .contains("The job completed.");
        assertThat(node.admin(SACCT + "-a --name helm-test -o user,state")).isEqualTo("ada|COMPLETED");
    }

    @Test
    @Order(3)
    @Tag("accept")
    void aRunningJobAndAWaitingOneSurviveAllThatHelmAndKubectlDoToKarve() throws Exception {
        apply("long", """
                count='i=0; until [ -e long.stop ]; do echo $((i += 1)); sleep 0.2; done; exit $0'
                srun sh -c "$count" 5 >step.out 2>step.err & step=$!
                mpirun.openmpi --oversubscribe -n 1 sh -c "$count" 2 >mpi.out 2>mpi.err; mpi=$?
                wait $step; exit $(($? * 10 + mpi))""");
        awaitMoreOutput();
        String waiting = node.ada("kubectl karve sbatch --parsable --exclusive --wrap true");
        String kept = keptState();

        for (String component : List.of("agent", "operator")) {
            node.admin(KUBECTL + "delete pod --selector app.kubernetes.io/component=" + component);
            awaitService();
            awaitMoreOutput();
        }

        node.load(node.build(Layout.checkout(), "0.1.1"));
        node.admin("sed -i 's/^    - kjob$/&\\n    - newjob/' chart/crds/jobs.yaml");
        helm("upgrade --set image.tag=0.1.1");
        awaitService();
        awaitMoreOutput();
        assertThat(node.admin("pgrep -af io.karve.node.agent.Agen[t]")).contains("/opt/karve/0_1_1-");
        assertThat(node.admin("kubectl get crd jobs.karve.io -o jsonpath={.spec.names.shortNames}"))
                .contains("newjob");

        node.admin("helm uninstall karve --namespace karve-system --wait");
        node.await("! pgrep -f 'io.karve.node.agent.Agen[t]|quarkus-ru[n]'");
        helm("install --set image.tag=0.1.1");
        awaitService();
        awaitMoreOutput();
        assertThat(keptState()).isEqualTo(kept);

        node.ada("touch long.stop");
        assertThat(awaitEnd("long")).isEqualTo("Failed 52");
        node.ada("for out in step.out mpi.out; do seq $(wc -l <$out) | cmp - $out; done");
        node.await(SACCT + "-o state -j " + waiting + " | grep -x COMPLETED");
        node.await("[[ $(pgrep -af 'cli.main.WarmMai[n]' | grep -o '/opt/karve/0_1_.' | sort -u) == */0_1_1 ]]");
    }

    @Test
    @Order(4)
    void aDrainWaitsForTheRunningJob() {
        apply("drained", "touch drained.started; until [ -e drained.stop ]; do sleep 0.1; done");
        node.await("test -e ~ada/drained.started");

        node.admin(
                "(kubectl drain node1 --ignore-daemonsets --delete-emptydir-data && touch drained) >drain.log 2>&1 &");
        node.await("kubectl get knode node1 -o jsonpath={.status.state} | grep -x Drain");
        node.await("(( $(grep -c 'disruption budget' drain.log) > 2 ))");
        node.ada("touch drained.stop");

        assertThat(awaitEnd("drained")).isEqualTo("Completed 0");
        node.await("test -e drained");
    }

    @Test
    @Order(5)
    @Tag("accept")
    void twoReplicasOnPostgresqlRunJobsAfterTheLeadersPodIsDeleted() {
        node.admin("""
                . %s/e2e/scripts/tools.sh; need_postgres
                install -d -o nobody /srv/db; cd /srv/db
                setpriv --reuid=nobody --regid=nogroup --clear-groups sh -ec '
                  echo secret >password; initdb --username=karve --pwfile=password --auth=scram-sha-256 --no-sync data
                  echo "host all all 10.0.0.0/8 scram-sha-256" >>data/pg_hba.conf
                  pg_ctl --pgdata=data --log=log --options="-h 10.0.0.1 -k /srv/db" start'
                kubectl uncordon node1
                kubectl create secret generic db --namespace karve-system --from-literal=username=karve \\
                  --from-literal=url=jdbc:postgresql://10.0.0.1/postgres --from-literal=password=secret
                """.formatted(Layout.checkout()));
        helm("upgrade --set postgresql.secret=db --set operator.replicas=2");
        awaitService();

        node.admin(KUBECTL + "delete pod $(" + KUBECTL
                + "get lease karve-leader -o jsonpath={.spec.holderIdentity} | grep -o '^[a-z0-9-]*')");

        assertThat(runByPlugin(release)).isEqualTo("ada on node1");
        node.await(SACCT + "-a --name wrap -o state | grep -x COMPLETED");
    }

    @Test
    @Order(6)
    @Tag("accept")
    void theGuidesCommandsRemoveEverything() {
        // Like a person, this goes on after a command that finds nothing to remove.
        node.admin(
                "sed -n '/^To remove everything/,/^Do not skip/p' %s/docs/admin/operations.md | sed -n '/^```sh/,/^```/{/```/!p}' | bash"
                        .formatted(Layout.checkout()));

        node.await("! pgrep -f 'io.karv[e]|quarkus-ru[n]'");
        assertThat(node.admin("""
                        kubectl get crd,apiservice,namespace,pv,clusterrole,clusterrolebinding -o name
                        kubectl get node node1 -o jsonpath='{.spec}{.metadata.labels}{.metadata.annotations}'
                        ls /opt /var/lib /run /usr/local/bin; find /sys/fs/cgroup -name 'job-*'
                        """)).doesNotContain("karve");
    }

    private static void helm(String action) {
        node.admin("helm " + action + " karve ./chart --namespace karve-system --wait --timeout 200s"
                + " --set image.prefix=localhost --set tenants.default=ada");
    }

    /** Until both pods are ready and the gateway says that the node takes jobs. */
    private static void awaitService() {
        node.admin(KUBECTL + "rollout status deployment/karve-operator; " + KUBECTL
                + "rollout status daemonset/karve-agent");
        node.await("kubectl karve sinfo -h -o %T | grep -xE 'idle|mixed|allocated'");
    }

    private static void awaitMoreOutput() {
        for (String file : List.of("step.out", "mpi.out")) {
            String lines = node.ada("cat " + file + " 2>/dev/null | wc -l || true");
            node.await("(( $(wc -l <~ada/" + file + ") > " + lines + " ))");
        }
    }

    /** The identities of the CA, the counter and the jobs namespace, and the record of the first job. */
    private static String keptState() {
        return node.admin(KUBECTL
                + "get secret/karve-ca configmap/karve-counters namespace/karve-jobs -o jsonpath={..metadata.uid}\n"
                + SACCT + "-j 1 -o jobname,state,end");
    }

    private static String runByPlugin(Path built) {
        return node.ada("""
                cd $(mktemp -d -p $HOME)
                tar -xf %s/kubectl-karve-*.tar.gz
                ln -s $(command -v kubectl) karve/bin
                PATH=$PWD/karve/bin kubectl karve sbatch --wait --output $PWD/out --wrap 'echo $USER on $(hostname)' >&2
                karve/bin/kubectl-karve install-commands links >&2
                PATH=$PWD/links:$PWD/karve/bin kubectl sinfo >&2
                cat out
                """.formatted(built));
    }

    private static void apply(String name, String script) {
        node.ada("""
                kubectl apply -f - <<'END'
                apiVersion: karve.io/v1
                kind: Job
                metadata: {name: %1$s}
                spec:
                  output: %1$s.out
                  script: |
                %2$sEND
                """.formatted(name, script.indent(4)));
    }

    /** Gives the Job's phase and exit code. */
    private static String awaitEnd(String name) {
        String status = "kubectl get kjob " + name + " -o jsonpath='{.status.phase} {.status.exitCode}'";
        node.await(status + " | grep '[0-9]$'");
        return node.ada(status);
    }
}
