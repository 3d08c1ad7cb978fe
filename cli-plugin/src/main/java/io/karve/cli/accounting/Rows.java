package io.karve.cli.accounting;

import io.karve.cli.selection.Lists;
import io.karve.jobspec.value.JobId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Which rows {@code -j} and {@code -X} leave: whole jobs, or single steps of them. */
record Rows(List<JobId> ids, Set<Long> wholeJobs, Set<String> steps, boolean withSteps) {
    static Rows parse(List<String> lists, boolean withSteps) {
        var rows = new Rows(new ArrayList<>(), new HashSet<>(), new HashSet<>(), withSteps);
        for (String list : lists) {
            for (String item : Lists.split(list)) {
                int dot = item.indexOf('.');
                JobId id = JobId.parse(dot < 0 ? item.strip() : item.substring(0, dot));
                rows.ids.add(id);
                if (dot < 0 || !withSteps) {
                    rows.wholeJobs.add(id.value());
                } else {
                    rows.steps.add(id + item.substring(dot));
                }
            }
        }
        return rows;
    }

    boolean hasJob(JobId id) {
        return ids.isEmpty() || wholeJobs.contains(id.value());
    }

    boolean hasStep(JobId id, String step) {
        return withSteps && (hasJob(id) || steps.contains(id + "." + step));
    }
}
