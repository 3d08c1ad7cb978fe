package io.karve.protocol.overview;

import org.jspecify.annotations.Nullable;

/**
 * A node without the detail of its hardware.
 *
 * @param reason why it is drained or down
 */
public record NodeTile(
        String name,
        NodeCondition condition,
        Stock offered,
        Stock allocated,
        @Nullable String reason) {}
