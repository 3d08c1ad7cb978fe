package io.karve.core.cluster;

import io.karve.core.dependencies.Fate;
import io.karve.core.job.Hold;
import io.karve.core.job.Job;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Why;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One job in memory. At most one write or record is under way for it, and commands wait their turn. */
final class JobEntry {
    enum Awaiting {
        NOTHING,
        RECORD,
        WRITE
    }

    /** Without what commands have changed. */
    final Job submitted;

    Job job;

    /** The latest decided, which is stored unless a write is awaited. */
    JobStatus status;

    Awaiting awaiting = Awaiting.NOTHING;

    /** The status to write once the record is stored. */
    @Nullable
    JobStatus afterRecord;

    /** Whether the write under way ends the job or its run. */
    boolean closing;

    @Nullable
    Run run;

    final List<Event.ChangeJob> commands = new ArrayList<>();

    /** The command that the write under way answers. */
    @Nullable
    Long ticket;

    boolean deleted;

    /** Until it is obeyed. */
    Event.@Nullable JobOvertaken overtaken;

    /** Applied while its partition took no new jobs. */
    boolean barred;

    /** Whether it counts among the submitted jobs. */
    boolean inside;

    /** Why it cannot yet. */
    @Nullable
    Why atDoor;

    /** Whether its time limit is one that its limits gave it. */
    boolean timed;

    /** What keeps it from starting from outside the machine. */
    @Nullable
    Why gate;

    /** Its own dependency or begin time, while that keeps it from starting. */
    @Nullable
    Why awaits;

    /** Absent unless it is waiting and has a dependency. */
    @Nullable
    Parents parents;

    /** What those that wait for it have been told. */
    Fate fate;

    /** Its namespace/name if it was applied, else empty. */
    String resource = "";

    Namesakes.@Nullable Key family;

    Mailings.@Nullable Told told;

    /** The reason that its resource has, or is about to. */
    Why shown;

    /** The array that it is the head or a task of. */
    @Nullable
    ArrayEntry array;

    /** A task that waits for its array to put it in the queue. */
    boolean outOfTurn;

    /** When this attempt first joined the queue, if it waits for few switches. */
    @Nullable
    Instant queuedAt;

    Reports.@Nullable Sized sized;

    JobEntry(Job job, JobStatus status) {
        submitted = job;
        this.job = job.changed(status.changes());
        fate = Fate.of(status);
        this.status = status;
        shown = status.why();
    }

    JobId id() {
        return job.id();
    }

    boolean isHead() {
        return array != null && array.head.equals(this);
    }

    String resourceName() {
        return resource.substring(resource.indexOf('/') + 1);
    }

    /** The namespace/name of another Job in its namespace. */
    String sibling(String name) {
        return resource.substring(0, resource.indexOf('/') + 1) + name;
    }

    boolean isIdle() {
        return awaiting == Awaiting.NOTHING;
    }

    boolean mayStart() {
        return isIdle()
                && status.phase() == Phase.PENDING
                && status.hold() == Hold.NONE
                && !barred
                && !outOfTurn
                && atDoor == null
                && gate == null
                && awaits == null;
    }
}
