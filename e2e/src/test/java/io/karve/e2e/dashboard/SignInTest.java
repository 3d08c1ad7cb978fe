package io.karve.e2e.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static com.microsoft.playwright.options.AriaRole.BANNER;
import static com.microsoft.playwright.options.AriaRole.BUTTON;
import static com.microsoft.playwright.options.AriaRole.LINK;
import static com.microsoft.playwright.options.AriaRole.REGION;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.microsoft.playwright.Locator;
import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import io.karve.lab.Layout;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The port behind the Ingress, on two replicas. The browser comes to the one that starts as the standby. */
@Tag("accept")
class SignInTest {
    private static final Map<String, Object> ADA = Map.of("email", "ada@example.org");

    private static TestLab lab;
    private static StandInProvider provider;
    private static String url;

    @BeforeAll
    static void up() throws Exception {
        assumeTrue(TestLab.AS_ROOT);
        provider = new StandInProvider();
        lab = TestLab.empty();
        lab.dev("up --nodes 1 --replicas 2").orFail();
        int second = Served.freePort();
        url = "http://127.0.0.1:" + second;
        // Quarkus reads this file in the operators' working folder.
        Files.writeString(
                Files.createDirectories(new Layout(lab.labDir()).secret("config"))
                        .resolve("application.properties"),
                """
                port.operator=%d
                port.operator-2=%d
                karve.dashboard-port=${port.${karve.pod-name}}
                karve.dashboard-url=%s
                karve.oidc-issuer=%s
                karve.oidc-client-id=%s
                karve.oidc-client-secret=%s
                karve.oidc-username-claim=email
                karve.oidc-groups-claim=groups
                """.formatted(
                                Served.freePort(),
                                second,
                                url,
                                provider.issuer(),
                                StandInProvider.CLIENT,
                                StandInProvider.SECRET));
        for (String words : List.of("kill operator-2", "kill operator", "start operator", "start operator-2")) {
            lab.dev(words).orFail();
        }
        lab.shell().out("""
                kubectl patch cluster karve --type merge -p '{"spec": {"users": [{"kubernetesUser": "ada@example.org", "user": "%s"}],
                  "admins": {"kubernetesGroups": ["hpc-admins"]}}}'
                """.formatted(TestLab.USER));
    }

    @AfterAll
    static void down() {
        if (lab != null) {
            lab.close();
            provider.close();
        }
    }

    private static Tab signIn(Map<String, Object> claims, String route) {
        provider.claims = claims;
        var tab = Tab.at(url + "/#" + route);
        tab.forgive(401);
        tab.press(LINK, "Sign in");
        return tab;
    }

    private static Locator body(Tab tab) {
        return tab.page().locator("body");
    }

    private static Object statusOf(Tab tab, String call, String body, Map<String, String> headers) {
        tab.forgive(403);
        return tab.page()
                .evaluate(
                        "async ([call, body, headers]) => (await fetch('api/' + call, {method: 'POST', body, headers})).status",
                        List.of(call, body, headers));
    }

    @Test
    void mappedPersonIsTheirUnixUserThroughAFailoverUntilTheySignOut() {
        Shell other = lab.shell(TestLab.OTHER_USER);
        String others = other.submit("--wrap true");
        try (var tab = signIn(ADA, "/submit")) {
            tab.press(BUTTON, "Submit");
            tab.press(LINK, "Follow it");
            assertThat(tab.find(REGION, "Summary")).containsText(TestLab.USER);
            assertThat(tab.page().locator("h1 + [role=status]")).hasText("Completed");
            assertEquals(403, statusOf(tab, "ReadScript", "{\"id\":" + others + "}", Map.of("Karve-Key", "")));
            assertEquals(403, statusOf(tab, "WhoAmI", "{}", Map.of()), "a request such as another site can make");

            tab.page().navigate("about:blank");
            lab.dev("kill operator").orFail();
            lab.shell().out("sinfo");
            tab.page().navigate(url + "/#/submit");
            assertThat(tab.page().getByRole(BANNER)).containsText(TestLab.USER);
            tab.press(BUTTON, "Sign out");
            assertThat(body(tab)).containsText("You are not signed in");
            tab.screenshots("signed-out");
        }
    }

    @Test
    void unmappedPersonSeesNothingAndAnAdminsGroupIsHonoured() {
        try (var tab = signIn(Map.of("email", "eve@example.org", "groups", List.of("system:masters")), "/")) {
            assertThat(body(tab)).containsText("eve@example.org has no Unix user here");
            assertEquals(403, statusOf(tab, "DescribeCluster", "{}", Map.of("Karve-Key", "")));
        }
        var groups =
                Stream.concat(IntStream.range(0, 1000).mapToObj(number -> "group-" + number), Stream.of("hpc-admins"));
        try (var tab = signIn(Map.of("email", "boss@example.org", "groups", groups.toList()), "/submit")) {
            assertThat(tab.page().getByRole(BANNER)).containsText("admin");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"iss", "aud", "nonce", "exp", "signature"})
    void tokenWithAWrongPartIsRefused(String part) {
        var claims = new HashMap<>(ADA);
        claims.put(part, part.equals("exp") ? 1 : "wrong");
        provider.signsWithAnotherKey = part.equals("signature");
        try (var tab = signIn(claims, "/")) {
            tab.forgive(403);
            tab.forgive(404);
            assertThat(body(tab)).containsText("was not accepted");
        } finally {
            provider.signsWithAnotherKey = false;
        }
    }

    @Test
    void signInThatAnotherBrowserBeganIsRefused() {
        try (var tab = Tab.at(url + "/callback?code=a&state=b")) {
            tab.forgive(403);
            tab.forgive(404);
            assertThat(body(tab)).containsText("this browser has not just asked for it");
        }
    }
}
