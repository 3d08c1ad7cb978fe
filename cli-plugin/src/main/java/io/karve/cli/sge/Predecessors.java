package io.karve.cli.sge;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.OwnJobs;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.sge.Predecessor;
import io.karve.jobspec.sge.SgeOption;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.InvalidInputException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** Looks up the names in -hold_jid and -hold_jid_ad, which stand for the caller's jobs of that moment. */
final class Predecessors {
    private static final int MOST_NAMES = 1000;

    private Predecessors() {}

    /** The job's dependency, as a change of its fields. As in Grid Engine, a name that no job has holds nothing back. */
    static Map<String, String> field(CommandLine line, Caller caller, Gateway gateway, Consumer<String> warn) {
        if (!line.has(SgeOption.AFTER.flag()) && !line.has(SgeOption.AFTER_TASKS.flag())) {
            return Map.of();
        }
        List<Predecessor> all = Predecessor.in(line);
        if (all.stream().filter(one -> !one.isId()).count() > MOST_NAMES) {
            throw new InvalidInputException(
                    "-hold_jid takes at most " + MOST_NAMES + " names; use a pattern, as in 'part*'");
        }
        var terms = new StringJoiner(",");
        for (Predecessor one : all) {
            List<?> ids = one.isId() ? List.of(one.job()) : OwnJobs.named(one.job(), caller, gateway);
            if (ids.isEmpty()) {
                warn.accept("you have no job named " + Controls.masked(one.job()) + ", so there is none to wait for");
            }
            ids.forEach(id -> terms.add(one.kind() + ":" + id));
        }
        return Map.of(Field.DEPENDENCY.name(), terms.toString());
    }
}
