package io.karve.node.keeper.image;

import io.karve.jobspec.value.Environment;
import java.util.List;

/** An image on this node: its folders from the top one down, which only root can reach, and its variables. */
public record Layers(List<String> folders, Environment environment) {}
