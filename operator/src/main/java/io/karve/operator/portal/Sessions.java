package io.karve.operator.portal;

import io.karve.operator.identity.KubernetesUser;
import io.karve.operator.identity.Policy;
import io.karve.protocol.web.Answer;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Begins, reads and ends people's sessions, which live in their cookies. */
final class Sessions {
    private static final Duration TIME_TO_SIGN_IN = Duration.ofMinutes(15);
    private static final Duration LIFE = Duration.ofHours(8);
    private static final Pattern ROUTE = Pattern.compile("/[!-~]{0,500}");

    private final Provider provider;
    private final Supplier<Policy> policy;
    private final Seal<Provider.Attempt> attempts;
    private final Seal<KubernetesUser> users;

    Sessions(PortalSettings settings, Function<String, byte[]> secrets, Supplier<Policy> policy) {
        this.policy = policy;
        provider = new Provider(settings);
        // With another provider or other claims, a name may be someone else's.
        Function<String, byte[]> keys =
                purpose -> secrets.apply(purpose + " " + settings.issuer() + " " + settings.claims());
        attempts = new Seal<>("karve-sign-in", Provider.Attempt.class, TIME_TO_SIGN_IN, keys, InstantSource.system());
        users = new Seal<>("karve-session", KubernetesUser.class, LIFE, keys, InstantSource.system());
    }

    Answer begin(HttpServerRequest request) {
        String then = request.getParam("then", "");
        var attempt = Provider.Attempt.begin(ROUTE.matcher(then).matches() ? then : "/");
        return redirect(provider.signInPage(attempt).toString(), attempts.cookie(attempt));
    }

    Answer finish(HttpServerRequest request) {
        Provider.Attempt attempt = read(attempts, request)
                .filter(begun -> begun.state().equals(request.getParam("state")))
                .orElseThrow(() -> Claims.refusal(
                        "this browser has not just asked for it. Open the dashboard and sign in again."));
        String code = request.getParam("code", "");
        if (code.isBlank()) {
            throw Claims.refusal("it did not sign you in. Open the dashboard and try again, or ask an admin.");
        }
        KubernetesUser user = provider.redeem(code, attempt);
        // A cookie holds 4 kB, and some people are in hundreds of groups.
        Set<String> ofUse = policy.get().admins().kubernetesGroups();
        var kept = new KubernetesUser(
                user.name(), user.groups().stream().filter(ofUse::contains).toList());
        return redirect("/#" + attempt.then(), users.cookie(kept));
    }

    Optional<KubernetesUser> userOf(HttpServerRequest request) {
        return read(users, request);
    }

    Answer end() {
        return Answer.text(200, "Signed out.").with("Set-Cookie", users.removal());
    }

    private static <T> Optional<T> read(Seal<T> seal, HttpServerRequest request) {
        return Optional.ofNullable(request.getCookie(seal.cookieName()))
                .map(Cookie::getValue)
                .flatMap(seal::open);
    }

    private static Answer redirect(String address, String cookie) {
        return Answer.text(303, "See " + address).with("Location", address).with("Set-Cookie", cookie);
    }
}
