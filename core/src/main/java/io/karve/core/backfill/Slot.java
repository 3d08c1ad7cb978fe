package io.karve.core.backfill;

import io.karve.core.allocation.Claim;
import java.util.List;

/** A place in a plan: these claims, from this time on. */
record Slot(long start, List<Claim> claims) {}
