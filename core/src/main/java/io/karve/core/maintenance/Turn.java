package io.karve.core.maintenance;

import io.karve.core.site.Outage;
import org.jspecify.annotations.Nullable;

/** Something that moves a node's upkeep on. */
public sealed interface Turn {
    /** A drain or a down mark. */
    record Marked(Outage outage) implements Turn {}

    /** Lifts everything, so the admin's word overrules checks that fail. */
    record Resumed() implements Turn {}

    record RebootAsked(Reboot reboot) implements Turn {}

    record RebootCancelled() implements Turn {}

    /** No job and no process of one is left on this boot. */
    record Emptied(String boot) implements Turn {}

    record RebootFailed(String problem) implements Turn {}

    record Booted(Equipment before) implements Turn {}

    /** It has less than before, on the same boot. */
    record Lost(Equipment before, String problem) implements Turn {}

    /** With no problem it has passed. */
    record Checked(@Nullable String problem) implements Turn {}

    sealed interface OfPower extends Turn {}

    record PowerDownAsked(boolean asap, String reason, String by) implements OfPower {}

    record PowerUpAsked(String by) implements OfPower {}

    /** It is known to be off, and its agent has gone. */
    record SwitchedOff() implements OfPower {}

    /** This ends a wake. A shutdown may be under way all the same, so it is waited out. */
    record SwitchFailed(String problem) implements OfPower {}

    /** The machine's own decision. */
    record PowerDecided(@Nullable Power next) implements OfPower {}
}
