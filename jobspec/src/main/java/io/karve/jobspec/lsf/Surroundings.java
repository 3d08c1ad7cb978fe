package io.karve.jobspec.lsf;

import java.util.List;

/** What some options need to know beyond their own words. A command can ask the cluster; an applied Job cannot. */
public interface Surroundings {
    Surroundings OF_APPLIED_JOB = new ScriptAlone(true);

    LsfConf conf();

    /** As a dependency names them. */
    List<String> jobsNamed(String name);

    List<String> hosts();
}
