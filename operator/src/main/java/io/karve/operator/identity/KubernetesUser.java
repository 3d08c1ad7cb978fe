package io.karve.operator.identity;

import java.util.List;

/** A user as the API server authenticated them. */
public record KubernetesUser(String name, List<String> groups) {}
