package io.karve.core.maintenance;

import io.karve.core.site.Outage;
import io.karve.jobspec.value.InvalidInputException;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that is stored of why a node is out of service. The outage is from a command or a fault. */
public record Upkeep(
        @Nullable Outage outage,
        @Nullable Reboot reboot,
        @Nullable BootCheck check,
        @Nullable Power power) {
    public static final Upkeep NONE = new Upkeep(null, null, null, null);
    public static final String SYSTEM = "karve";

    public boolean isDormant() {
        return power != null && power.isDormant();
    }

    public boolean awaitsIdleness() {
        return reboot != null && reboot.issuedOn() == null;
    }

    /** Whether nothing but lost hardware keeps it from jobs. */
    public boolean onlyLacksHardware() {
        return check != null && check.lost() && !isDormant() && outages().count() == 1;
    }

    /** Each of its reasons to take no jobs. The check after a wake is a part of the wake. */
    public Stream<Outage> outages() {
        return Stream.of(
                        Optional.ofNullable(outage),
                        Optional.ofNullable(reboot)
                                .filter(asked -> asked.asap() || asked.issuedOn() != null)
                                .map(Reboot::asOutage),
                        Optional.ofNullable(check).filter(_ -> !isDormant()).map(BootCheck::asOutage),
                        Optional.ofNullable(power).flatMap(Power::asOutage))
                .flatMap(Optional::stream);
    }

    /** A refusal is thrown, in words that follow "node N". */
    public Upkeep after(Turn turn, Instant now) {
        return switch (turn) {
            case Turn.Marked(Outage mark) -> {
                boolean down = mark.down() || (outage != null && outage.down());
                yield with(new Outage(down, mark.reason(), mark.by(), mark.since()), reboot, check);
            }
            case Turn.Resumed _ -> new Upkeep(null, null, null, power == null ? null : power.resumed(now));
            case Turn.OfPower ofPower -> new Upkeep(outage, reboot, check, Power.after(power, ofPower, now));
            case Turn.RebootAsked(Reboot asked) ->
                with(outage, asked.issued(reboot == null ? null : reboot.issuedOn()), check);
            case Turn.RebootCancelled _ -> {
                if (reboot != null && reboot.issuedOn() != null) {
                    throw new InvalidInputException("has already been told to reboot; if it does not, resume it");
                }
                yield with(outage, null, check);
            }
            case Turn.Emptied(String boot) ->
                reboot != null && awaitsIdleness() ? with(outage, reboot.issued(boot), check) : this;
            case Turn.RebootFailed(String problem) ->
                reboot == null || awaitsIdleness()
                        ? this
                        : with(outage, null, check)
                                .after(new Turn.Marked(new Outage(false, problem, SYSTEM, now)), now);
            case Turn.Booted(Equipment before) -> booted(before, now);
            case Turn.Lost(Equipment before, String problem) ->
                with(outage, reboot, check != null ? check : new BootCheck(false, true, before, now, problem));
            case Turn.Checked checked ->
                with(
                        outage,
                        reboot,
                        check == null || checked.problem() == null
                                ? null
                                : new BootCheck(
                                        check.planned(),
                                        check.lost(),
                                        check.before(),
                                        check.since(),
                                        checked.problem()));
        };
    }

    private Upkeep with(@Nullable Outage mark, @Nullable Reboot asked, @Nullable BootCheck pending) {
        return new Upkeep(mark, asked, pending, power);
    }

    /** Any boot answers a request for one. A second boot does not make up for what was lost at the first. */
    private Upkeep booted(Equipment before, Instant now) {
        boolean planned = isDormant() || (reboot != null && reboot.issuedOn() != null);
        Outage next = reboot == null
                ? outage
                : switch (reboot.next()) {
                    case UNCHANGED -> outage;
                    case RESUME -> null;
                    case DOWN ->
                        new Outage(
                                true,
                                reboot.reason().isEmpty() ? "Reboot complete" : reboot.reason(),
                                reboot.by(),
                                now);
                };
        return with(next, null, new BootCheck(planned, false, check == null ? before : check.before(), now, null));
    }
}
