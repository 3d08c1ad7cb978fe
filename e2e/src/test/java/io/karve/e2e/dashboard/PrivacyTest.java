package io.karve.e2e.dashboard;

import static com.microsoft.playwright.options.AriaRole.REGION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.microsoft.playwright.assertions.PlaywrightAssertions;
import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Whom {@code karve dashboard} serves on a machine that many share, and what it shows them. */
class PrivacyTest {
    private static final String HOST = "Host: 127.0.0.1";

    private final TestLab lab = TestLab.shared();

    /** The whole response to a request from that shell's user. */
    private static String ask(Shell from, Served served, String request, String body, String... headers) {
        String head = request + " HTTP/1.0\r\n" + String.join("\r\n", headers) + "\r\nContent-Length: " + body.length();
        from.write("request", head + "\r\n\r\n" + body);
        return from.out(
                "exec 3<>/dev/tcp/127.0.0.1/" + served.port() + "; cat request >&3; cat <&3 2>/dev/null || true");
    }

    private static String call(Shell from, Served served, String name, String body) {
        return ask(from, served, "POST /api/" + name, body, HOST, "Karve-Key: " + served.key());
    }

    @Test
    void onlyThePageWithTheKeyIsServedAndItEndsWithTheCommand() {
        Shell sh = lab.shell();
        sh.out(
                "printf '#!/bin/sh\\necho \"$*\" >arguments; stat -c %%a \"$1\" >mode; cp \"$1\" part; mv part opened\\n' >browser; chmod +x browser");
        var served = Served.by(sh, "BROWSER=./browser kubectl karve dashboard");
        try (served) {
            String key = "Karve-Key: " + served.key();
            assertThat(call(sh, served, "WhoAmI", "{}")).contains(" 200 ", "\"admin\":true");
            assertThat(ask(sh, served, "GET /", "", HOST))
                    .contains("default-src 'none'", "<title>")
                    .doesNotContainIgnoringCase("cookie");
            assertThat(ask(sh, served, "POST /api/WhoAmI", "{}", HOST)).contains(" 401 ");
            assertThat(ask(sh, served, "POST /api/WhoAmI", "{}", HOST, key + "0"))
                    .contains(" 401 ");
            for (String name : List.of("127.0.0.1.example.org", "localhost:" + served.port())) {
                assertThat(ask(sh, served, "POST /api/WhoAmI", "{}", "Host: " + name, key))
                        .contains(" 403 ");
            }
            assertThat(ask(sh, served, "OPTIONS /api/WhoAmI", "", HOST, "Origin: http://localhost:1"))
                    .contains(" 405 ")
                    .doesNotContainIgnoringCase("access-control");
            assertThat(ask(sh, served, "GET /../application.properties", "", HOST))
                    .contains(" 404 ");

            sh.awaitFile("opened");
            assertThat(sh.read("opened")).contains(served.address());
            assertThat(sh.read("arguments")).doesNotContain(served.key());
            assertThat(sh.read("mode")).isEqualTo("600\n");
        }
        sh.awaitOutput("test -e $(<arguments) || : 3<>/dev/tcp/127.0.0.1/" + served.port() + " || echo gone", "gone");
    }

    @Test
    void oneUserGetsNothingOfAnothers() {
        assumeTrue(TestLab.AS_ROOT);
        Shell owner = lab.shell(TestLab.USER);
        Shell other = lab.shell(TestLab.OTHER_USER);
        String id = owner.submit("--export=ALL,TOKEN=confidential --wrap 'echo confidential; sleep 600'");
        try (var served = Served.by(other, "karve dashboard");
                var tunnel = served.tunnelled();
                var tab = Tab.at(tunnel.address())) {
            owner.awaitOutput("karve logs " + id, "confidential");
            tab.go("/jobs/" + id);
            PlaywrightAssertions.assertThat(tab.find(REGION, "Output"))
                    .containsText("Only " + TestLab.USER + " and admins");
            assertThat(tab.page().content()).doesNotContain("confidential", "Cancel job");

            assertThat(call(other, served, "ReadScript", "{\"id\":" + id + "}")).contains(" 403 ", "permission denied");
            assertThat(call(other, served, "ReadOutput", "{\"id\":" + id + "}")).contains(" 403 ", "permission denied");
            String filter = """
                    "filter": {"ids": [%s], "users": [], "names": [], "partitions": [], "accounts": [], "phases": [],
                    "nodes": [], "tasks": [], "qos": [], "reservations": []}""".formatted(id);
            assertThat(call(other, served, "History", "{" + filter + "}"))
                    .contains(TestLab.USER)
                    .doesNotContain("confidential");
            String cancel = """
                    {"key": "%s", "change": "CANCEL", "fields": {}, %s}""".formatted("0".repeat(32), filter);
            assertThat(call(other, served, "ChangeJobs", cancel)).contains("FORBIDDEN");
            owner.awaitState(id, "RUNNING");

            assertThat(call(owner, served, "WhoAmI", "{}"))
                    .as("a key that has leaked")
                    .contains(" 403 ", "another user's");
            assertThat(ask(owner, served, "GET /", "", HOST)).contains(" 403 ");
        } finally {
            owner.out("scancel " + id);
            owner.awaitEnd(id);
        }
    }
}
