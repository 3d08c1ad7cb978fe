package io.karve.core.cluster;

import io.karve.core.allocation.Admission;
import io.karve.core.allocation.Site;
import io.karve.core.job.Hold;
import io.karve.core.job.Job;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Reason;
import io.karve.core.job.Start;
import io.karve.core.job.Timetable;
import io.karve.core.job.Why;
import io.karve.core.reservations.Obstacles;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.TimeLimit;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What each command but a cancel makes of a job's status. A refusal is thrown, in words that follow "job N". */
record Updates(Site site, Dependents dependents, Entrance entrance) {
    static final String NO_REQUEUE = "has --no-requeue; submit it again";

    private static final Set<String> WHILE_RUNNING = Stream.of(
                    Field.TIME_LIMIT,
                    Field.NAME,
                    Field.COMMENT,
                    Field.NICE,
                    Field.REQUEUE,
                    Field.MAIL_TYPE,
                    Field.MAIL_USER)
            .map(Field::name)
            .collect(Collectors.toUnmodifiableSet());
    private static final Set<String> WHILE_WAITING = Stream.of(
                    Field.PARTITION,
                    Field.DEPENDENCY,
                    Field.BEGIN,
                    Field.DEADLINE,
                    Field.TIME_MIN,
                    Field.ACCOUNT,
                    Field.QOS,
                    Field.RESERVATION,
                    Field.SWITCHES,
                    Field.LICENSES,
                    Field.NODES,
                    Field.TASKS,
                    Field.TASKS_PER_NODE,
                    Field.CPUS_PER_TASK,
                    Field.MEMORY,
                    Field.MEMORY_PER_CPU,
                    Field.GPUS_PER_NODE,
                    Field.CONSTRAINT,
                    Field.PREFER,
                    Field.MIN_CPUS,
                    Field.TMP_DISK,
                    Field.SOCKETS_PER_NODE,
                    Field.CORES_PER_SOCKET,
                    Field.WCKEY,
                    Field.NODE_LIST,
                    Field.EXCLUDE,
                    Field.EXCLUSIVE,
                    Field.WORKING_DIR,
                    Field.INPUT,
                    Field.OUTPUT,
                    Field.ERROR)
            .map(Field::name)
            .collect(Collectors.toUnmodifiableSet());

    JobStatus after(JobEntry entry, Event.ChangeJob command, Instant now) {
        JobStatus status = entry.status;
        boolean repeat = !command.key().isEmpty() && command.key().equals(status.requeueKey());
        return switch (command.change()) {
            case CANCEL -> throw new IllegalArgumentException("a cancel may need a record, and not only a status");
            case HOLD -> {
                require(!status.phase().isFinal(), "has already ended");
                yield status.withHold(holdBy(entry, command));
            }
            case RELEASE -> {
                require(
                        status.hold() != Hold.ADMIN || command.admin(),
                        "was held by an admin, and only an admin can release it");
                yield status.withHold(Hold.NONE);
            }
            case REQUEUE -> repeat ? status : requeued(entry, command);
            case REQUEUE_HOLD -> repeat ? status : requeued(entry, command).withHold(holdBy(entry, command));
            case SUSPEND -> paused(entry, true, now);
            case RESUME -> paused(entry, false, now);
            case CHECKPOINT, MIGRATE -> repeat ? status : checkpointed(entry, command, now);
            case UPDATE -> repeat ? status : updated(entry, command, now);
        };
    }

    static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new InvalidInputException(otherwise);
        }
    }

    private static Hold holdBy(JobEntry entry, Event.ChangeJob command) {
        return command.isByAdminOf(entry.job) || entry.status.hold() == Hold.ADMIN ? Hold.ADMIN : Hold.USER;
    }

    private static JobStatus requeued(JobEntry entry, Event.ChangeJob command) {
        JobStatus status = entry.status.withRequeueKey(command.key());
        require(!entry.job.request().interactive(), "is interactive, and only a job with a script can run again");
        require(status.outcome() != Phase.CANCELLED, "is being cancelled; requeue it once it has ended");
        require(status.phase() != Phase.PENDING, "is already waiting");
        require(entry.job.request().requeue().orElse(true), NO_REQUEUE);
        return status.phase().isFinal()
                ? status.requeued()
                : status.stopping(Phase.REQUEUED, new Why(Reason.NONE, "It was requeued by a command."));
    }

    private static JobStatus paused(JobEntry entry, boolean paused, Instant now) {
        Start start = running(entry).orElseThrow(() -> new InvalidInputException("is not running yet"));
        if (start.lendsCores()) {
            throw new InvalidInputException(
                    "is suspended because it was preempted, and goes on by itself when its cores are free");
        }
        return entry.status.withStart(start.withPauses(start.pauses().turned(paused, now)));
    }

    private JobStatus checkpointed(JobEntry entry, Event.ChangeJob command, Instant now) {
        Run run = running(entry).map(_ -> entry.run).orElseThrow(() -> new InvalidInputException("is not running yet"));
        return Migrations.asked(entry, run, command, entrance, now).withRequeueKey(command.key());
    }

    private static Optional<Start> running(JobEntry entry) {
        require(!entry.status.phase().isFinal(), "has already ended");
        require(entry.status.outcome() == null && (entry.run == null || !entry.run.isEnding()), "is ending");
        return Optional.ofNullable(entry.status.start());
    }

    private JobStatus updated(JobEntry entry, Event.ChangeJob command, Instant now) {
        Optional<Start> start = running(entry);
        var fields = new TreeMap<>(command.fields());
        for (String field : fields.keySet()) {
            if (!WHILE_RUNNING.contains(field) && (start.isPresent() || !WHILE_WAITING.contains(field))) {
                throw new InvalidInputException(
                        WHILE_WAITING.contains(field)
                                ? "has started, so its " + field + " can no longer be changed"
                                : "cannot have its " + field + " changed");
            }
        }
        require(
                entry.array == null || entry.isHead() || !fields.containsKey(Field.DEPENDENCY.name()),
                "is a task, and a dependency is its whole array's");
        TimeLimit before = start.map(Start::timeLimit).orElseGet(() -> site.longestTime(entry.job.request()));
        fields.computeIfPresent(
                Field.TIME_LIMIT.name(), (_, text) -> limit(before, text).toString());
        JobRequest request = InvalidInputException.at("cannot be changed", () -> {
            // A time that its limits gave it is not the user's wish, and must not be stored as one.
            Job asked = entry.submitted.changed(entry.status.changes()).changed(fields);
            JobRequest ruled = command.rules().apply(asked);
            // It is too late to route a job that runs.
            return start.isPresent() ? asked.request() : ruled;
        });
        JobStatus status =
                entry.status.withRequeueKey(command.key()).withChanges(request.changesFrom(entry.submitted.request()));
        if (start.isEmpty()) {
            objection(entry, request, now).ifPresent(objection -> {
                throw new InvalidInputException("cannot be changed: " + objection);
            });
            return status;
        }
        TimeLimit after = fields.containsKey(Field.TIME_LIMIT.name())
                ? request.timeLimit().orElseThrow()
                : before;
        if (!command.admin() && after.exceeds(before)) {
            throw new InvalidInputException("is running, and only an admin can raise its time limit");
        }
        Start retimed = start.get().withTimeLimit(after);
        if (after.exceeds(before)) {
            Obstacles.toRaising(site, site.demand(request), start.get(), retimed)
                    .ifPresent(objection -> {
                        throw new InvalidInputException(objection);
                    });
        }
        return status.withStart(retimed);
    }

    /** A sign makes it a step from the present limit. */
    private static TimeLimit limit(TimeLimit before, String text) {
        if (!text.startsWith("+") && !text.startsWith("-")) {
            return TimeLimit.parse(text);
        }
        if (before.isUnlimited()) {
            throw new InvalidInputException("has no time limit to add to or take from; set one with TimeLimit=");
        }
        long step = TimeLimit.parse(text.substring(1)).seconds();
        long seconds = before.seconds() + (text.startsWith("+") ? step : -step);
        if (seconds <= 0) {
            throw new InvalidInputException("has a time limit of only " + before.compact());
        }
        return new TimeLimit(seconds);
    }

    private Optional<String> objection(JobEntry entry, JobRequest request, Instant now) {
        JobRequest before = entry.job.request();
        if (!request.dependency().equals(before.dependency())
                && dependents.wouldCloseCycle(entry, request.dependency(), now)) {
            return Optional.of("Circular job dependency");
        }
        return new Timetable(request, entry.job.submitted())
                .objection(now)
                .or(() -> Admission.draining(site.demand(request))
                        .filter(_ -> !request.partition().equals(before.partition()))
                        .map(Why::message))
                .or(() -> entrance.ofChanged(entry, request, now));
    }
}
