package io.karve.cli.control;

import io.karve.cli.command.Gateway;
import io.karve.cli.command.Glossary;
import io.karve.cli.selection.Lists;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.GresList;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobName;
import io.karve.jobspec.value.Moment;
import io.karve.jobspec.value.Numbers;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the words of {@code scontrol update} for jobs. */
record JobUpdate(List<JobName> jobs, Map<String, String> fields, OptionalInt cpus, Optional<Instant> end) {
    private static final Pattern WORD = Pattern.compile("(?s)([A-Za-z/]+(?:-[a-z]+)*)([+-]?)=(.*)");

    /** Slurm's keys, the usual one first, by the field that they set. */
    private static final List<Map.Entry<Field<?>, String>> KEYS = List.of(
            Map.entry(Field.NAME, "Name JobName"),
            Map.entry(Field.TIME_LIMIT, "TimeLimit Time"),
            Map.entry(Field.TIME_MIN, "TimeMin"),
            Map.entry(Field.PARTITION, "Partition"),
            Map.entry(Field.DEPENDENCY, "Dependency"),
            Map.entry(Field.BEGIN, "StartTime EligibleTime"),
            Map.entry(Field.DEADLINE, "Deadline"),
            Map.entry(Field.NICE, "Nice"),
            Map.entry(Field.COMMENT, "Comment"),
            Map.entry(Field.ACCOUNT, "Account"),
            Map.entry(Field.QOS, "QOS"),
            Map.entry(Field.RESERVATION, "Reservation ReservationName"),
            Map.entry(Field.SWITCHES, "Switches"),
            Map.entry(Field.LICENSES, "Licenses"),
            Map.entry(Field.NODES, "NumNodes ReqNodes"),
            Map.entry(Field.TASKS, "NumTasks"),
            Map.entry(Field.TASKS_PER_NODE, "TasksPerNode"),
            Map.entry(Field.CPUS_PER_TASK, "CPUsPerTask CPUs/Task"),
            Map.entry(Field.MEMORY, "MinMemoryNode MinMemory"),
            Map.entry(Field.MEMORY_PER_CPU, "MinMemoryCPU"),
            Map.entry(Field.GRES, "Gres TresPerNode"),
            Map.entry(Field.CONSTRAINT, "Features"),
            Map.entry(Field.PREFER, "Prefer"),
            Map.entry(Field.MIN_CPUS, "MinCPUsNode"),
            Map.entry(Field.TMP_DISK, "MinTmpDiskNode"),
            Map.entry(Field.SOCKETS_PER_NODE, "ReqSockets"),
            Map.entry(Field.CORES_PER_SOCKET, "ReqCores"),
            Map.entry(Field.WCKEY, "WCKey"),
            Map.entry(Field.NODE_LIST, "ReqNodeList NodeList"),
            Map.entry(Field.EXCLUDE, "ExcNodeList"),
            Map.entry(Field.EXCLUSIVE, "OverSubscribe Shared"),
            Map.entry(Field.REQUEUE, "Requeue"),
            Map.entry(Field.WORKING_DIR, "WorkDir"),
            Map.entry(Field.INPUT, "StdIn"),
            Map.entry(Field.OUTPUT, "StdOut"),
            Map.entry(Field.ERROR, "StdErr"),
            Map.entry(Field.MAIL_TYPE, "MailType"),
            Map.entry(Field.MAIL_USER, "MailUser"));

    static Glossary glossary() {
        return Keywords.ofJobs(Stream.concat(
                        KEYS.stream().map(Map.Entry::getValue),
                        Stream.of("ArrayTaskThrottle EndTime JobId NumCPUs ReqProcs"))
                .flatMap(keys -> Stream.of(keys.split(" ", -1)))
                .sorted()
                .toList());
    }

    static boolean isMeant(List<String> words) {
        return words.stream().anyMatch(word -> word.matches("(?is)job(id)?(=.*)?"));
    }

    static JobUpdate parse(List<String> words, ZonedDateTime now) {
        var lists = new ArrayList<String>();
        var fields = new HashMap<String, String>();
        OptionalInt cpus = OptionalInt.empty();
        Optional<Instant> end = Optional.empty();
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            String next = rest.next();
            String word = next.matches("(?i)job(id)?") && rest.hasNext() ? next + "=" + rest.next() : next;
            Matcher parts = WORD.matcher(word);
            if (!parts.matches() || !(parts.group(2).isEmpty() || field(parts.group(1)) == Field.TIME_LIMIT)) {
                throw new InvalidInputException(
                        Controls.masked(word) + ": expected KEY=VALUE; only TimeLimit also takes += and -=");
            }
            String key = parts.group(1);
            String value = parts.group(2) + parts.group(3);
            if (key.matches("(?i)job(id)?")) {
                lists.add(value);
            } else if (key.equalsIgnoreCase("ArrayTaskThrottle")) {
                fields.put(JobRequest.ARRAY_THROTTLE, value);
            } else if (key.equalsIgnoreCase("EndTime")) {
                end = Optional.of(
                        InvalidInputException.at(word, () -> Moment.parse(value).next(now)));
            } else if (key.matches("(?i)NumCPUs|ReqProcs")) {
                cpus = OptionalInt.of(InvalidInputException.at(word, () -> Numbers.parse(value, 1, Field.MOST_COUNT)));
            } else if (field(key) == Field.GRES) {
                String list = value.isEmpty() ? "none" : value;
                fields.putAll(InvalidInputException.at(word, () -> GresList.applyTo(JobRequest.EMPTY, list))
                        .toMap());
            } else {
                Field<?> field = field(key);
                fields.put(field.name(), InvalidInputException.at(word, () -> text(field, value, now)));
            }
        }
        if (lists.isEmpty()) {
            throw new InvalidInputException("name the job with JobId=");
        }
        if (fields.isEmpty() && cpus.isEmpty() && end.isEmpty()) {
            throw new InvalidInputException("No changes specified; add one, such as TimeLimit=2:00:00");
        }
        return new JobUpdate(Lists.jobs(lists), fields, cpus, end);
    }

    private static Field<?> field(String key) {
        Glossary glossary = glossary();
        String meant = glossary.find(key).orElse(key);
        return KEYS.stream()
                .filter(row -> List.of(row.getValue().split(" ", -1)).contains(meant))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException("update of a job's " + key
                        + " is not supported; there are " + String.join(", ", glossary.words())))
                .getKey();
    }

    private static String text(Field<?> field, String value, ZonedDateTime now) {
        if (field == Field.TIME_LIMIT) {
            boolean step = value.matches("[+-].+") && !value.equals("-1");
            return step
                    ? value.charAt(0) + TimeLimit.parse(value.substring(1)).toString()
                    : TimeLimit.parse(value).toString();
        }
        if (value.isEmpty()) {
            return value;
        }
        String text = value;
        if (field == Field.REQUEUE || field == Field.EXCLUSIVE) {
            text = Boolean.toString(truth(value) == (field == Field.REQUEUE));
        }
        return JobRequest.EMPTY.with(field, text).withTimesAsOf(now).toMap().getOrDefault(field.name(), "");
    }

    private static boolean truth(String value) {
        if (!value.matches("(?i)[01]|yes|no|ok")) {
            throw new InvalidInputException("expected 1 or 0, or YES or NO");
        }
        return !value.matches("(?i)0|no");
    }

    Map<String, String> fieldsFor(JobFilter filter, Gateway gateway) {
        var all = new HashMap<>(withCpus(filter, gateway));
        end.ifPresent(time -> all.put(
                Field.TIME_LIMIT.name(), limitUntil(time, gateway.jobs(filter)).toString()));
        return all;
    }

    private static TimeLimit limitUntil(Instant end, List<JobView> jobs) {
        JobView.Times times = jobs.size() == 1 ? jobs.getFirst().times() : null;
        if (times == null || times.started() == null) {
            throw new InvalidInputException("EndTime is for one job that runs; for others set TimeLimit");
        }
        long seconds =
                Duration.between(times.started(), end).minus(times.suspended()).toSeconds();
        if (seconds <= 0) {
            throw new InvalidInputException("EndTime is before the job's start");
        }
        return new TimeLimit(seconds);
    }

    /** With NumCPUs as more CPUs for a job's one task if it has set those, and else as more tasks. */
    private Map<String, String> withCpus(JobFilter filter, Gateway gateway) {
        if (cpus.isEmpty()) {
            return fields;
        }
        var request = new HashMap<String, String>();
        gateway.jobs(filter).stream().findFirst().ifPresent(job -> request.putAll(job.options()));
        request.putAll(fields);
        request.values().removeIf(String::isEmpty);
        int tasks = Integer.parseInt(request.getOrDefault(Field.TASKS.name(), "1"));
        int each = Integer.parseInt(request.getOrDefault(Field.CPUS_PER_TASK.name(), "1"));
        boolean keepsTasks = !fields.containsKey(Field.CPUS_PER_TASK.name())
                && (fields.containsKey(Field.TASKS.name()) || (tasks == 1 && each > 1));
        int divisor = keepsTasks ? tasks : each;
        if (cpus.getAsInt() % divisor != 0) {
            throw new InvalidInputException("NumCPUs=" + cpus.getAsInt()
                    + " does not divide evenly among the tasks; set NumTasks and CPUsPerTask");
        }
        var all = new HashMap<>(fields);
        all.put((keepsTasks ? Field.CPUS_PER_TASK : Field.TASKS).name(), Integer.toString(cpus.getAsInt() / divisor));
        return all;
    }
}
