package io.karve.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import io.karve.e2e.Shell;
import io.karve.lab.Layout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The dashboard in a laptop's window. Closing it fails the test if the page logged an error or asked an outside host. */
public final class Tab implements AutoCloseable {
    private static final int PATIENCE_MILLIS = 60_000;
    private static final int MOST_STOPS = 300;

    private final BrowserContext context =
            Chromium.shared().newContext(new Browser.NewContextOptions().setViewportSize(1366, 768));
    private final Page page = context.newPage();
    private final List<String> faults = new ArrayList<>();
    private final List<Runnable> endings = new ArrayList<>();

    private Tab(String address) {
        PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
        page.setDefaultTimeout(PATIENCE_MILLIS);
        page.onPageError(faults::add);
        page.onConsoleMessage(message -> {
            // A job may end just as its page asks for its use. The page then shows the record's.
            boolean ended = message.location().contains("/api/MeasureJob")
                    && message.text().contains("status of 404");
            if (message.type().equals("error") && !ended) {
                faults.add(message.text() + " at " + message.location());
            }
        });
        page.onRequest(request -> {
            if (!request.url().matches("http://127\\.0\\.0\\.1:.*")) {
                faults.add("asked " + request.url());
            }
        });
        page.navigate(address);
    }

    public static Tab at(String address) {
        return new Tab(address);
    }

    /** Through {@code karve dashboard} in a shell of the user who runs the tests, and so the browser. */
    public static Tab of(Shell shell) {
        var served = Served.by(shell, "karve dashboard");
        var tab = new Tab(served.address());
        tab.endings.add(served::close);
        return tab;
    }

    public Page page() {
        return page;
    }

    /** The route is what follows the #. */
    public void go(String route) {
        page.evaluate("route => { location.hash = route }", route);
    }

    public Locator find(AriaRole role, String name) {
        return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    /** Presses Tab until the focus is there. */
    public void tabTo(Locator target) {
        target.waitFor();
        for (int stops = 0; !(Boolean) target.evaluate("element => element === document.activeElement"); stops++) {
            assertThat(stops).as("presses of Tab that did not reach " + target).isLessThan(MOST_STOPS);
            page.keyboard().press("Tab");
        }
    }

    /** Uses a button or a link by keyboard alone. */
    public void press(AriaRole role, String name) {
        tabTo(find(role, name));
        page.keyboard().press("Enter");
    }

    /** Chromium logs each refused call as an error, so a test that has provoked some names their status. */
    public void forgive(int status) {
        endings.add(() -> faults.removeIf(fault -> fault.contains("responded with a status of " + status)));
    }

    /** Saves NAME-light.png and NAME-dark.png in e2e/target/screenshots. */
    public void screenshots(String name) {
        for (var scheme : List.of(ColorScheme.DARK, ColorScheme.LIGHT)) {
            String theme = scheme.name().toLowerCase(Locale.ROOT);
            page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(scheme));
            page.locator("html[data-theme=" + theme + "]").waitFor();
            // Canvases are drawn again in the frames that follow.
            page.evaluate("async () => { for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame) }");
            Path file = Layout.checkout().resolve("e2e/target/screenshots/" + name + "-" + theme + ".png");
            page.screenshot(new Page.ScreenshotOptions().setFullPage(true).setPath(file));
        }
    }

    @Override
    public void close() {
        context.close();
        endings.forEach(Runnable::run);
        assertThat(faults).as("errors in the browser").isEmpty();
    }
}
