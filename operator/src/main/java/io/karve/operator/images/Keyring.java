package io.karve.operator.images;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.karve.jobspec.value.ImageName;
import io.karve.protocol.launch.RegistryLogins.Login;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The logins in Docker's configuration files, each for a registry or for a path in one. */
final class Keyring {
    private static final ObjectMapper JSON = new ObjectMapper();

    private record Entry(Pattern host, String path, Login login) {}

    private final List<Entry> entries = new ArrayList<>();

    /** Takes a Secret's value, and says whether it could be read. Why not would quote it. */
    boolean add(String base64) {
        try {
            JsonNode file = JSON.readTree(Base64.getDecoder().decode(base64));
            for (var entry : (file.has("auths") ? file.get("auths") : file).properties()) {
                add(entry.getKey(), login(entry.getValue()));
            }
            return true;
        } catch (IOException | IllegalArgumentException e) {
            return false;
        }
    }

    /** As for a kubelet, a * stands for part of one label of the host's name. */
    private void add(String key, Login login) {
        String[] parts = key.toLowerCase(Locale.ROOT)
                .replaceFirst("^https?://", "")
                // Docker's own tools name their default registry by its old index.
                .replaceFirst("^index\\.(?=[^/]*/v1/?$)", "")
                .replaceFirst("/(v[12]/?)?$", "")
                .split("/", 2);
        String host = Stream.of(parts[0].split("\\*+", 4)).map(Pattern::quote).collect(Collectors.joining("[^.:]*"));
        entries.add(new Entry(Pattern.compile(host), parts.length == 2 ? parts[1] + "/" : "", login));
    }

    private static Login login(JsonNode entry) {
        String[] pair = new String(Base64.getDecoder().decode(entry.path("auth").asText()), UTF_8).split(":", 2);
        String token = entry.path("identitytoken").asText();
        return pair.length == 2
                ? new Login(pair[0], pair[1], token)
                : new Login(
                        entry.path("username").asText(), entry.path("password").asText(), token);
    }

    /** The one with the longest path first. */
    List<Login> loginsFor(ImageName image) {
        String registry = image.registry().toLowerCase(Locale.ROOT);
        return entries.stream()
                .filter(entry ->
                        !registry.isEmpty() && entry.host().matcher(registry).matches())
                .filter(entry -> (image.repository() + "/").startsWith(entry.path()))
                .sorted(Comparator.comparingInt(entry -> -entry.path().length()))
                .map(Entry::login)
                .distinct()
                .toList();
    }
}
