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
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** One host's power through Redfish. Every service must take Basic authentication, which leaves no session to clean up. */
record Bmc(BmcAccess access, String address, boolean trustAnyone) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int LONGEST_REPLY = 1 << 20;
    private static final int LONGEST_QUOTE = 200;

    /** Each with the values of ResetType that bring it about, the best first. */
    enum Reset {
        ON("On ForceOn PushPowerButton"),
        SHUT_DOWN("GracefulShutdown PushPowerButton ForceOff"),
        FORCE_OFF("ForceOff");

        private final String types;

        Reset(String types) {
            this.types = types;
        }
    }

    /** A ComputerSystem as it was read. It may be neither on nor off, but on its way. */
    record Machine(JsonNode json) {
        boolean isOn() {
            return json.path("PowerState").asText().equals("On");
        }

        boolean isOff() {
            return json.path("PowerState").asText().equals("Off");
        }
    }

    Machine read() throws SwitchException, InterruptedException {
        String path = base().getPath();
        if (path.matches("/?|/redfish(/v1(/Systems)?)?/?")) {
            JsonNode members = call("/redfish/v1/Systems", null).path("Members");
            if (members.size() != 1) {
                throw new SwitchException(
                        "its BMC has " + members.size() + " systems; give the URL of one as the Node's bmc");
            }
            path = members.path(0).path("@odata.id").asText();
        }
        JsonNode system = call(path, null);
        if (!system.hasNonNull("PowerState")) {
            throw new SwitchException("its BMC gives no PowerState; check that " + address + " is a Redfish system");
        }
        return new Machine(system);
    }

    void reset(Machine machine, Reset reset) throws SwitchException, InterruptedException {
        JsonNode action = machine.json().path("Actions").path("#ComputerSystem.Reset");
        List<String> allowed = action.path("ResetType@Redfish.AllowableValues")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
        String type = Stream.of(reset.types.split(" "))
                .filter(one -> action.has("target") && (allowed.isEmpty() || allowed.contains(one)))
                .findFirst()
                .orElseThrow(() -> new SwitchException("its BMC offers none of the resets " + reset.types));
        call(
                action.path("target").asText(),
                JSON.createObjectNode().put("ResetType", type).toString());
    }

    private URI base() throws SwitchException {
        try {
            return new URI(address).parseServerAuthority();
        } catch (URISyntaxException e) {
            throw new SwitchException("its BMC's address, " + address + ", is not a URL");
        }
    }

    /** Whatever a link says, the password goes to no other server. */
    private URI locate(String link) throws SwitchException {
        try {
            URI target = base().resolve(new URI(link));
            if ("https".equals(target.getScheme()) && Objects.equals(base().getAuthority(), target.getAuthority())) {
                return target;
            }
        } catch (URISyntaxException e) {
            // Refused below.
        }
        throw new SwitchException("its BMC links to " + quoted(link) + ", which is not at " + address);
    }

    private JsonNode call(String link, @Nullable String post) throws SwitchException, InterruptedException {
        BmcAccess.Login login = access.login(trustAnyone);
        var request = HttpRequest.newBuilder(locate(link))
                .header("Authorization", login.authorization())
                .header("Accept", "application/json")
                .header("OData-Version", "4.0");
        if (post != null) {
            request.header("Content-Type", "application/json").POST(HttpRequest.BodyPublishers.ofString(post));
        }
        var sent =
                login.http().sendAsync(request.build(), BodyHandlers.limiting(BodyHandlers.ofString(), LONGEST_REPLY));
        try {
            return bodyOf(sent.get(BmcAccess.PATIENCE.toSeconds(), TimeUnit.SECONDS));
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

    private static JsonNode bodyOf(HttpResponse<String> reply) throws SwitchException {
        JsonNode body;
        try {
            body = JSON.readTree(reply.body());
        } catch (JsonProcessingException e) {
            body = JSON.missingNode();
        }
        int status = reply.statusCode();
        if (status == HTTP_UNAUTHORIZED || status == HTTP_FORBIDDEN) {
            throw new SwitchException("its BMC answered " + status + "; check the Secret's user, password and role");
        }
        if (status / 100 != 2) {
            String words = body.at("/error/@Message.ExtendedInfo/0/Message")
                    .asText(body.at("/error/message").asText());
            throw new SwitchException("its BMC answered " + status + (words.isEmpty() ? "" : ": " + quoted(words)));
        }
        return body;
    }

    private static String quoted(String text) {
        return text.substring(0, Math.min(text.length(), LONGEST_QUOTE)).replaceAll("[^ -~]", "?");
    }
}
