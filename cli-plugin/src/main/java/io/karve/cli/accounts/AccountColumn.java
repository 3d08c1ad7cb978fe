package io.karve.cli.accounts;

import io.karve.cli.table.ReportColumn;
import io.karve.protocol.gateway.SiteField;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A column of sacctmgr's. One with no field is for something of Slurm's that is never set here, and stays empty. */
record AccountColumn(String name, @Nullable SiteField field, List<String> fields) implements ReportColumn {
    static final List<SiteField> FILLED = Stream.of(SiteField.values())
            .filter(field -> field.compareTo(SiteField.STATE) < 0)
            .toList();

    private static final String VACANT =
            "GrpMem%7 GrpWall%11 GrpCPUMins%11 GrpCPURunMins%13 GrpTRESRunMins%13 GrpJobsAccrue%13 MaxCPUMins%11 MaxTRESMins%13,MaxTRESMinsPerJob%13 MaxTRESPerNode%14"
                    + " MaxTRESRunMinsPU%15 MaxTRESRunMinsPA%15 MaxJobsAccrue%13 MaxJobsAccruePU%15,MaxJobsAccruePerUser%15 MaxJobsAccruePA%15,MaxJobsAccruePerAccount%15 MinTRES%13 MinCPUs%8 MinPrioThres%12,MinPrioThreshold%12"
                    + " PreemptExemptTime%19 Flags%40 UsageThres%10,UsageThreshold%10 UsageFactor%11 LimitFactor%11 ControlHost%15 ControlPort%12 RPC%5 Class%9,Classification%9 Features%20 Federation%10 FedState%12 FedStateRaw%11"
                    + " NodeCount%9 NodeNames%20 TRES%20 PluginIDSelect%14 DefaultWCKey%10 ID%6 ParentID%8 LFT%6 RGT%6 Lineage%20 QosRaw%10 Comment%20";

    static final List<AccountColumn> ALL = Stream.concat(
                    FILLED.stream().map(AccountColumn::of),
                    Stream.of(VACANT.split(" ", -1))
                            .map(names -> new AccountColumn(
                                    names.substring(0, names.indexOf('%')), null, List.of(names.split(",", -1)))))
            .toList();

    /** What Slurm prints for a QOS that does not set it. */
    String unsetOfQos() {
        return switch (name) {
            case "GraceTime" -> "00:00:00";
            case "PreemptMode" -> "cluster";
            case "UsageFactor" -> "1.000000";
            default -> "";
        };
    }

    private static AccountColumn of(SiteField field) {
        int width = switch (field) {
            case DESCRIPTION, ORGANIZATION, QOS, COORDINATORS, GROUPS -> 20;
            case GRP_TRES, GRP_TRES_MINS, MAX_TRES, USER_TRES, ACCOUNT_TRES, BUDGET_USED -> 13;
            case PREEMPT_MODE, MAX_WALL, USER_SUBMIT, ACCOUNT_SUBMIT, BUDGET_SINCE -> 11;
            case SHARES, ADMIN, DEFAULT_QOS, GRP_SUBMIT, MAX_SUBMIT, USER_JOBS, ACCOUNT_JOBS -> 9;
            case GRP_CPUS, GRP_NODES, MAX_CPUS, MAX_NODES -> 8;
            case GRP_JOBS, MAX_JOBS -> 7;
            default -> 10;
        };
        return new AccountColumn(
                field.toString(),
                field,
                field.names().stream().map(name -> name + "%" + width).toList());
    }

    @Override
    public String heading(String asked) {
        return switch (name) {
            case "DefaultAccount" -> "Def Acct";
            case "DefaultQOS" -> "Def QOS";
            case "DefaultWCKey" -> "Def WCKey";
            case "Coordinators" -> "Coord Accounts";
            default -> name;
        };
    }

    @Override
    public boolean isNumber() {
        return field != null
                && switch (field) {
                    case SHARES,
                            PRIORITY,
                            GRACE,
                            GRP_JOBS,
                            GRP_SUBMIT,
                            GRP_CPUS,
                            GRP_NODES,
                            MAX_JOBS,
                            MAX_SUBMIT,
                            MAX_CPUS,
                            MAX_NODES,
                            USER_JOBS,
                            USER_SUBMIT,
                            ACCOUNT_JOBS,
                            ACCOUNT_SUBMIT -> true;
                    default -> false;
                };
    }
}
