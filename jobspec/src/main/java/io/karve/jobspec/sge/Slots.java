package io.karve.jobspec.sge;

import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Numbers;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The value of -pe. A slot is a task with one CPU, and the environment's name says where the slots may lie. */
record Slots(String environment, int count) {

    private static final Pattern FORM = Pattern.compile("([\\w.*+-]{1,64}) (?=.*\\d)(\\d*+)(?:-(\\d*+))?");
    private static final Pattern SPANS_NODES = Pattern.compile("mpi|orte|mvapich|^dc|dist|fill|round|^rr");
    private static final Pattern ONE_NODE = Pattern.compile("smp|one[-_]?(?:host|node)");
    private static final Pattern EACH_NODE = Pattern.compile("(\\d{1,4})[-_]?(?:(?:tasks|slots)[-_]?)?(?:per|ppn)");

    /** Of a range the job gets the least. */
    static Slots parse(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.matches()) {
            throw new InvalidInputException("expected a name and a number of slots, such as smp 4 or mpi 16-32");
        }
        int least = form.group(2).isEmpty() ? 1 : Numbers.parse(form.group(2), 1, Field.MOST_COUNT);
        if (form.group(3) != null && !form.group(3).isEmpty()) {
            var _ = Numbers.parse(form.group(3), least, Field.MOST_COUNT);
        }
        return new Slots(form.group(1), least);
    }

    /** An unknown name means one node: MPI runs there too, while threads could not use a second. */
    JobRequest applyTo(JobRequest request) {
        String name = environment.toLowerCase(Locale.ROOT);
        JobRequest counted = request.with(Field.TASKS, Integer.toString(count));
        Matcher each = EACH_NODE.matcher(name);
        if (each.find()) {
            return counted.with(Field.TASKS_PER_NODE, each.group(1));
        }
        return SPANS_NODES.matcher(name).find() && !ONE_NODE.matcher(name).find()
                ? counted
                : counted.with(Field.NODES, "1");
    }
}
