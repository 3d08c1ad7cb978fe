package io.karve.jobspec.lsf;

import io.karve.jobspec.value.InvalidInputException;
import java.util.List;

/** The surroundings of #BSUB lines that bsub does not read. In an applied Job, a name is that of another Job. */
record ScriptAlone(boolean isApplied) implements Surroundings {
    @Override
    public LsfConf conf() {
        return LsfConf.NONE;
    }

    @Override
    public List<String> jobsNamed(String name) {
        if (!isApplied) {
            throw new InvalidInputException("only bsub finds jobs by name; give their ids");
        }
        return List.of(name);
    }

    @Override
    public List<String> hosts() {
        throw new InvalidInputException(
                "only bsub can choose among several hosts; exclude the others with select[hname!=HOST]");
    }
}
