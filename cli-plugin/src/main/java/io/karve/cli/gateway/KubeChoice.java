package io.karve.cli.gateway;

import org.jspecify.annotations.Nullable;

/** What --kubeconfig, --context and --namespace said. What is absent is as kubectl would take it. */
public record KubeChoice(
        @Nullable String file,
        @Nullable String context,
        @Nullable String namespace) {
    public static final KubeChoice CURRENT = new KubeChoice(null, null, null);
}
