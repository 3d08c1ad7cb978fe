package io.karve.cli.sbatch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.cli.command.Caller;
import io.karve.cli.manifest.Fields;
import io.karve.cli.manifest.Manifest;
import io.karve.cli.submit.Draft;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.Export;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.script.JobScript;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Moment;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/** A job as a resource for Git: its script as it is, and fields for what the script does not say. */
record JobManifest(Draft draft, Caller caller, boolean isLocal, Consumer<String> warn) {
    private static final String FORMAT = "yaml";
    private static final int LONGEST_NAME = 63;

    /** Beside --dry-run, -o yaml is the format, as for kubectl. Any other -o is still the job's output. */
    static CommandLine withoutFormat(CommandLine typed) {
        if (!typed.has(JobOption.DRY_RUN.flag())) {
            return typed;
        }
        if (typed.all(JobOption.OUTPUT.flag()).contains("json")) {
            throw new InvalidInputException(
                    "--dry-run prints only YAML; for an output file called json, write -o ./json");
        }
        return typed.only(given ->
                !(given.flag().equals(JobOption.OUTPUT.flag()) && given.value().equals(FORMAT)));
    }

    String yaml() {
        JobScript applied = draft.text().read(draft.translation());
        if (!applied.request().equals(draft.script().request())
                || !applied.export().equals(draft.script().export())) {
            throw new InvalidInputException(
                    "a Job has no field for --ignore-pbs; put the line #SBATCH --ignore-pbs in the script");
        }
        draft.translation().refuseThoseOfTheCommand(draft.script().directives());
        draft.script().warnings().forEach(warn);
        JobRequest request = request();
        String jobName = request.name().orElseThrow();
        String name = Manifest.nameLike(jobName.substring(0, Math.min(jobName.length(), LONGEST_NAME)), "job");
        var spec = new Fields();
        Map<String, String> changes = request.changesFrom(applied.request());
        request.toSpec().forEach((field, value) -> {
            boolean implied = field.equals(Field.NAME.name())
                    && jobName.equals(name)
                    && applied.request().name().isEmpty();
            if (changes.containsKey(field) && !implied) {
                spec.set(field, value);
            }
        });
        variables(applied, spec);
        if (!draft.text().args().isEmpty()) {
            spec.set("args", draft.text().args());
        }
        script(spec);
        warnOfTheRest(request);
        return new Manifest("Job", name, spec).yaml();
    }

    /** Times stay as they were typed, since the Job may be applied on any day. */
    private JobRequest request() {
        JobRequest request =
                JobRequest.fromMap(draft.submission(caller, isLocal).options());
        for (Field<Moment> field : List.of(Field.BEGIN, Field.DEADLINE)) {
            Optional<Moment> moment = draft.request().get(field);
            if (moment.isPresent()) {
                request = request.with(field, moment.get().toString());
                warn.accept("--" + field.name()
                        + " counts from when the Job is applied, and in UTC unless it names a zone");
            }
        }
        if (isLocal && request.workingDir().isEmpty()) {
            request = request.with(Field.WORKING_DIR, caller.workingDir());
        }
        Set<Dialect> written = JobScript.dialectsOf(draft.script().bytes().array());
        // A Job would else be read as one of that other scheduler.
        return written.isEmpty() || written.contains(Dialect.SLURM)
                ? request
                : request.with(Field.DIALECT, Dialect.SLURM.toString());
    }

    /** Only values that were spelled out. The caller's own may be secrets. */
    private void variables(JobScript applied, Fields spec) {
        Export export = draft.translation()
                .export(draft.flags())
                .or(draft.script()::export)
                .orElse(isLocal ? Export.ALL : Export.NONE);
        Map<String, String> inScript = valuesOf(applied.export().orElse(Export.NONE));
        Map<String, String> assigned = valuesOf(export);
        if (!assigned.keySet().containsAll(inScript.keySet())) {
            warn.accept("the Job also gets the variables of the script's own --export");
        }
        assigned.entrySet().removeAll(inScript.entrySet());
        if (!assigned.isEmpty()) {
            spec.set("env", assigned);
        }
        if (export.all() || !export.names().isEmpty()) {
            warn.accept(
                    (export.all()
                                    ? "your environment is"
                                    : "your values of " + String.join(", ", new TreeSet<>(export.names())) + " are")
                            + " left out: the Job starts from its user's login environment, so give it env or envFrom for the rest");
        }
    }

    private static Map<String, String> valuesOf(Export export) {
        var values = new TreeMap<String, String>();
        export.assigned()
                .names()
                .forEach(name -> values.put(name, export.assigned().get(name).orElseThrow()));
        return values;
    }

    private void script(Fields spec) {
        byte[] bytes = draft.script().bytes().array();
        String text = new String(bytes, UTF_8);
        if (Arrays.equals(text.getBytes(UTF_8), bytes)) {
            spec.set("script", text);
        } else {
            spec.set("scriptBase64", Base64.getEncoder().encodeToString(bytes));
        }
    }

    private void warnOfTheRest(JobRequest request) {
        for (JobOption option : List.of(
                JobOption.WAIT,
                JobOption.TEST_ONLY,
                JobOption.PARSABLE,
                JobOption.EXPORT_FILE,
                JobOption.PROPAGATE,
                JobOption.CLUSTERS)) {
            if (draft.asks(option.flag())) {
                warn.accept(option.flag().name() + " is for the command, and is left out of the Job");
            }
        }
        if (draft.flags()
                .last(JobOption.EXPORT.flag())
                .filter("NIL"::equalsIgnoreCase)
                .isPresent()) {
            warn.accept("--export=NIL is left out: a Job always gets its user's login environment");
        }
        if (request.get(Field.DEPENDENCY)
                .filter(wanted -> wanted.toString().matches(".*:\\d.*"))
                .isPresent()) {
            warn.accept("--dependency names ids of this cluster; in Git, name the other Jobs");
        }
        if (isLocal
                && draft.request().workingDir().isPresent()
                && new String(draft.script().bytes().array(), UTF_8).contains("SLURM_SUBMIT_DIR")) {
            warn.accept("in a Job, SLURM_SUBMIT_DIR is the working folder");
        }
    }
}
