package io.karve.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import io.karve.fleet.Fleet;
import io.karve.lab.Lab;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** {@code ./dev bench dashboard}. Its name keeps it out of the ordinary runs, since it judges speed. */
class PageSpeed {
    private static final int NODES = 1000;
    private static final int JOBS = 20_000;
    private static final int VISITS = 3;
    private static final double GOAL_MILLIS = 2000;

    /** In the browser's own time since the navigation began, until the page is whole and has been painted. */
    private static final String USABLE = """
            async ([selector, least]) => {
              while (document.querySelectorAll(selector).length < least || document.querySelector('.loading')) {
                if (performance.now() > 60_000) throw new Error('the page stays at: ' + document.body.innerText);
                await new Promise(requestAnimationFrame);
              }
              await new Promise(requestAnimationFrame);
              return performance.now();
            }""";

    /** A page is whole once it has so many such elements, and nothing in it is loading. */
    private record Visit(String name, String route, String selector, int least) {}

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void everyPageIsUsableWithinTwoSeconds() throws Exception {
        try (var lab = TestLab.empty()) {
            lab.dev("up --nodes 1 --cores 1").orFail();
            Shell admin = lab.shell();
            try (var fleet = Fleet.join(Lab.open(lab.labDir()), NODES);
                    var served = Served.by(admin, "karve dashboard")) {
                new LargeSite(admin, fleet).fill(JOBS);
                measureAll(
                        served,
                        admin.out("squeue -h -t R -w f1 -o %i"),
                        admin.out("squeue -h -n case-" + JOBS + " -o %i"));
            }
        }
    }

    private static void measureAll(Served served, String running, String waiting) {
        List<Visit> visits = List.of(
                new Visit("overview", "/", ".tally", 5),
                new Visit("nodes", "/nodes", "a.square", NODES),
                new Visit("nodes-by-load", "/nodes?show=cpu", "a.square[aria-label*='CPU use']", NODES),
                new Visit("node", "/nodes/f1", ".queue tbody tr", 1),
                new Visit("queue", "/queue", ".queue tbody tr", 50),
                new Visit("queue-searched", "/queue?state=waiting&words=case-1&order=NAME", ".queue tbody tr", 50),
                new Visit("plan", "/plan", ".lane", 32),
                new Visit("use", "/use", "tbody tr", 20),
                new Visit("application", "/use/application?name=ocean", ".directives", 1),
                new Visit("running-job", "/jobs/" + running, ".facts", 1),
                new Visit("waiting-job", "/jobs/" + waiting, ".facts", 1),
                new Visit("submit", "/submit", "textarea", 1));
        System.out.printf("Milliseconds until usable, in %d visits, each by a new tab with nothing cached%n", VISITS);
        var slow = new ArrayList<String>();
        for (Visit visit : visits) {
            List<Long> times = IntStream.rangeClosed(1, VISITS)
                    .mapToObj(number -> measure(served, visit, number == VISITS))
                    .toList();
            System.out.printf(
                    Locale.ROOT,
                    "%-16s %-22s load %.1f on %d CPUs%n",
                    visit.name(),
                    times,
                    ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage(),
                    Runtime.getRuntime().availableProcessors());
            if (Collections.max(times) > GOAL_MILLIS) {
                slow.add(visit.name());
            }
        }
        assertThat(slow).as("pages that took over 2 s").isEmpty();
    }

    private static long measure(Served served, Visit visit, boolean pictured) {
        try (var tab = Tab.at("about:blank")) {
            Page page = tab.page();
            // The printed address would lead to the overview first.
            page.addInitScript("localStorage.setItem('karve-key', '" + served.key() + "')");
            page.navigate("http://127.0.0.1:" + served.port() + "/#" + visit.route());
            long millis = ((Number) page.evaluate(USABLE, List.of(visit.selector(), visit.least()))).longValue();
            assertThat(page.locator("[role=alert]").allInnerTexts()).isEmpty();
            if (pictured) {
                tab.screenshots("large-" + visit.name());
            }
            return millis;
        }
    }
}
