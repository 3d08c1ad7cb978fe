package io.karve.node.keeper;

import io.karve.node.keeper.launch.AdminScript;
import io.karve.node.keeper.waiting.Waits;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.link.Call;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The reboot command, the boot check and the health check. Each runs once for an occasion, however often it is asked about. */
final class Chores {
    private record Chore(Instant occasion, CompletableFuture<Optional<String>> failure) {}

    private final Map<String, Chore> latest = new ConcurrentHashMap<>();

    HostCall.ScriptRun run(HostCall.RunScript call) {
        var script = new AdminScript(call.title(), call.command(), call.variables(), call.timeout());
        var failure = latest.compute(
                        call.title(),
                        (_, last) -> last != null && last.occasion().equals(call.occasion())
                                ? last
                                : new Chore(call.occasion(), Waits.inBackground(script::run)))
                .failure();
        return Waits.forAny(Instant.now().plus(Call.LONGEST_WAIT), failure)
                ? new HostCall.ScriptRun(true, failure.join().orElse(null))
                : new HostCall.ScriptRun(false, null);
    }
}
