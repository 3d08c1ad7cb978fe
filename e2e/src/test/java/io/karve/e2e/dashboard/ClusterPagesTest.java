package io.karve.e2e.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The pages about the whole cluster, by keyboard, on a lab that is full but for six cores that a wide job waits with. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterPagesTest {
    private static final String HOSTILE = "<script>alert(1)</script>";

    private static Shell sh;
    private static Tab tab;

    @BeforeAll
    static void fillTheLab() {
        sh = TestLab.shared().shell();
        sh.out("""
                for i in 1 2 3; do sbatch -W -J "mesher-$i" -c 4 --mem 8G -t 60 --wrap 'sleep 1' & done; wait
                work() { sbatch "$@" --wrap 'sleep 600'; }
                work -J ocean-model -w 'n[1-2]' -n 16 -t 3:00:00
                work -J train -w n3 -c 4 --gpus 2 -t 3:40:00
                work -J relax-12 -w n3 -n 4 -t 1:30:00
                work -J align -w n4 -n 2 -t 2:10:00""");
        sh.awaitOutput("squeue -h -t R | wc -l", "4");
        sh.out("""
                sbatch -J climate -N 4 -n 32 -t 2:00:00 --wrap true
                sbatch -J md-production -w 'n[1-2]' -n 16 -t 4:00:00 --nice=1000000 --wrap true
                scontrol create reservation reservationname=firmware start=now+7hours duration=2:00:00 flags=maint nodes=n[3-4]""");
        tab = Tab.of(sh);
    }

    @AfterAll
    static void emptyTheLab() {
        sh.run("scancel --me; scontrol delete reservationname=firmware; scontrol update nodename=n4 state=resume");
        sh.awaitOutput("squeue -h", "");
        tab.close();
    }

    private static Locator region(String name) {
        return tab.find(AriaRole.REGION, name);
    }

    private static Locator focus() {
        return tab.page().locator(":focus");
    }

    private static Locator queueColumn(int number) {
        return tab.page().locator(".queue tbody td:nth-child(" + number + ")");
    }

    private static void keys(String... names) {
        Stream.of(names).forEach(tab.page().keyboard()::press);
    }

    @Test
    @Order(1)
    void theOverviewSumsUpNodesJobsAndUtilisation() {
        assertThat(region("Cores")).containsText("26 of 32");
        assertThat(region("GPUs")).containsText("2 of 8");
        assertThat(region("Nodes")).containsText(Pattern.compile("Allocated\\s*3.*Partly allocated\\s*1"));
        assertThat(region("Jobs"))
                .containsText(Pattern.compile("Pending\\s*2.*Running\\s*4.*Resources\\s*1.*Completed\\s*\\d"));
        assertThat(region("Utilisation")).containsText(Pattern.compile("Held by jobs\\s*\\d+ %"));
        tab.screenshots("overview");

        tab.press(AriaRole.BUTTON, "Months");
        assertThat(region("Utilisation")).containsText(Pattern.compile("Period\\s*\\w+ 2\\d{3}"));
    }

    @Test
    @Order(2)
    void theMapLeadsToANodeWithItsJobsAndCurves() {
        tab.press(AriaRole.LINK, "Map");
        tab.tabTo(tab.find(AriaRole.LINK, "n1: Allocated, 8 of 8 cores, 0 of 2 GPUs"));
        keys("End");
        assertThat(tab.page().locator(".reading")).hasText("n4: Partly allocated, 2 of 8 cores, 0 of 2 GPUs");
        tab.screenshots("nodes");

        keys("ArrowLeft", "Enter");
        assertThat(queueColumn(2)).hasText(new String[] {"train", "relax-12"});
        assertThat(tab.find(AriaRole.GROUP, "Memory over time")).isVisible();
        tab.screenshots("node");

        tab.go("/nodes?show=memory");
        assertThat(tab.page().locator(".node").first())
                .hasAttribute("aria-label", Pattern.compile("Memory use: \\d+ %"));
    }

    @Test
    @Order(3)
    void theQueueGivesReasonsAndIsFilteredAndSorted() {
        tab.go("/queue");
        assertThat(queueColumn(2))
                .hasText(new String[] {"ocean-model", "train", "relax-12", "align", "climate", "md-production"});
        assertThat(queueColumn(9).nth(4)).containsText("Resources It is first in its partition");
        assertThat(queueColumn(8).nth(4)).containsText("Starts by");
        tab.screenshots("queue");

        tab.press(AriaRole.BUTTON, "Name");
        assertThat(queueColumn(2).first()).hasText("align");
        keys("Enter");
        assertThat(queueColumn(2).first()).hasText("train");
        tab.press(AriaRole.BUTTON, "Waiting 2");
        assertThat(queueColumn(2)).hasText(new String[] {"md-production", "climate"});
        tab.tabTo(tab.find(AriaRole.SEARCHBOX, "Search"));
        tab.page().keyboard().type("CLIM");
        assertThat(queueColumn(2)).hasText(new String[] {"climate"});
    }

    @Test
    @Order(4)
    void anApplicationHasAProfileAndARequestThatSuitsIt() {
        tab.go("/use");
        assertThat(region("Users")).containsText(sh.user());
        tab.tabTo(tab.find(AriaRole.SEARCHBOX, "Search"));
        tab.page().keyboard().type("MESHE");
        assertThat(region("Applications").getByRole(AriaRole.LINK)).hasText(new String[] {"mesher"});
        tab.screenshots("use");

        tab.press(AriaRole.LINK, "mesher");
        assertThat(region("A request that suits it"))
                .containsText(Pattern.compile("--partition=main.*--time=0:05:00", Pattern.DOTALL));
        assertThat(tab.page().locator(".tile h2")).hasText(new String[] {"Compute", "Memory", "Network", "I/O"});
        if (TestLab.AS_ROOT) {
            assertThat(region("A request that suits it")).containsText("--cpus-per-task=1 #SBATCH --mem=256M");
        }
        tab.screenshots("application");
    }

    @Test
    @Order(5)
    void aJobThatFitsThePlansGapStartsAtOnce() {
        tab.go("/plan");
        assertThat(region("Room to start now")).containsText("6 CPUs are free until");
        assertThat(region("Reserved starts")).containsText(Pattern.compile("climate.*md-production"));
        assertThat(region("Timeline")).containsText("Maintenance firmware");
        tab.screenshots("plan");
        tab.tabTo(tab.find(AriaRole.LINK, "Node n1"));
        keys("ArrowRight");
        assertThat(focus()).hasAttribute("aria-label", Pattern.compile("ocean-model.*8 cores of n1, running until"));

        String reservedStart = sh.out("squeue -h --start -n climate -o %S");
        String command = region("Room to start now").locator("code").innerText();
        String id = sh.out(command + " --parsable --nice=2000000 --wrap 'sleep 600'");
        sh.awaitState(id, "RUNNING");
        Assertions.assertThat(sh.out("squeue -h --start -n climate -o %S")).isEqualTo(reservedStart);
        assertThat(region("Room to start now")).containsText("There is none");
    }

    @Test
    @Order(6)
    void namesAndReasonsStayText() {
        sh.out("""
                scancel $(squeue -h -n align,climate,md-production -o %%i)
                sbatch -W -J '%1$s' -A '%1$s' -n 2 -t 5 --wrap 'sleep 2'
                sbatch -J '%1$s' -N 4 -t 5 --wrap true
                scontrol update nodename=n4 state=drain reason='%1$s'""".formatted(HOSTILE));
        for (String route :
                List.of("/", "/queue", "/nodes/n4", "/use?named=alert", "/use/application?name=" + HOSTILE)) {
            tab.go(route);
            assertThat(tab.page().locator("main")).containsText(HOSTILE);
            assertThat(tab.page().locator("main script")).hasCount(0);
        }
    }
}
