package io.karve.cli.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.link.Codec;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The program that a kubeconfig names for getting credentials. It may show the user a link, but gets no input. */
final class ExecPlugin {
    record Request(String apiVersion, String kind, Map<String, Object> spec) {}

    record Reply(@Nullable Credentials status) {}

    private ExecPlugin() {}

    static Credentials ask(Section plugin, Section cluster, Environment environment)
            throws IOException, InterruptedException {
        String command = plugin.text("command").orElseThrow(() -> new InvalidInputException("its exec has no command"));
        var words = new ArrayList<String>();
        words.add(command.contains("/") ? plugin.file().resolveSibling(command).toString() : command);
        plugin.list("args").forEach(word -> words.add(String.valueOf(word)));
        var builder =
                new ProcessBuilder(words).redirectInput(new File("/dev/null")).redirectError(Redirect.INHERIT);
        builder.environment().clear();
        environment
                .names()
                .forEach(name ->
                        builder.environment().put(name, environment.get(name).orElseThrow()));
        for (Section variable : plugin.sections("env")) {
            variable.text("name")
                    .ifPresent(name -> builder.environment()
                            .put(name, variable.text("value").orElse("")));
        }
        builder.environment()
                .put("KUBERNETES_EXEC_INFO", new String(Codec.json().encode(request(plugin, cluster)), UTF_8));
        Process run;
        try {
            run = builder.start();
        } catch (IOException e) {
            throw new InvalidInputException(
                    command + " cannot be run; " + plugin.text("installHint").orElse("install it"));
        }
        byte[] printed = run.getInputStream().readAllBytes();
        return (run.waitFor() == 0 ? credentials(printed) : Optional.<Credentials>empty())
                .orElseThrow(() -> new InvalidInputException(
                        command + " gave no credentials; log in again, or run kubectl auth whoami to see why"));
    }

    private static Request request(Section plugin, Section cluster) throws IOException {
        var spec = new HashMap<String, Object>(Map.of("interactive", false));
        if (plugin.isOn("provideClusterInfo")) {
            var told = new HashMap<Object, Object>(cluster.fields());
            told.keySet().retainAll(Set.of("server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url"));
            cluster.content("certificate-authority").ifPresent(pem -> told.put("certificate-authority-data", pem));
            cluster.sections("extensions").stream()
                    .filter(named -> named.text("name").orElse("").equals("client.authentication.k8s.io/exec"))
                    .flatMap(named -> named.section("extension").stream())
                    .forEach(config -> told.put("config", config.fields()));
            spec.put("cluster", told);
        }
        return new Request(plugin.text("apiVersion").orElse(""), "ExecCredential", spec);
    }

    private static Optional<Credentials> credentials(byte[] printed) {
        try {
            return Optional.ofNullable(Codec.json().decode(printed, Reply.class).status())
                    .filter(given -> !given.isEmpty());
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
