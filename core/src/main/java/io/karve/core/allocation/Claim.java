package io.karve.core.allocation;

/** One node's part of a planned job. Its cores are named only when the job starts. */
public record Claim(Host host, int tasks, Room room) {}
