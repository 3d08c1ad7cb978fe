package io.karve.core.maintenance;

import io.karve.core.site.Outage;
import io.karve.jobspec.value.InvalidInputException;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a node stands in being powered down and up. One that is simply on has none of this.
 *
 * @param by who began the stage
 * @param called whether an admin wants it on again
 * @param reason why an admin asked, or what last went wrong in switching it
 */
public record Power(
        Stage stage,
        String by,
        Instant since,
        boolean called,
        @Nullable String reason) {
    public enum Stage {
        /** It goes on taking jobs, until a moment when it has none. */
        REQUESTED,
        REQUESTED_ASAP,
        POWERING_DOWN,
        POWERED_DOWN,
        /** Until its agent is back and it has passed its checks. */
        POWERING_UP,
        WAKE_FAILED,
        /** It did not go off, and takes jobs again. */
        STAYED_ON
    }

    public Power(Stage stage, String by, Instant since) {
        this(stage, by, since, false, null);
    }

    /** Whether it is off or may be, so that it takes no job and its silence means nothing. */
    public boolean isDormant() {
        return !isRequested() && stage != Stage.STAYED_ON;
    }

    public boolean isRequested() {
        return stage == Stage.REQUESTED || stage == Stage.REQUESTED_ASAP;
    }

    /** Whether somebody must now switch it. */
    public boolean isSwitching() {
        return stage == Stage.POWERING_DOWN || stage == Stage.POWERING_UP;
    }

    public Power at(Stage next, Instant now) {
        return new Power(next, Upkeep.SYSTEM, now, called && next == Stage.POWERED_DOWN, null);
    }

    public Power with(String why) {
        return new Power(stage, by, since, called, why);
    }

    Optional<Outage> asOutage() {
        return switch (stage) {
            case REQUESTED_ASAP ->
                Optional.of(new Outage(false, Objects.requireNonNullElse(reason, "Power down ASAP"), by, since));
            case WAKE_FAILED -> Optional.of(new Outage(true, "It did not wake: " + reason, by, since));
            default -> Optional.empty();
        };
    }

    /** Null for a node that is simply on. */
    static @Nullable Power after(@Nullable Power power, Turn.OfPower turn, Instant now) {
        return switch (turn) {
            case Turn.PowerDownAsked(boolean asap, String reason, String admin) ->
                power == null || !power.isDormant()
                        ? new Power(
                                asap ? Stage.REQUESTED_ASAP : Stage.REQUESTED,
                                admin,
                                now,
                                false,
                                reason.isEmpty() ? null : reason)
                        : power.calledOff();
            case Turn.PowerUpAsked(String admin) ->
                power == null || !power.isDormant() ? null : power.calledBy(admin, now);
            case Turn.SwitchedOff _ ->
                power != null && power.stage == Stage.POWERING_DOWN ? power.at(Stage.POWERED_DOWN, now) : power;
            case Turn.SwitchFailed(String reason) ->
                power == null || !power.isSwitching()
                        ? power
                        : (power.stage == Stage.POWERING_UP ? power.at(Stage.WAKE_FAILED, now) : power).with(reason);
            case Turn.PowerDecided decided -> decided.next();
        };
    }

    private Power calledOff() {
        if (stage == Stage.POWERING_UP) {
            throw new InvalidInputException("is powering up; ask again once it is on");
        }
        return new Power(stage, by, since, false, reason);
    }

    private Power calledBy(String admin, Instant now) {
        return stage == Stage.WAKE_FAILED
                ? new Power(Stage.POWERED_DOWN, admin, now, true, null)
                : new Power(stage, by, since, stage != Stage.POWERING_UP, reason);
    }

    /** A node that did not wake is tried again when it is next needed. */
    @Nullable
    Power resumed(Instant now) {
        return stage == Stage.WAKE_FAILED ? at(Stage.POWERED_DOWN, now) : isDormant() ? this : null;
    }
}
