package io.karve.operator.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.jobspec.request.Export;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.script.JobScript;
import io.karve.jobspec.script.Translations;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.operator.identity.Caller;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.Submission;
import io.karve.protocol.launch.Batch;
import io.karve.protocol.launch.ProcessLimits;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.stream.Stream;

/** A script from the dashboard's editor. It has no caller's folder or environment, like one sent with a kubeconfig. */
record TypedScript(Submission submission, List<String> warnings) {
    /** What the job and the host that it came from are called. */
    private static final String NAME = "dashboard";

    static TypedScript of(String text, String zone) {
        JobScript script = JobScript.read("script", text.getBytes(UTF_8));
        Translations.of(Dialect.SLURM).refuseThoseOfTheCommand(script.directives());
        JobRequest request = script.request().withTimesAsOf(now(zone));
        if (request.name().isEmpty()) {
            request = request.with(Field.NAME, NAME);
        }
        Environment assigned = script.export().orElse(Export.NONE).assigned();
        var batch = new Batch(script.bytes(), List.of(), assigned, true, ProcessLimits.DEFAULT);
        return new TypedScript(new Submission(request.toMap(), batch, NAME, null), script.warnings());
    }

    GatewayCall.Submitted submit(String key, Caller caller, Submissions submissions) {
        var submitted = submissions.submit(caller, new GatewayCall.Submit(key, submission));
        return new GatewayCall.Submitted(
                submitted.id(),
                Stream.concat(warnings.stream(), submitted.warnings().stream()).toList());
    }

    private static ZonedDateTime now(String zone) {
        try {
            return ZonedDateTime.now(ZoneId.of(zone));
        } catch (DateTimeException e) {
            throw new InvalidInputException("there is no time zone " + zone + "; give one such as Europe/Oslo");
        }
    }
}
