package io.karve.cli.kubeconfig;

import io.karve.jobspec.value.Environment;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What --kubeconfig, --context and --namespace said. What is absent is as kubectl would take it. */
public record KubeChoice(
        @Nullable String file,
        @Nullable String context,
        @Nullable String namespace) {
    public static final KubeChoice CURRENT = new KubeChoice(null, null, null);

    private static final String CONTEXT = "KARVE_CONTEXT";
    private static final String NAMESPACE = "KARVE_NAMESPACE";

    /** With what is absent taken from the variables that salloc leaves for its shell. */
    public KubeChoice orInherited() {
        return new KubeChoice(file, orVariable(context, CONTEXT), orVariable(namespace, NAMESPACE));
    }

    private static @Nullable String orVariable(@Nullable String given, String name) {
        return given != null ? given : Context.variable(name).orElse(null);
    }

    public Environment asVariables() {
        var variables = new HashMap<String, String>();
        Optional.ofNullable(file)
                .ifPresent(path -> variables.put(
                        "KUBECONFIG", Path.of(path).toAbsolutePath().toString()));
        Optional.ofNullable(context).ifPresent(name -> variables.put(CONTEXT, name));
        Optional.ofNullable(namespace).ifPresent(name -> variables.put(NAMESPACE, name));
        return Environment.of(variables);
    }
}
