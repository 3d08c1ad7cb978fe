package io.karve.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.karve.core.job.Owner;
import io.karve.crds.StatusCondition;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.gateway.PartViews;
import io.karve.protocol.link.CallException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SubmitRulesTest extends Rig {
    private static final String ROUTE = "{name: small, when: 'job.cpus < 2', defaults: {partition: serial}}";
    private static final String CAP =
            "{name: cap, when: \"job.timeLimit > duration('48h')\", refuse: Two days at most}";
    private static final String HOUR = "{name: hour, defaults: {timeLimit: '1:00:00'}}";

    private StatusCondition rules(String... rules) {
        apply("Partition", "name: serial", "{}");

        await().until(() ->
                n1.relay(ADA, new GatewayCall.DescribeCluster()).partitions().size() == 2);
        return configure("submitRules: [" + String.join(", ", rules) + "]");
    }

    private JobView view(JobId id) {
        return n1.relay(ADA, new GatewayCall.ListJobs(JobFilter.of(List.of(id)), false))
                .jobs()
                .getFirst();
    }

    private List<String> update(Owner user, JobId id, String field, String value) {
        var call = new GatewayCall.ChangeJobs(
                newKey(), JobFilter.of(List.of(id)), GatewayCall.JobChange.UPDATE, Map.of(field, value));
        return n1.relay(user, call).failures().stream()
                .map(failure -> failure.problem().message())
                .toList();
    }

    @Test
    void rulesRouteCompleteAndRefuseInOrderAndAnUpdateIsNoWayRound() {
        rules(ROUTE, HOUR, CAP, "{name: quiet, when: \"'main' in job.partitions\", set: {nice: '5'}}");
        JobId small = submit(ADA, Map.of("hold", "true"));
        assertThat(view(small).options()).containsEntry("partition", "serial").containsEntry("timeLimit", "01:00:00");
        var wide = n1.relay(
                ADA, new GatewayCall.Submit(newKey(), submission(Map.of("tasks", "2", "nice", "0", "hold", "true"))));
        assertThat(view(wide.id()).partition()).isEqualTo("main");
        assertThat(wide.warnings()).containsExactly("the site's rule quiet sets nice to 5");
        assertThat(n1.relay(ADA, new GatewayCall.TestSubmit(submission(Map.of())))
                        .partition())
                .isEqualTo("serial");
        assertRefused(
                CallException.Kind.INVALID,
                "Two days at most (site rule cap)",
                () -> submit(ADA, Map.of("timeLimit", "0")));

        JobId array = submit(ADA, Map.of("hold", "true", "array", "1-3"));
        for (JobId id : List.of(small, array, new JobId(array.value() + 1))) {
            assertThat(update(ADA, id, "timeLimit", "+2-0"))
                    .singleElement()
                    .asString()
                    .contains("Two days at most");
        }
        assertThat(update(ADA, small, "timeLimit", "+1-0")).isEmpty();
        assertThat(update(ADA, wide.id(), "nice", "0"))
                .singleElement()
                .asString()
                .contains("sets nice to 5");
        assertThat(update(ADA, small, "partition", "main")).isEmpty();
        assertThat(view(small).options()).containsEntry("nice", "5");
    }

    @Test
    void anInteractiveJobIsNotGivenWhatIsOnlyForScripts() {
        rules("{name: all, defaults: {requeue: 'true', comment: site}}");
        applyJob("lab", "shell", "{interactive: true, hold: true}");
        assertThat(awaitStatus("lab", "shell", status -> status.jobId() != null).ruled())
                .isEqualTo(Map.of("comment", "site"));
    }

    @Test
    void rulesSeeGroupsAndTheNodeThatVouchedAndNotTheHostThatWasClaimed() {
        rules(
                "{name: staff, when: \"job.submitHost == 'n1' && !byAdmin && !('ada' in user.groups)\", refuse: Not here}");
        JobId id = submit(ADA, Map.of("hold", "true"));
        assertRefused(CallException.Kind.INVALID, "Not here", () -> submit(BOB, Map.of()));
        rules("{name: late, when: \"isUpdate && job.submitHost == 'n1' && 'ada' in user.groups\", refuse: Too late}");
        assertThat(update(BOSS, id, "comment", "x")).singleElement().asString().contains("Too late");
    }

    @Test
    void anAppliedJobKeepsItsSpecAndWhatTheRulesMadeOfItAndARefusedOneWaitsForOtherRules() throws Exception {
        rules(ROUTE, HOUR, CAP);
        applyJob("lab", "routed", "{script: hostname, hold: true}");
        applyJob("lab", "long", "{script: hostname, timeLimit: 3-0}");
        var id = new JobId(
                awaitStatus("lab", "routed", status -> status.jobId() != null).jobId());
        assertThat(job("lab", "routed").require().getSpec().partition()).isNull();
        assertThat(awaitStatus("lab", "long", status -> "RefusedByRule".equals(status.reason()))
                        .message())
                .contains("Two days at most");

        rules();
        awaitPhase("long", "Running");
        operator.close();
        start();
        assertThat(view(id).partition()).isEqualTo("serial");
        assertThat(view(id).options()).containsEntry("timeLimit", "01:00:00");
    }

    @Test
    void aFaultyRuleIsShownAndLetsNoJobThrough() {
        StatusCondition ready = rules("{name: typo, when: 'job.cores < 24', refuse: never}");
        assertThat(ready.status()).isEqualTo("False");
        assertThat(ready.message()).contains("the submit rule typo", "undeclared reference");
        assertThat(n1.relay(BOSS, new GatewayCall.Diagnose()).findings())
                .anyMatch(finding -> finding.problem().contains("the submit rule typo"));
        assertRefused(CallException.Kind.INVALID, "until an admin has mended", () -> submit(ADA, Map.of()));
        assertThat(rules("{name: odd, set: {timeLimit: soon}}").message()).contains("odd: timeLimit=soon");
        assertThat(rules("{name: idle, when: 'true'}").message()).contains("either refuse");

        String ten = "[0,1,2,3,4,5,6,7,8,9]";
        rules("{name: costly, when: '" + (ten + ".all(x, ").repeat(8) + "true" + ")".repeat(8)
                + "', set: {nice: '1'}}");
        assertRefused(CallException.Kind.INVALID, "rule costly fails on this job", () -> submit(ADA, Map.of()));
    }

    @Test
    void eachPartOfAHeterogeneousJobIsJudged() {
        rules(ROUTE, HOUR, "{name: wide, when: 'job.cpus > 2', refuse: Too wide}");
        applyJob("lab", "parts", "{script: hostname, hold: true, tasks: 2, furtherParts: [{}]}");
        JobView job = view(new JobId(
                awaitStatus("lab", "parts", status -> status.jobId() != null).jobId()));

        assertThat(PartViews.unfolded(job)).extracting(JobView::partition).containsExactly("main", "serial");
        assertThat(job.options()).containsEntry("timeLimit", "01:00:00");
        assertRefused(
                CallException.Kind.INVALID, "part 1: Too wide", () -> submit(ADA, Map.of("furtherParts", "{tasks=3}")));
        assertRefused(CallException.Kind.INVALID, "no such field", () -> submit(ADA, Map.of("partSizes", "x")));
    }

    @Test
    void whatRulesGiveOnePartIsNoWayRoundThoseForAnother() {
        rules(
                "{name: brief, when: 'job.cpus == 1', set: {timeLimit: '10'}}",
                "{name: long, when: 'job.cpus == 2', set: {timeLimit: '600'}}",
                "{name: roomy, when: 'job.cpus == 3', defaults: {memory: 2G}}",
                "{name: lean, when: 'job.cpus == 1 && job.memoryMB > 1024', refuse: Too much memory}");
        assertRefused(
                CallException.Kind.INVALID,
                "part 0: the site's rules give it another timeLimit",
                () -> submit(ADA, Map.of("furtherParts", "{tasks=2}")));
        assertRefused(
                CallException.Kind.INVALID,
                "part 1: Too much memory",
                () -> submit(ADA, Map.of("tasks", "3", "furtherParts", "{}")));
    }
}
