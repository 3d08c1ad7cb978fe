package io.karve.protocol.keeper;

import io.karve.core.node.Holding;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.link.Notice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A keeper's reports. */
public sealed interface FromKeeper extends Notice {
    /** The first message of every connection. {@code unenforced} says why limits are not enforced, if they are not. */
    record Inventory(List<Kept> attempts, @Nullable String unenforced) implements FromKeeper {}

    record Kept(Launch launch, Holding holding) {}

    record Progress(Holding holding) implements FromKeeper {}
}
