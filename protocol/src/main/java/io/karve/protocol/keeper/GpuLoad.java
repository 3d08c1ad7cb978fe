package io.karve.protocol.keeper;

import org.jspecify.annotations.Nullable;

/** One GPU at one moment. A MIG instance cannot say how busy it is, and has an equal part of its card's power. */
public record GpuLoad(
        @Nullable Long percent,
        @Nullable Long memoryBytes,
        @Nullable Long milliwatts) {}
