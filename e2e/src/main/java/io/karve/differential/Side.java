package io.karve.differential;

import io.karve.lab.Layout;
import io.karve.lab.Ran;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A running lab, Slurm's or Karve's, on which cases run one after another. */
public record Side(Path envFile) {
    private static final String SECONDS_PER_SNIPPET = "100";

    /** The ids that the operator has already set aside are used up by an array. */
    private static final String LIKE_SLURM = """
            kubectl patch cluster karve --type merge -p '{"spec":{"timeouts":{"killGraceSeconds":3}}}'
            last=$(kubectl -n karve-system get configmap karve-counters -o jsonpath={.data.lastJobId})
            if ((${last:-0} < %1$d)); then
                kubectl -n karve-system patch configmap karve-counters -p '{"data":{"lastJobId":"%1$d"}}'
                scancel "$(submit --hold --array=1-50 --wrap true)"
            fi
            """.formatted(Masks.FIRST_ID - 1);

    /** Gives the lab in this folder the kill grace and the job ids that slurm-lab gives a twin. */
    public static Side karve(Path lab) throws IOException, InterruptedException {
        var side = new Side(lab.toAbsolutePath().resolve("env"));
        side.run(new CaseFile("lab", LIKE_SLURM, "", List.of()));
        return side;
    }

    Map<Case, Result> run(CaseFile file) throws IOException, InterruptedException {
        // Of one length always, since commands cut paths to a column's width.
        Path dir = Path.of(Ran.of("mktemp", "-d", "/tmp/cases-XXXXXX").orFail());
        Path fixture = Files.createDirectory(dir.resolve("set"));
        try {
            run(fixture, fixture, "setup", file.setup()).orFail();
            List<String> fixtureIds = Masks.idsIn(Files.readString(dir.resolve("set.variables")));
            String host = Ran.of("hostname", "-s").orFail();
            var results = new HashMap<Case, Result>();
            for (Case spec : file.cases()) {
                Path folder = Files.createDirectory(dir.resolve("%03d".formatted(results.size())));
                Ran ran = run(folder, fixture, "case", spec.script());
                var places = Map.of(folder.toString(), "/CASE", fixture.toString(), "/FIXTURE", host, "HOST");
                results.put(spec, Result.of(spec, ran, new Masks(places, fixtureIds, Instant.now())));
            }
            return results;
        } finally {
            run(fixture, fixture, "teardown", file.teardown());
            Ran.of("rm", "-rf", dir.toString());
        }
    }

    private Ran run(Path folder, Path fixture, String part, String snippet) throws IOException, InterruptedException {
        String script = Layout.checkout().resolve("e2e/scripts/run-case").toString();
        var command = new ProcessBuilder(
                "timeout",
                "--kill-after=5",
                SECONDS_PER_SNIPPET,
                script,
                envFile.toString(),
                fixture.toString(),
                part,
                snippet);
        command.environment().keySet().retainAll(Set.of("PATH", "HOME"));
        command.environment().put("USER", System.getProperty("user.name", ""));
        return Ran.of(command.directory(folder.toFile()), "");
    }
}
