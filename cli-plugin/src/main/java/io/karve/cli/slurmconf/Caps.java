package io.karve.cli.slurmconf;

import io.karve.cli.manifest.Fields;
import io.karve.jobspec.value.InvalidInputException;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** The limits of an association or a QOS, under each of the names that sacctmgr has for them. */
record Caps(Keys keys, Notes notes) {
    private static final Map<String, String> MEASURES = Map.of("cpu", "cores", "gres/gpu", "gpus", "node", "nodes");

    /** For an account, a QOS or a partition. */
    void shared(Fields limits) {
        total(limits.in("total"));
        count(limits.in("perAccount"), "runningJobs", "MaxJobsPA", "MaxJobsPerAccount");
        count(limits.in("perAccount"), "submittedJobs", "MaxSubmitPA", "MaxSubmitJobsPA", "MaxSubmitJobsPerAccount");
        resources(limits.in("perAccount"), "MaxTRESPA", "MaxTRESPerAccount");
        perUser(limits.in("perUser"));
        perJob(limits.in("perJob"));
    }

    void ofMember(Fields member) {
        total(member.in("limits"));
        perUser(member.in("limits"));
        perJob(member.in("perJob"));
    }

    private void total(Fields scope) {
        count(scope, "runningJobs", "GrpJobs");
        count(scope, "submittedJobs", "GrpSubmit", "GrpSubmitJobs");
        count(scope, "cores", "GrpCPUs");
        count(scope, "nodes", "GrpNodes");
        resources(scope, "GrpTRES");
    }

    private void perUser(Fields scope) {
        count(scope, "runningJobs", "MaxJobs", "MaxJobsPU", "MaxJobsPerUser");
        count(
                scope,
                "submittedJobs",
                "MaxSubmit",
                "MaxSubmitJobs",
                "MaxSubmitPU",
                "MaxSubmitJobsPU",
                "MaxSubmitJobsPerUser");
        resources(scope, "MaxTRESPU", "MaxTRESPerUser");
    }

    private void perJob(Fields scope) {
        count(scope, "cores", "MaxCPUs", "MaxCPUsPerJob");
        count(scope, "nodes", "MaxNodes", "MaxNodesPerJob");
        resources(scope, "MaxTRES", "MaxTRESPerJob");
        keys.read(Values::time, "MaxWall", "MaxWallDurationPerJob").ifPresent(scope.setter("time"));
    }

    private void count(Fields scope, String field, String... names) {
        keys.read(Values::limit, names).ifPresent(most -> tighten(scope, field, most));
    }

    private static void tighten(Fields scope, String field, int most) {
        scope.set(
                field,
                scope.get(field).map(other -> Math.min((Integer) other, most)).orElse(most));
    }

    private void resources(Fields scope, String... names) {
        keys.take(names)
                .ifPresent(given -> each(
                        given,
                        MEASURES,
                        "cpu, gres/gpu and node",
                        (field, text) -> Optional.ofNullable(Values.limit(text))
                                .ifPresent(most -> tighten(scope, field, most))));
    }

    void budget(Fields spec) {
        keys.take("GrpTRESMins")
                .ifPresent(given -> each(
                        given,
                        Map.of("cpu", "coreHours", "gres/gpu", "gpuHours"),
                        "cpu and gres/gpu",
                        (field, text) -> {
                            if (!text.matches("\\d{1,11}")) {
                                throw new InvalidInputException("expected minutes, in at most 11 digits");
                            }
                            spec.set("budget." + field, Math.ceilDiv(Long.parseLong(text), 60));
                            notes.differs(
                                    given,
                                    "a budget is in whole hours, never fades, and needs jobs with time limits; set budget.since to its first day");
                        }));
    }

    private void each(Setting given, Map<String, String> fields, String known, BiConsumer<String, String> use) {
        for (String item : given.lowerItems()) {
            String[] parts = item.split("=", 2);
            var _ = notes.parse(
                    given,
                    _ -> InvalidInputException.at(item, () -> {
                        String field = fields.get(parts[0]);
                        if (field == null || parts.length == 1) {
                            throw new InvalidInputException("only " + known + " can be limited");
                        }
                        use.accept(field, parts[1]);
                        return field;
                    }));
        }
    }
}
