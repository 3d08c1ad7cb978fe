package io.karve.cli.lsf;

import io.karve.jobspec.value.ArraySpec;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.JobName;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Jobs as LSF names them: 12, 12[3] or 12[1-9:2]. */
final class LsfIds {
    private static final Pattern ID = Pattern.compile("(\\d++)(\\[[^\\]]++])?");

    private LsfIds() {}

    static JobName parse(String word) {
        Matcher id = ID.matcher(word);
        if (!id.matches()) {
            throw new InvalidInputException(word + ": Illegal job ID; expected one such as 12 or \"12[3]\"");
        }
        return JobName.parse(id.group(1) + (id.group(2) == null ? "" : "_" + id.group(2)));
    }

    static String text(JobName name) {
        return name.id() + (name.tasks() == null ? "" : "[" + new ArraySpec(name.tasks(), 0) + "]");
    }

    /** A task has two ids: its array's, and one of its own. */
    static Map<JobId, List<JobView>> byId(List<JobView> jobs) {
        var byId = new HashMap<JobId, List<JobView>>();
        for (JobView job : jobs) {
            Stream.of(job.id(), ArrayViews.arrayOf(job))
                    .distinct()
                    .forEach(id ->
                            byId.computeIfAbsent(id, _ -> new ArrayList<>()).add(job));
        }
        return byId;
    }

    /** Those of {@link #byId} that the name means. */
    static List<JobView> meant(JobName name, Map<JobId, List<JobView>> byId) {
        return byId.getOrDefault(name.id(), List.of()).stream()
                .filter(JobFilter.ALL.naming(List.of(name)).matcher())
                .toList();
    }
}
