package io.karve.cli.allocation;

import io.karve.core.job.Reason;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.JobView;
import java.io.PrintStream;

/** What a command says about its job, in Slurm's words. The two commands differ a little. */
public record Voice(String command, PrintStream err, boolean quiet) {
    void queued(JobId id) {
        if (isSalloc()) {
            say("Pending job allocation " + id);
        }
        say("job " + id + " queued and waiting for resources");
    }

    void granted(JobId id, boolean waited) {
        if (waited) {
            say("job " + id + " has been allocated resources");
        }
        if (isSalloc()) {
            say("Granted job allocation " + id);
        }
    }

    void revoked(JobId id) {
        say("Job allocation " + id + " has been revoked" + (isSalloc() ? "." : ""));
    }

    /** Why a job ended that its command did not end. */
    public void explain(JobView job) {
        if (job.reason().equals(Reason.TIME_LIMIT.word())) {
            insist("Job " + job.id() + " has exceeded its time limit and its allocation has been revoked.");
        } else {
            insist("Job allocation " + job.id() + " has been revoked. " + job.message());
        }
    }

    void say(String text) {
        if (!quiet) {
            insist(text);
        }
    }

    void insist(String text) {
        err.println(command + ": " + Controls.masked(text.strip()));
        err.flush();
    }

    private boolean isSalloc() {
        return command.equals("salloc");
    }
}
