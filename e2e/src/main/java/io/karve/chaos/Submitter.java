package io.karve.chaos;

import io.karve.chaos.check.Evidence;
import io.karve.chaos.check.Submission;
import io.karve.lab.Ran;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Random;

/** Someone logged in to one node, who submits jobs and takes some back. */
final class Submitter {
    private static final Duration BEFORE_A_RETRY = Duration.ofSeconds(1);
    private static final int LATEST_DELETION_MILLIS = 8000;

    private final Site site;
    private final String node;
    private final Random random;
    private final Crew deleters;
    private Optional<Submission> previous = Optional.empty();

    Submitter(Site site, String node, Random random, Crew deleters) {
        this.site = site;
        this.node = node;
        this.random = random;
        this.deleters = deleters;
    }

    void run(Backlog backlog) throws IOException, InterruptedException {
        try (Terminal user = site.terminal(Site.USER, node);
                Terminal admin = site.terminal("root", node)) {
            for (var next = backlog.take(); next.isPresent(); next = backlog.take()) {
                String name = "j" + next.get().getKey();
                Order order = next.get().getValue();
                if (order.applied()) {
                    apply(admin, name, order);
                } else {
                    sbatch(user, name, order);
                }
            }
        }
    }

    /** sbatch repeats its call by itself. Once it has given up, the next try is another job, under another name. */
    private void sbatch(Terminal user, String firstName, Order order) throws IOException, InterruptedException {
        Optional<Submission> parent = previous.filter(_ -> order.waits());
        String dependency = parent.map(job -> " --kill-on-invalid-dep=yes --dependency=afterok:" + job.id())
                .orElse("");
        for (String name = firstName; ; name += "x") {
            Ran ran = user.run("sbatch --parsable " + order.directives(name) + dependency + " job " + order.deed());
            var made = note(
                    name,
                    order,
                    ran.succeeded(),
                    ran.succeeded() ? ran.out() : Submission.NONE,
                    parent.map(Submission::name).orElse(Submission.NONE));
            if (ran.succeeded()) {
                previous = order.tasks() == 0 ? Optional.of(made) : previous;
                if (order.stop() == Submission.Stop.SCANCEL) {
                    user.run("scancel " + made.id());
                }
                return;
            }
            Files.writeString(
                    site.home().resolve("refusals"),
                    Instant.now() + " " + name + " on " + node + ": " + ran.out() + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
            Thread.sleep(BEFORE_A_RETRY);
        }
    }

    private void apply(Terminal admin, String name, Order order) throws IOException, InterruptedException {
        insist(admin, """
                kubectl --request-timeout=20s apply --validate=false --filename=- <<'END'
                apiVersion: karve.io/v1
                kind: Job
                metadata: {name: %s}
                spec:
                  ttlSecondsAfterFinished: 300
                  script: |
                    #!/bin/sh
                    #SBATCH %s
                    exec ./job %s
                END""".formatted(name, order.directives(name), order.deed()));
        var _ = note(name, order, true, Submission.NONE, Submission.NONE);
        if (order.stop() == Submission.Stop.DELETION) {
            int delay = random.nextInt(LATEST_DELETION_MILLIS);
            deleters.start(() -> {
                Thread.sleep(delay);
                try (Terminal other = site.terminal("root", node)) {
                    insist(other, "kubectl --request-timeout=20s delete --wait=false --ignore-not-found kjob " + name);
                }
            });
        }
    }

    private static void insist(Terminal terminal, String command) throws IOException, InterruptedException {
        while (!terminal.run(command).succeeded()) {
            Thread.sleep(BEFORE_A_RETRY);
        }
    }

    private Submission note(String name, Order order, boolean accepted, String id, String parent) throws IOException {
        var submission = new Submission(name, accepted, id, order.tasks(), order.nodes(), parent, order.stop());
        site.note(Evidence.SUBMISSIONS, submission.line());
        return submission;
    }
}
