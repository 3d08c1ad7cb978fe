package io.karve.cli.accounts;

import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.SiteField;
import java.util.stream.Stream;

/** What sacctmgr is asked about. */
enum Entity {
    ACCOUNT("accounts", SiteField.ACCOUNT),
    ASSOCIATION("associations", SiteField.ACCOUNT),
    CLUSTER("clusters", SiteField.CLUSTER),
    COORDINATOR("coordinators", SiteField.USER),
    QOS("qos", SiteField.NAME),
    USER("users", SiteField.USER);

    final String plural;

    /** What a bare name is. */
    final SiteField key;

    Entity(String plural, SiteField key) {
        this.plural = plural;
        this.key = key;
    }

    /** By one of {@link Keywords#entities}. */
    static Entity of(String word) {
        return Stream.of(values())
                .filter(entity -> entity.plural.equals(word.equals("acct") ? "accounts" : word))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(word + " can only be listed"));
    }

    /** Slurm's columns in Slurm's order, since scripts count them. */
    String format(boolean withAssociations, boolean withCoordinators) {
        String coordinators = withCoordinators ? ",Coordinators" : "";
        String perJob = "MaxJobs,MaxNodes,MaxCPUs,MaxSubmit,MaxWall,MaxCPUMins,QOS,DefaultQOS";
        return switch (this) {
            case ACCOUNT ->
                "Account,Descr,Org"
                        + (withAssociations
                                ? ",Cluster,ParentName,User,Share,Priority,GrpJobs,GrpNodes,GrpCPUs,GrpMem,GrpSubmit,GrpWall,GrpCPUMins,"
                                        + perJob
                                : "")
                        + coordinators;
            case USER ->
                "User,DefaultAccount,Admin"
                        + (withAssociations ? ",Cluster,Account,Partition,Share,Priority," + perJob : "")
                        + coordinators;
            case ASSOCIATION ->
                "Cluster,Account,User,Partition,Share,Priority,GrpJobs,GrpTRES,GrpSubmit,GrpWall,GrpTRESMins,MaxJobs,MaxTRES,MaxTRESPerNode,MaxSubmit,MaxWall,MaxTRESMins,QOS,DefaultQOS,GrpTRESRunMins";
            case QOS ->
                "Name,Priority,GraceTime,Preempt,PreemptExemptTime,PreemptMode,Flags,UsageThres,UsageFactor,GrpTRES,GrpTRESMins,GrpTRESRunMins,GrpJobs,GrpSubmit,GrpWall,MaxTRES,MaxTRESPerNode,MaxTRESMins,MaxWall,MaxTRESPU,MaxJobsPU,MaxSubmitPU,MaxTRESPA,MaxJobsPA,MaxSubmitPA,MinTRES";
            case CLUSTER ->
                "Cluster,ControlHost,ControlPort,RPC,Share,GrpJobs,GrpTRES,GrpSubmit,MaxJobs,MaxTRES,MaxSubmit,MaxWall,QOS,DefaultQOS";
            case COORDINATOR -> "User,Account";
        };
    }
}
