package io.karve.core.backfill;

/** A job is pledged if others are being preempted for it, so that its room is kept from now on */
record ReservedStart(Waiting job, Slot slot, boolean pledged) {}
