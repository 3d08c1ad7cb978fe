package io.karve.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Ran;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.awaitility.Awaitility;

/** Types bash commands into a lab as one user, in one folder. */
public record Shell(TestLab lab, String user, Path dir) {
    public Ran run(String script) {
        var command = new ArrayList<String>();
        if (!user.equals(System.getProperty("user.name"))) {
            command.addAll(List.of("setpriv", "--reuid=" + user, "--regid=" + user, "--init-groups", "--reset-env"));
        }
        command.addAll(List.of(
                "bash",
                "-c",
                ". %s/env; export KUBECACHEDIR=%s/../kubectl-%s LANG=C.UTF-8\n%s"
                        .formatted(lab.labDir(), lab.labDir(), user, script)));
        return lab.run(dir, command);
    }

    /** What a script prints, less the last line end. It must succeed at every command. */
    public String out(String script) {
        return run("set -eo pipefail\n" + script).orFail();
    }

    /** Runs sbatch with these words, and gives the job's id. */
    public String submit(String words) {
        return out("sbatch --parsable " + words);
    }

    /** Submits a job and waits for it to complete. Gives its output. */
    public String outputOf(String words) {
        String id = submit(words);
        assertThat(awaitEnd(id))
                .as(() -> out("karve explain " + id) + "\n"
                        + run("karve logs " + id).out())
                .isEqualTo("COMPLETED|0:0");
        return output(id);
    }

    public String output(String id) {
        return read("slurm-" + id + ".out").stripTrailing();
    }

    /** Applies a Job with this spec in YAML's flow style, and gives its id. */
    public String apply(String name, String spec) {
        write(
                "job.yaml",
                "---\n{apiVersion: karve.io/v1, kind: Job, metadata: {name: %s}, spec: %s}".formatted(name, spec));
        out("kubectl apply -f job.yaml");
        return idOf(name);
    }

    public String idOf(String resource) {
        return out("kubectl wait --for=jsonpath='{.status.jobId}' kjob/" + resource + " >&2; kubectl get kjob/"
                + resource + " -o jsonpath='{.status.jobId}'");
    }

    /** Waits until the job has ended, and gives its state and exit code as sacct shows them: {@code FAILED|3:0}. */
    public String awaitEnd(String id) {
        String end = await(
                "job " + id + " to end",
                () -> out("sacct -XnP -o state,exitcode -j " + id),
                row -> !row.matches("(PENDING|RUNNING|COMPLETING).*|"));
        // Accounting has the end before the job's status does.
        await(
                "job " + id + " to leave the queue",
                () -> run("squeue -h -t COMPLETING -j " + id).out(),
                String::isEmpty);
        return end;
    }

    /** Merges this YAML into the Cluster's spec, and waits until the operator has seen it. HERE stands for the folder. */
    public void configure(String spec) {
        out("""
                kubectl patch cluster karve --type merge -o jsonpath='{.metadata.generation}' --patch-file /dev/stdin <<'END' |
                ---
                {spec: %s}
                END
                xargs -I@ kubectl wait cluster/karve --for=jsonpath='{.status.observedGeneration}'=@
                """.formatted(spec.replace("HERE", dir.toString())));
    }

    /** Waits until a script prints exactly this. */
    public void awaitOutput(String script, String expected) {
        await(script, () -> run(script).out().stripTrailing(), expected::equals);
    }

    public void awaitState(String id, String state) {
        awaitOutput("squeue -h -t all -o %T -j " + id, state);
    }

    public void awaitFile(String name) {
        await("file " + name, () -> Files.exists(dir.resolve(name)), Boolean::booleanValue);
    }

    public static <T> T await(String what, Callable<T> probe, Predicate<T> done) {
        return Awaitility.await(what)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .atMost(Duration.ofMinutes(1))
                .until(probe, done);
    }

    public void write(String name, String content) {
        write(name, content.getBytes(UTF_8));
    }

    public void write(String name, byte[] content) {
        try {
            Files.write(dir.resolve(name), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String read(String name) {
        try {
            return new String(Files.readAllBytes(dir.resolve(name)), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
