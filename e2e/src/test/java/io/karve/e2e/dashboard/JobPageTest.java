package io.karve.e2e.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static com.microsoft.playwright.options.AriaRole.ALERT;
import static com.microsoft.playwright.options.AriaRole.BUTTON;
import static com.microsoft.playwright.options.AriaRole.LINK;
import static com.microsoft.playwright.options.AriaRole.REGION;
import static com.microsoft.playwright.options.AriaRole.TEXTBOX;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Mouse;
import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A job's page and the page that submits one, used by keyboard alone but for a double click. */
class JobPageTest {
    private static final Shell SH = TestLab.shared().shell();
    private static Served served;

    @BeforeAll
    static void serve() {
        served = Served.by(SH, "karve dashboard");
    }

    @AfterAll
    static void stop() {
        served.close();
    }

    private static void type(Tab tab, String script) {
        tab.tabTo(tab.find(TEXTBOX, "Script"));
        tab.page().keyboard().press("Control+a");
        tab.page().keyboard().insertText(script);
    }

    private static Locator state(Tab tab) {
        return tab.page().locator("h1 + [role=status]");
    }

    @Test
    void jobIsSubmittedReleasedWatchedAndCancelled() {
        try (var tab = Tab.at(served.address())) {
            tab.press(LINK, "Submit");
            type(tab, """
                    #!/bin/bash
                    #SBATCH --job-name=relax --ntasks=2 --mem=500M --time=10:00
                    #SBATCH --hold --chdir=%s --export=GREETING=hello
                    echo "$GREETING from $(hostname)"
                    srun --job-name=prepare true
                    until [[ -e go ]]; do sleep 0.1; done
                    echo converged
                    srun --job-name=solve sleep 600
                    """.formatted(SH.dir()));
            tab.press(BUTTON, "Check only");
            assertThat(tab.find(REGION, "Script")).containsText("with 2 CPUs");
            tab.press(BUTTON, "Submit");
            tab.find(LINK, "Follow it").waitFor();
            tab.screenshots("submit");
            tab.press(LINK, "Follow it");

            assertThat(state(tab)).hasText("Pending");
            assertThat(tab.find(REGION, "Summary")).containsText("held");
            tab.press(BUTTON, "Release");
            assertThat(state(tab)).hasText("Running");
            assertThat(tab.find(REGION, "Output")).containsText("hello from");
            SH.write("go", "");
            assertThat(tab.find(REGION, "Output")).containsText("converged");
            assertThat(tab.find(REGION, "Steps")).containsText("solve");
            Locator use = tab.find(REGION, "Use against request");
            assertThat(use).containsText(Pattern.compile("CPUs\\d+ % of the request.*Requested2.*Requested500 MiB"));
            tab.screenshots("job");

            tab.press(BUTTON, "Script");
            assertThat(tab.find(REGION, "Script")).containsText("echo converged");
            tab.press(BUTTON, "Cancel job");
            tab.press(BUTTON, "Yes, cancel it");
            assertThat(state(tab)).hasText("Cancelled");
        }
    }

    @Test
    void aSlowDoubleClickMakesOneJob() {
        try (var tab = Tab.at(served.address())) {
            tab.press(LINK, "Submit");
            type(tab, "#!/bin/sh\n#SBATCH --hold --job-name=clicked\ntrue\n");
            tab.find(BUTTON, "Submit").click();
            tab.find(LINK, "Follow it").waitFor();
            String first = tab.find(LINK, "Follow it").getAttribute("href");
            tab.page().mouse().down(new Mouse.DownOptions().setClickCount(2));
            tab.page().mouse().up(new Mouse.UpOptions().setClickCount(2));

            assertThat(tab.find(LINK, "Follow it")).hasAttribute("href", first);
            SH.awaitOutput("squeue -h -n clicked | wc -l", "1");
        } finally {
            SH.run("scancel -n clicked");
        }
    }

    @Test
    void badScriptIsRefusedInSbatchsWords() {
        try (var tab = Tab.at(served.address())) {
            tab.forgive(422);
            tab.go("/submit");
            for (String option : List.of("--tiem=10", "--mem=900G")) {
                SH.write("script", "#!/bin/sh\n#SBATCH " + option + "\ntrue\n");
                String refusal = SH.run("sbatch script").err().strip();
                type(tab, SH.read("script"));
                tab.page().keyboard().press("Control+Enter");

                assertThat(tab.page().getByRole(ALERT)).hasText(refusal);
            }
            tab.screenshots("submit-refused");
        }
    }

    @Test
    void markupAndEscapesStayText() {
        String markup = "<script>alert(1)</script><img src=x>";
        SH.write(
                "odd.sh",
                "#!/bin/bash\necho '" + markup + "'\nprintf '\\e]0;title\\a\\e[31mred\\e[0m\\n10%%\\r100%%\\n'\n");
        String id = SH.submit("-J '" + markup + "\u202e' odd.sh");
        try (var tab = Tab.at(served.address())) {
            tab.go("/jobs/" + id);

            assertThat(tab.page().locator("h1")).hasText("Job " + id + ": " + markup + "\ufffd");
            assertThat(tab.page().locator("pre")).hasText(markup + "\n␛]0;title␇red\n100%");
            assertThat(state(tab)).hasText("Completed");
            assertThat(tab.page().locator("main script, main img")).hasCount(0);
            tab.screenshots("job-odd");
        }
    }

    @Test
    void longOutputShowsItsEnd() {
        String id = SH.submit("--wrap 'seq 900000; echo the end'");
        SH.awaitEnd(id);
        try (var tab = Tab.at(served.address())) {
            tab.go("/jobs/" + id);

            assertThat(tab.page().locator("pre")).containsText("900000 the end");
            assertThat(tab.find(REGION, "Output")).containsText("karve logs " + id);
        }
    }

    @Test
    void arrayIsHeldAndCancelledAsAWhole() {
        String id = SH.submit("--array=1-3 --begin=now+1hour --wrap true");
        try (var tab = Tab.at(served.address())) {
            tab.go("/jobs/" + id);
            tab.press(BUTTON, "Hold");
            SH.awaitOutput("squeue -h -o %r -j " + id, "JobHeldUser");
            tab.screenshots("array");
            tab.press(BUTTON, "Cancel array");
            tab.press(BUTTON, "Yes, cancel it");

            assertThat(tab.find(REGION, "Tasks")).containsText("Cancelled");
            SH.awaitOutput("squeue -h -j " + id, "");
            tab.go("/jobs/99999999");
            assertThat(tab.page().locator("h1")).hasText("No such job");
        } finally {
            SH.run("scancel " + id);
        }
    }
}
