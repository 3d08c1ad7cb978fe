package io.karve.operator.power;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Requests to one BMC. Every service must take Basic authentication, which leaves no session to clean up. */
record RedfishService(BmcAccess access, String address, boolean trustAnyone) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 307, 308);
    private static final int MOST_REDIRECTS = 5;
    private static final int HTTPS_PORT = 443;
    private static final int LONGEST_REPLY = 1 << 20;
    private static final int LONGEST_QUOTE = 200;

    JsonNode get(String link) throws SwitchException, InterruptedException {
        return call(link, null);
    }

    /** An action that is only accepted counts as done, since its effect is watched anyway. */
    void post(String link, Map<String, String> parameters) throws SwitchException, InterruptedException {
        var _ = call(link, JSON.valueToTree(parameters).toString());
    }

    URI base() throws SwitchException {
        try {
            return new URI(address).parseServerAuthority();
        } catch (URISyntaxException e) {
            throw new SwitchException("its BMC's address, " + address + ", is not a URL");
        }
    }

    /** The client's own way with redirects would leave for any server, and turn an action into a GET. */
    private JsonNode call(String link, @Nullable String post) throws SwitchException, InterruptedException {
        BmcAccess.Login login = access.login(address, trustAnyone);
        URI target = locate(base(), link);
        for (int redirects = 0; ; redirects++) {
            HttpResponse<String> reply = send(login, target, post);
            Optional<String> elsewhere = reply.headers().firstValue("Location");
            if (elsewhere.isEmpty() || !REDIRECTS.contains(reply.statusCode()) || redirects == MOST_REDIRECTS) {
                return bodyOf(reply, login);
            }
            target = locate(target, elsewhere.get());
        }
    }

    /** Whatever a link says, the password goes to no other server. */
    private URI locate(URI from, String link) throws SwitchException {
        try {
            URI target = from.resolve(new URI(link));
            if ("https".equals(target.getScheme())
                    && from.getHost() != null
                    && from.getHost().equalsIgnoreCase(target.getHost())
                    && portOf(from) == portOf(target)) {
                return target;
            }
        } catch (URISyntaxException e) {
            // Refused below.
        }
        throw new SwitchException("its BMC links to " + quoted(link) + ", which is not at " + address);
    }

    private static int portOf(URI url) {
        return url.getPort() < 0 ? HTTPS_PORT : url.getPort();
    }

    private HttpResponse<String> send(BmcAccess.Login login, URI target, @Nullable String post)
            throws SwitchException, InterruptedException {
        var request = HttpRequest.newBuilder(target)
                .header("Authorization", login.authorization())
                .header("Accept", "application/json")
                .header("OData-Version", "4.0");
        if (post != null) {
            request.header("Content-Type", "application/json").POST(HttpRequest.BodyPublishers.ofString(post));
        }
        var sent =
                login.http().sendAsync(request.build(), BodyHandlers.limiting(BodyHandlers.ofString(), LONGEST_REPLY));
        try {
            return sent.get(BmcAccess.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            throw new SwitchException("its BMC at " + address + " did not answer");
        } catch (ExecutionException e) {
            throw new SwitchException(
                    e.getCause() instanceof SSLHandshakeException
                            ? "its BMC's certificate was not accepted; it must name that host, and its CA must be ca.crt in the Secret"
                            : "its BMC at " + address + " could not be asked: " + quoted(String.valueOf(e.getCause())));
        } finally {
            sent.cancel(true);
        }
    }

    private JsonNode bodyOf(HttpResponse<String> reply, BmcAccess.Login login) throws SwitchException {
        JsonNode body;
        try {
            body = JSON.readTree(reply.body());
        } catch (JsonProcessingException e) {
            body = JSON.missingNode();
        }
        int status = reply.statusCode();
        if (status / 100 == 2) {
            return body;
        }
        String words = body.at("/error/@Message.ExtendedInfo/0/Message")
                .asText(body.at("/error/message").asText());
        String problem = "its BMC answered " + status + (words.isEmpty() ? "" : ": " + quoted(words));
        if (status == HTTP_UNAUTHORIZED || status == HTTP_FORBIDDEN) {
            problem += "; check the Secret's user, password and role";
            access.refused(address, login, problem);
        }
        throw new SwitchException(problem);
    }

    private static String quoted(String text) {
        return text.substring(0, Math.min(text.length(), LONGEST_QUOTE)).replaceAll("[^ -~]", "?");
    }
}
