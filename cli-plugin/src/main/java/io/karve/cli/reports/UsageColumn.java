package io.karve.cli.reports;

import io.karve.cli.table.ReportColumn;
import java.util.List;

/** The one table of sreport's columns. */
enum UsageColumn implements ReportColumn {
    CLUSTER("Cluster%9 Clusters%9", "Cluster", Scope.ANY),
    START("Start%19", "Start", Scope.ANY),
    END("End%19", "End", Scope.ANY),
    TRES("TresName%14", "TRES Name", Scope.ANY),
    UNIT("TimeUnit%8", "Unit", Scope.ANY),
    ACCOUNT("Account%15 Accounts%15", "Account", Scope.JOBS),
    USER("Login%9", "Login", Scope.JOBS),
    PARTITION("Partition%10", "Partition", Scope.JOBS),
    USED("Used%12", "Used", Scope.JOBS),
    ENERGY("Energy%8", "Energy", Scope.JOBS),
    CPU_HOURS("CPUHours%14", "CPU Hours", Scope.JOBS),
    GPU_HOURS("GPUHours%14", "GPU Hours", Scope.JOBS),
    COST("Cost%14", "Cost", Scope.JOBS),
    ALLOCATED("Allocated%12", "Allocated", Scope.CLUSTER),
    DOWN("Down%12", "Down", Scope.CLUSTER),
    PLANNED_DOWN("PlannedDown%9", "PLND Down", Scope.CLUSTER),
    IDLE("Idle%12", "Idle", Scope.CLUSTER),
    REPORTED("Reported%12", "Reported", Scope.CLUSTER),
    TRES_COUNT("TresCount%10", "TRES Count", Scope.CLUSTER),
    // Karve does not know these. They keep their place in Slurm's lines, for scripts that count fields.
    PROPER_NAME("Proper%15", "Proper Name", Scope.JOBS),
    PLANNED("Planned%9", "Planned", Scope.CLUSTER);

    private enum Scope {
        ANY,
        JOBS,
        CLUSTER
    }

    private final String fields;
    private final String heading;
    private final Scope scope;

    UsageColumn(String fields, String heading, Scope scope) {
        this.fields = fields;
        this.heading = heading;
        this.scope = scope;
    }

    boolean isIn(boolean utilization) {
        return scope != (utilization ? Scope.JOBS : Scope.CLUSTER);
    }

    @Override
    public List<String> fields() {
        return List.of(fields.split(" ", -1));
    }

    @Override
    public String heading(String field) {
        return heading;
    }

    /** A number that lost its last digits would still look right. */
    @Override
    public boolean isCut() {
        return this == CLUSTER || this == ACCOUNT || this == USER || this == PARTITION;
    }
}
