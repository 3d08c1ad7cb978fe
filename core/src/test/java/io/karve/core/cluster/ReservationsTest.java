package io.karve.core.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.reservations.Surveyor;
import io.karve.core.site.ReservationConfig;
import io.karve.core.site.Schedule;
import io.karve.core.site.Schedule.Repeat;
import io.karve.core.site.Sites;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReservationsTest {
    private static final long HOUR = 3600;
    private static final ReservationConfig.Guests ADA =
            new ReservationConfig.Guests(List.of("ada"), List.of(), List.of());

    private final Scenario lab = Scenario.lab(2);
    private final ZonedDateTime zero = lab.now().atZone(ZoneOffset.UTC);

    /** Between two hours of the scenario. It is for ada, and for maintenance if it is named patch. */
    private ReservationConfig reservation(String name, String nodes, int from, int until, Repeat repeat) {
        return new ReservationConfig(
                name,
                HostList.parse(nodes).names(),
                null,
                new Schedule(zero.plusHours(from), zero.plusHours(until), true, repeat),
                name.equals("patch"),
                ADA);
    }

    private void reserve(ReservationConfig... all) {
        lab.feed(new Event.ReservationsPut(List.of(all)));
    }

    private String explain(JobId job) {
        return String.join("\n", lab.explain(job));
    }

    private Instant estimate(JobId job) {
        return lab.estimates().get(job).start();
    }

    @Test
    void aShortJobStartsBeforeMaintenanceAndALongOneWhenItEnds() {
        reserve(reservation("patch", "n[1-2]", 2, 3, null));
        JobId tooLong = lab.submit("timeLimit=120");
        JobId unlimited = lab.submit("");
        JobId brief = lab.submit("timeLimit=119");

        assertThat(lab.state(brief)).isEqualTo("R");
        assertThat(lab.state(tooLong)).isEqualTo("PD ReqNodeNotAvail, Reserved for maintenance");
        assertThat(estimate(tooLong)).isEqualTo(zero.plusHours(3).toInstant());
        assertThat(explain(unlimited))
                .contains(
                        "With no time limit it would run into that",
                        "With --time=1:59:00 or less",
                        "maintenance reservation patch, from 2030-01-01 02:00:00");

        lab.finish(brief, 0);
        lab.pass(3 * HOUR - 1);
        assertThat(lab.state(tooLong)).startsWith("PD");
        lab.pass(1);
        assertThat(List.of(lab.state(tooLong), lab.state(unlimited))).containsOnly("R");
    }

    @Test
    void aJobThatFitsBetweenNoRepeatsIsToldTheMostTimeThatDoes() {
        reserve(reservation("night", "n1", 20, 30, Repeat.DAILY));

        assertThat(lab.shares(lab.submit("")).getFirst().node()).isEqualTo("n2");
        assertThat(lab.report(lab.submit("nodes=2")).status().why().message())
                .contains("a job with no time limit", "give --time=13:59:00 or less");
        assertThat(lab.state(lab.submit("nodes=2 timeLimit=19:00:00")))
                .as("before the first time")
                .isEqualTo("R");
    }

    @Test
    void aJobOfAReservationWaitsForItsStartAndHasLeftByItsEnd() {
        reserve(reservation("course", "n2", 1, 2, null));
        JobId open = lab.apply("reservation=course");
        JobId whole = lab.submit("reservation=course timeLimit=60");

        assertThat(lab.state(open)).isEqualTo("PD Reservation");
        assertThat(estimate(open)).isEqualTo(zero.plusHours(1).toInstant());
        lab.pass(HOUR);
        for (JobId job : List.of(open, whole)) {
            assertThat(lab.report(job).nodes()).containsExactly("n2");
            assertThat(lab.report(job).timeLimit().compact()).isEqualTo("59:30");
        }
        assertThat(lab.state(lab.submit("nodes=2 timeLimit=1")))
                .isEqualTo("PD ReqNodeNotAvail, May be reserved for other job");
    }

    @Test
    void arrayTasksThatMissOneTimeRunInTheNext() {
        reserve(reservation("course", "n1", 0, 1, Repeat.DAILY));
        JobId array = lab.submit("reservation=course array=1-2 tasks=8 timeLimit=40");
        var second = new JobId(array.value() + 2);
        lab.pass(30 * 60);
        lab.finish(new JobId(array.value() + 1), 0);

        assertThat(lab.state(second)).isEqualTo("PD Reservation");
        lab.pass(24 * HOUR - 30 * 60);
        assertThat(lab.report(second).nodes()).containsExactly("n1");
    }

    @Test
    void jobsThatWaitForOtherNodesDoNotKeepAReservationIdle() {
        reserve(reservation("course", "n1", 0, 1, null));
        IntStream.range(0, 12).forEach(i -> lab.submit("nodes=2 exclusive=true timeLimit=" + (i + 1)));

        assertThat(lab.state(lab.submit("reservation=course"))).isEqualTo("R");
    }

    @Test
    void maintenanceKeepsOutTheJobsOfOtherReservationsButNotItsOwn() {
        reserve(reservation("course", "n1", 0, 9, null), reservation("patch", "n[1-2]", 0, 1, null));
        JobId student = lab.submit("reservation=course");

        assertThat(lab.state(student)).isEqualTo("PD ReqNodeNotAvail, Reserved for maintenance");
        assertThat(lab.state(lab.submit("reservation=patch nodeList=n2"))).isEqualTo("R");
        lab.pass(HOUR);
        assertThat(lab.state(student)).isEqualTo("R");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            reservation=nosuch                | ReservationInvalid   | there is no reservation nosuch
            reservation=past                  | ReservationInvalid   | past ended at 2029-12-31 23:00:00
            reservation=others                | ReservationDenied    | is not for ada
            reservation=course timeLimit=62   | ReservationTimeLimit | which lasts 1:00:00
            reservation=course nodes=2        | BadConstraints       | that reservation course has in partition main (n1)
            reservation=course memory=1T      | BadConstraints       | --mem=1T is more than any node
            """)
    void aJobThatCanNeverRunInItsReservationIsToldWhy(String fields, String reason, String words) {
        ReservationConfig course = reservation("course", "n1", 0, 1, null);
        reserve(
                course,
                reservation("past", "n2", -2, -1, null),
                new ReservationConfig(
                        "others",
                        List.of("n2"),
                        null,
                        course.schedule(),
                        false,
                        new ReservationConfig.Guests(List.of("bob"), List.of("staff"), List.of("physics"))));
        JobId job = lab.apply(fields + " account=physics");

        assertThat(lab.state(job)).isEqualTo("PD " + reason);
        assertThat(explain(job)).contains(words);
    }

    @Test
    void aHigherLimitMayNotRunIntoAReservationOrOutliveItsOwn() {
        reserve(reservation("course", "n1", 0, 1, null), reservation("patch", "n2", 2, 3, null));
        JobId inside = lab.submit("reservation=course timeLimit=10");
        JobId outside = lab.submit("timeLimit=10");

        assertThat(lab.update(outside, true, "timeLimit", "119")).isEmpty();
        assertThat(lab.update(outside, true, "timeLimit", "+1").orElseThrow())
                .contains("would run into maintenance reservation patch");
        assertThat(lab.update(inside, true, "timeLimit", "59")).isEmpty();
        assertThat(lab.update(inside, true, "timeLimit", "UNLIMITED").orElseThrow())
                .contains("would outlive reservation course (most: 59:30)");
    }

    @Test
    void aReservationThatIsCutShortCutsItsJobsShort() {
        reserve(reservation("course", "n1", 0, 9, null));
        JobId job = lab.submit("reservation=course");
        reserve(reservation("course", "n1", 0, 2, null));

        assertThat(lab.report(job).timeLimit().compact()).isEqualTo("1:59:30");
    }

    @Test
    void aCountOfNodesPassesOverThoseThatAreTakenOrBusy() {
        lab.put(Sites.node("n3"));
        reserve(reservation("course", "n1", 0, 9, null));
        JobId busy = lab.submit("timeLimit=90");
        ReservationConfig wish = reservation("exam", "n[1-3]", 1, 2, null);
        Surveyor surveyor = lab.machine().surveyor();

        assertThat(surveyor.choose(wish, 1, List.of(), lab.now())).containsExactly("n3");
        assertThat(surveyor.choose(wish, 1, List.of("n2"), lab.now())).containsExactly("n2");
        assertThat(surveyor.choose(wish, 3, List.of(), lab.now())).containsExactly("n2", "n3");
        assertThat(surveyor.overlaps(wish, lab.now())).containsExactly("course");
        assertThat(surveyor.jobsInTheWay(wish, lab.now())).containsExactly(busy);
    }

    @Test
    void aReservationBeginsAgainAfterTheClockWasSetBack() {
        reserve(reservation("course", "n1", 1, 2, null));
        lab.pass(HOUR + 10);
        lab.setClockBack(60);
        JobId job = lab.submit("reservation=course");
        assertThat(lab.state(job)).isEqualTo("PD Reservation");

        lab.pass(50);

        assertThat(lab.state(job)).isEqualTo("R");
    }
}
