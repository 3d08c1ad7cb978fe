package io.karve.jobspec.lsf;

import io.karve.jobspec.value.InvalidInputException;
import java.time.LocalDate;
import java.util.List;

/** What some options need to know beyond their own words. A command can ask the cluster; an applied Job cannot. */
public interface Surroundings {
    Surroundings OF_APPLIED_JOB = new Surroundings() {
        @Override
        public LsfConf conf() {
            return LsfConf.NONE;
        }

        @Override
        public List<String> jobsNamed(String name) {
            return List.of(name);
        }

        @Override
        public List<String> hosts() {
            throw new InvalidInputException("only bsub can choose among several hosts; give the Job an exclude field");
        }

        @Override
        public LocalDate today() {
            throw new InvalidInputException("in a Job, give the year and the month too");
        }
    };

    LsfConf conf();

    /** As a dependency names them. */
    List<String> jobsNamed(String name);

    List<String> hosts();

    LocalDate today();
}
