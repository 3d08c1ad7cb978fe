package io.karve.protocol.keeper;

import io.karve.protocol.link.Notice;

/** Tells an earlier release's keeper to remove its folder and exit. One that still has an attempt ignores it. */
public record Retire() implements Notice {}
