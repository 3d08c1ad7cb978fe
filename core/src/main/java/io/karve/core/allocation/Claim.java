package io.karve.core.allocation;

/**
 * One node's part of a planned job, of so many of its {@link Division}'s units. Its cores are named when it starts.
 *
 * @param part which of its demand's parts it is for
 */
public record Claim(Host host, int units, int tasks, Room room, int part) {}
