package io.karve.cli.control;

import io.karve.cli.selection.PartNames;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobName;
import io.karve.jobspec.value.Numbers;
import io.karve.protocol.keeper.SignalTarget;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The jobs of one scancel, by which of their processes are meant. Those that are meant whole are cancelled or signalled. */
record Signalled(List<JobName> whole, Map<SignalTarget, List<JobName>> bySteps) {
    static Signalled parse(List<String> operands) {
        var parsed = new Signalled(new ArrayList<>(), new LinkedHashMap<>());
        for (String item : PartNames.in(operands).once()) {
            int dot = item.indexOf('.');
            if (dot < 0) {
                parsed.whole.add(JobName.parse(item));
            } else {
                SignalTarget step = InvalidInputException.at(item, () -> step(item.substring(dot + 1)));
                parsed.bySteps.computeIfAbsent(step, _ -> new ArrayList<>()).add(JobName.parse(item.substring(0, dot)));
            }
        }
        return parsed;
    }

    private static SignalTarget step(String text) {
        return text.equals("batch")
                ? SignalTarget.of(SignalTarget.Scope.SCRIPT)
                : new SignalTarget(SignalTarget.Scope.STEP, Numbers.parse(text, 0, Integer.MAX_VALUE));
    }
}
