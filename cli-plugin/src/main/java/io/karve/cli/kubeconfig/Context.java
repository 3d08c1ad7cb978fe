package io.karve.cli.kubeconfig;

import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The cluster, user and namespace that were chosen. Of several files, the first that has an entry decides. */
record Context(Section cluster, Section user, String namespace) {
    private static final Path SERVICE_ACCOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount/namespace");

    static Context of(KubeChoice choice) throws IOException {
        List<Section> files = files(choice);
        Optional<String> chosen = chosen(choice, files);
        if (chosen.isEmpty()) {
            return ofPod(choice);
        }
        String name = chosen.get();
        Section context = entry(files, "context", name)
                .orElseThrow(() -> new InvalidInputException("it has no context named " + name));
        Section cluster = entry(files, "cluster", context.text("cluster").orElse(""))
                .orElseThrow(
                        () -> new InvalidInputException("it lacks the cluster that its context " + name + " names"));
        Section user =
                entry(files, "user", context.text("user").orElse("")).orElse(new Section(Map.of(), context.file()));
        return new Context(cluster, user, context.text("namespace").orElse("default"));
    }

    static List<String> names(KubeChoice choice) throws IOException {
        List<Section> files = files(choice);
        List<String> all = files.stream()
                .flatMap(file -> file.sections("contexts").stream())
                .flatMap(context -> context.text("name").stream())
                .toList();
        return Stream.concat(chosen(choice, files).filter(all::contains).stream(), all.stream())
                .distinct()
                .toList();
    }

    private static List<Section> files(KubeChoice choice) throws IOException {
        var files = new ArrayList<Section>();
        for (String name : fileNames(choice)) {
            if (!name.isEmpty() && Files.exists(Path.of(name))) {
                files.add(Section.read(Path.of(name)));
            }
        }
        return files;
    }

    private static Optional<String> chosen(KubeChoice choice, List<Section> files) {
        return Optional.ofNullable(choice.context())
                .or(() -> files.stream()
                        .flatMap(file -> file.text("current-context").stream())
                        .findFirst());
    }

    private static List<String> fileNames(KubeChoice choice) {
        if (choice.file() != null) {
            return List.of(choice.file());
        }
        return variable("KUBECONFIG")
                .map(list -> List.of(list.split(":", -1)))
                .orElseGet(() -> List.of(variable("HOME").orElse(System.getProperty("user.home")) + "/.kube/config"));
    }

    private static Optional<Section> entry(List<Section> files, String kind, String name) {
        for (Section file : files) {
            for (Section entry : file.sections(kind + "s")) {
                if (entry.text("name").orElse("").equals(name)) {
                    return entry.section(kind);
                }
            }
        }
        return Optional.empty();
    }

    private static Context ofPod(KubeChoice choice) throws IOException {
        Optional<String> host =
                variable("KUBERNETES_SERVICE_HOST").map(name -> name.contains(":") ? "[" + name + "]" : name);
        if (choice.file() != null || host.isEmpty() || !Files.exists(SERVICE_ACCOUNT)) {
            throw new InvalidInputException(
                    "none with a current context was found; set KUBECONFIG, or run this on a node of the cluster");
        }
        String server = "https://" + host.get() + ":"
                + variable("KUBERNETES_SERVICE_PORT").orElse("443");
        return new Context(
                new Section(Map.of("server", server, "certificate-authority", "ca.crt"), SERVICE_ACCOUNT),
                new Section(Map.of("tokenFile", "token"), SERVICE_ACCOUNT),
                Files.readString(SERVICE_ACCOUNT).strip());
    }

    static Optional<String> variable(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
    }
}
