package io.karve.cli.jobs;

import io.karve.cli.table.Column;
import io.karve.cli.table.Label;
import java.util.List;

/** The columns of {@code squeue --steps}. */
public enum StepColumn implements Column {
    ID("i", "StepID", "STEPID"),
    NAME("j", "StepName Name", "NAME"),
    PARTITION("P", "Partition", "PARTITION"),
    USER("u", "UserName", "USER"),
    UID("U", "UserID", "UID"),
    START("S", "StartTime", "START_TIME"),
    ELAPSED("M", "TimeUsed", "TIME"),
    TIME_LIMIT("l", "TimeLimit", "TIME_LIMIT"),
    NODE_LIST("N", "Nodes NodeList", "NODELIST"),
    TASKS("A", "NumTasks", "TASKS"),
    CPUS("", "NumCPUs", "NUM_CPUS"),
    STATE("", "StepState", "STATE"),
    JOB("", "JobID", "JOB_ID"),
    ARRAY_JOB("", "ArrayJobID", "ARRAY_JOB_ID"),
    ARRAY_TASK("", "ArrayTaskID", "ARRAY_TASK_ID"),
    CLUSTER("", "Cluster", "CLUSTER");

    public static final List<StepColumn> ALL = List.of(values());

    @SuppressWarnings("ImmutableEnumChecker") // A record of strings.
    private final Label label;

    StepColumn(String letters, String names, String header) {
        label = new Label(letters, names, header);
    }

    @Override
    public Label label() {
        return label;
    }

    @Override
    public boolean isNumber() {
        return this == UID || this == TIME_LIMIT || this == TASKS || this == JOB || this == ARRAY_JOB || this == CPUS;
    }

    @Override
    public boolean isCut() {
        return this != ELAPSED && this != TIME_LIMIT;
    }
}
