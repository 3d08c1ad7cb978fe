package io.karve.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.Owner;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.SiteEdit;
import io.karve.protocol.link.CallException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CoordinatorsTest extends Rig {
    /** From "ADD USER bob lab MaxJobs=1", where - is no account. */
    private List<String> edit(Owner caller, String command) {
        List<String> words = List.of(command.split(" ", -1));
        var edit = new SiteEdit(
                SiteEdit.Verb.valueOf(words.get(0)),
                SiteEdit.Subject.valueOf(words.get(1)),
                List.of(words.get(2)),
                words.get(3).equals("-") ? List.of() : List.of(words.get(3)),
                words.stream().skip(4).map(SiteEdit.Setting::parse).toList());
        return await().ignoreExceptionsMatching(
                        e -> e instanceof CallException conflict && conflict.kind() == CallException.Kind.UNAVAILABLE)
                .until(
                        () -> n1.relay(caller, new GatewayCall.EditSite(edit, true))
                                .lines(),
                        _ -> true);
    }

    @Test
    void aCoordinatorGrantsNoMoreThanTheAccountHas() {
        Stream.of(
                        "ADD QOS high -",
                        "ADD ACCOUNT lab - MaxJobs=4 MaxWall=60 GrpTRES=cpu=8",
                        "ADD ACCOUNT other -",
                        "ADD ACCOUNT funded - Parent=lab GrpTRESMins=cpu=600",
                        "ADD COORDINATOR ada lab",
                        "MODIFY PARTITION main - AllowAccounts=lab,future")
                .forEach(command -> edit(BOSS, command));

        assertThat(Stream.of(
                        "ADD ACCOUNT team - Parent=lab MaxJobs=4 Fairshare=9",
                        "ADD USER bob team MaxWall=30",
                        "ADD USER bob lab",
                        "ADD COORDINATOR bob team"))
                .allSatisfy(command -> assertThat(edit(ADA, command)).isNotEmpty());
        Map.of(
                        "MODIFY ACCOUNT team - MaxJobs=5", "running jobs is 4",
                        "MODIFY USER bob lab MaxWall=61", "cannot grant more",
                        "MODIFY USER bob team QOS+=high", "QOS high",
                        "MODIFY ACCOUNT team - DefaultQOS=high", "QOS high",
                        "MODIFY ACCOUNT lab - GrpTRES=cpu=-1", "only an admin",
                        "MODIFY ACCOUNT team - Parent=root", "coordinator of account root",
                        "ADD USER ada other", "coordinator of account other",
                        "ADD ACCOUNT future - Parent=lab", "only an admin",
                        "DELETE ACCOUNT funded -", "budget",
                        "MODIFY QOS high - Priority=9", "only an admin")
                .forEach((command, words) ->
                        assertRefused(CallException.Kind.FORBIDDEN, words, () -> edit(ADA, command)));
        assertRefused(
                CallException.Kind.FORBIDDEN,
                "coordinator of account lab",
                () -> edit(BOB, "MODIFY USER bob lab Fairshare=5"));
        assertThat(edit(BOB, "MODIFY USER bob - DefaultAccount=lab")).isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ACCOUNT root", "QOS normal"})
    void aCoordinatorAddsSubAccountsUnderAPerAccountLimitOnlyWithinATotal(String holder) {
        Stream.of("ADD ACCOUNT lab -", "ADD COORDINATOR ada lab", "MODIFY " + holder + " - MaxJobsPA=2")
                .forEach(command -> edit(BOSS, command));
        assertRefused(
                CallException.Kind.FORBIDDEN,
                "perAccount limit on running jobs",
                () -> edit(ADA, "ADD ACCOUNT team - Parent=lab"));

        edit(BOSS, "MODIFY ACCOUNT lab - GrpJobs=4");
        assertThat(edit(ADA, "ADD ACCOUNT team - Parent=lab")).isNotEmpty();
    }

    @Test
    void aUserWhomACoordinatorAddsKeepsTheirDefaultAccount() {
        Stream.of("ADD ACCOUNT lab -", "ADD COORDINATOR ada lab", "ADD ACCOUNT physics - Groups=users")
                .forEach(command -> edit(BOSS, command));

        assertThat(edit(ADA, "ADD USER bob lab")).isNotEmpty();
        assertRefused(
                CallException.Kind.FORBIDDEN,
                "default account of bob is physics",
                () -> edit(ADA, "MODIFY USER bob - DefaultAccount=lab"));
        assertRefused(
                CallException.Kind.FORBIDDEN,
                "add the users by name",
                () -> edit(ADA, "MODIFY ACCOUNT lab - Groups+=users"));
        assertThat(n2.awaitStart(submit(BOB, Map.of("nodeList", "n2"))).launch().options())
                .containsEntry("account", "physics");

        assertThat(edit(BOB, "MODIFY USER bob - DefaultAccount=lab")).isNotEmpty();
        assertThat(n2.awaitStart(submit(BOB, Map.of("nodeList", "n2"))).launch().options())
                .containsEntry("account", "lab");
    }

    @Test
    void submissionsThatRaceKeepToTheLimit() throws Exception {
        edit(BOSS, "MODIFY ACCOUNT root - MaxSubmit=3");
        Callable<Boolean> submit = () -> {
            try {
                submit(ADA, Map.of("hold", "true"));
                return true;
            } catch (CallException e) {
                assertThat(e).hasMessageContaining("3 submitted jobs");
                return false;
            }
        };
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            assertThat(threads.invokeAll(Collections.nCopies(8, submit)))
                    .filteredOn(Future::resultNow)
                    .hasSize(3);
        }
    }

    @Test
    void aNewOperatorFindsTheGroupsOfWaitingJobsAndCountsThoseThatRun() throws Exception {
        edit(BOSS, "ADD ACCOUNT lab - Groups=users MaxJobs=1");
        Attempt first =
                n2.awaitStart(submit(ADA, Map.of("nodeList", "n2"))).launch().attempt();
        JobId second = submit(ADA, Map.of("nodeList", "n2"));

        operator.close();
        start();
        await().until(
                        () -> n1.relay(ADA, new GatewayCall.ListJobs(JobFilter.of(List.of(second)), false))
                                .jobs()
                                .getFirst()
                                .reason(),
                        "AssocMaxJobsLimit"::equals);
        n2.exit(first, Exit.SUCCESS);

        assertThat(n2.awaitStart(second).launch().options()).containsEntry("account", "lab");
    }
}
