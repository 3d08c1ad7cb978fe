package io.karve.cli.accounts;

import io.karve.cli.command.Glossary;

/** sacctmgr's commands, entities and keys, and why some of Slurm's are refused. A beginning means the first that has it. */
final class Keywords {
    private Keywords() {}

    static Glossary commands() {
        return Glossary.of(
                        "Commands",
                        "list show add create modify update delete remove dump reconfigure help version exit quit")
                .refusing("load", "karve import makes resources of such a file, for kubectl apply")
                .refusing(
                        "archive",
                        "the Cluster's accounting says how long records are kept, and karve backup copies them")
                .refusing("clear", "sdiag --reset clears the statistics")
                .refusing("rollup", "sums of use are always up to date")
                .refusing("ping shutdown", "there is no daemon beside the operator; use scontrol ping, or kubectl");
    }

    static Glossary entities() {
        return Glossary.of(
                        "Entities",
                        "accounts acct associations clusters coordinators qos users events reservations tres federations problems resources runawayjobs wckeys")
                .refusing("jobs", "a job's record cannot be changed; read it with sacct")
                .refusing("configuration", "there is no daemon beside the operator; use scontrol show config")
                .refusing("stats", "sdiag shows the operator's statistics")
                .refusing("transactions txn", "the API server's audit log has the changes")
                .refusing("instances", "Karve does not start nodes in a cloud");
    }

    static Glossary switches() {
        return Glossary.of(
                        "Words of a listing",
                        "WithAssoc WithAssociations WithCoord WithCoordinators WithSubAccounts WithDeleted WOLimits OnlyDefaults Tree")
                .refusing(
                        "WOPInfo WOPLimits WithRawQOS WithRawQOSLevel",
                        "limits are listed with those that are inherited; kubectl get kacct -o yaml has an account's own")
                .refusing(
                        "WithFed WithWCKey WithWCKeys WithClusters",
                        "there are no federations, lists of keys or remote resources");
    }

    static Glossary keys() {
        return Glossary.of(
                        "Keys",
                        AccountColumn.FILLED.stream()
                                .flatMap(field -> field.names().stream())
                                .toList())
                .refusing(
                        "GrpJobsAccrue MaxJobsAccrue MaxJobsAccruePerAccount MaxJobsAccruePerUser MinPrioThreshold",
                        "every waiting job gains priority with age; limit them with MaxSubmit")
                .refusing(
                        "GrpWall GrpTRESRunMins GrpCPURunMins MaxTRESMins MaxTRESMinsPerJob MaxCPUMins",
                        "limit use with GrpTRESMins, GrpTRES, MaxTRES or MaxWall")
                .refusing(
                        "GrpMem MaxTRESPerNode MinTRES MinTRESPerJob MinCPUs",
                        "a submit rule in the Cluster refuses such jobs")
                .refusing(
                        "GrpCPUMins MaxCPUsPerUser MaxNodesPerUser",
                        "use GrpTRESMins=cpu=N, or MaxTRESPerUser=cpu=N,node=N")
                .refusing("RawUsage", "use decays by itself, and a budget starts anew at BudgetSince")
                .refusing("NewName", "add the new name, and delete the old one")
                .refusing("Flags LimitFactor PreemptExemptTime UsageFactor UsageThreshold", "no QOS has this")
                .refusing("DefaultWCKey WCKeys", "any job may have any key");
    }
}
