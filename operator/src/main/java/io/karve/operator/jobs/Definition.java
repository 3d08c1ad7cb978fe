package io.karve.operator.jobs;

import io.karve.core.job.Job;
import io.karve.core.job.Owner;
import io.karve.crds.job.JobSpec;
import io.karve.crds.job.JobSubmission;
import io.karve.jobspec.request.AllocationOptions;
import io.karve.jobspec.request.Checkpointing;
import io.karve.jobspec.request.ContainerWish;
import io.karve.jobspec.request.Export;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.request.Translation;
import io.karve.jobspec.script.JobScript;
import io.karve.jobspec.script.Translations;
import io.karve.jobspec.value.ArrayTask;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.FileNames;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.operator.identity.Policy;
import io.karve.operator.store.Ref;
import io.karve.protocol.gateway.Submission;
import io.karve.protocol.launch.Batch;
import io.karve.protocol.launch.JobFiles;
import io.karve.protocol.launch.ProcessLimits;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that is fixed about an admitted job. Only an array has a first task. */
public record Definition(
        Job job, Ref ref, JobSpec spec, @Nullable ArrayTask firstTask) {
    Definition(Job job, Ref ref, JobSpec spec) {
        this(
                job,
                ref,
                spec,
                job.request().array().map(array -> array.firstTask(job.id())).orElse(null));
    }

    /** Above what Linux lets a program be started with. */
    public static final int MAX_ENVIRONMENT_BYTES = 4 << 20;

    private static final String HOME = "~";

    /**
     * A restarted operator repeats its orders to run, and may find a job's Secret gone. A node that has started the job
     * passes the order over; one that has not must not run it without those variables.
     */
    private static final Bytes WITHOUT_ENVIRONMENT =
            Bytes.of("#!/bin/sh\necho 'karve: the envFrom of this Job could not be read as it started' >&2\nexit 1\n");

    /** Anyone who can create a Job can write its spec, so a submission's claim counts in the jobs namespace only. */
    public String pullNamespace(String jobsNamespace) {
        String own = Objects.requireNonNull(ref.namespace());
        JobSubmission claims = own.equals(jobsNamespace) ? spec.submission() : null;
        return Objects.requireNonNullElse(claims == null ? null : claims.tenant(), own);
    }

    public static JobSpec specOf(
            Submission submission, JobRequest request, JobId id, Owner owner, String node, String tenant) {
        Batch batch = submission.batch();
        var claims = new JobSubmission(
                id.value(),
                JobForms.stored(owner),
                submission.host(),
                node.isEmpty() ? null : node,
                tenant.isEmpty() ? null : tenant,
                submission.dir(),
                submission.script(),
                batch.limits().umask(),
                batch.limits().stackBytes(),
                batch.limits().others().isEmpty() ? null : batch.limits().others(),
                batch.loginEnvironment(),
                pack(batch.environment()));
        return JobSpec.submitted(
                request.isHeterogeneous() ? request.toSpec() : request.toMap(),
                batch.script().array(),
                batch.args(),
                claims);
    }

    /** What its fields alone ask for. */
    static JobRequest requestOf(JobSpec spec) {
        JobRequest first = JobRequest.fromMap(spec.request());
        return spec.furtherParts() == null
                ? first
                : first.withFurtherParts(spec.furtherRequests().stream()
                        .map(part -> InvalidInputException.at("furtherParts", () -> JobRequest.fromMap(part)))
                        .toList());
    }

    /** The same as {@link #appliedRequest}, for a Job that has yet to be admitted. */
    static JobRequest acceptedRequest(JobSpec spec) {
        JobRequest request = appliedRequest(spec);
        Policy.requireOrdinaryPriority(request);
        return request;
    }

    /** An applied Job's fields, over its script's directives. Refuses all that would fail at launch. */
    static JobRequest appliedRequest(JobSpec spec) {
        if (spec.submission() != null) {
            throw new InvalidInputException("spec.submission is for the gateway to fill in; leave it out");
        }
        if (Boolean.TRUE.equals(spec.attached())) {
            throw new InvalidInputException("spec.attached is for srun and salloc to fill in; leave it out");
        }
        if (isInteractive(spec) && (spec.args() != null || spec.env() != null || spec.envFrom() != null)) {
            throw new InvalidInputException(
                    "args, env and envFrom are for a script, which an interactive job does not have");
        }
        JobScript script = scriptOf(spec);
        Translation translation = translationOf(spec);
        translation.refuseThoseOfTheCommand(script.directives());
        requireArguments(appliedBatch(spec, script, Environment.EMPTY).args());
        JobRequest asked = requestOf(spec).over(script.request());
        JobRequest request = asked.interactive() ? asked : translation.completed(asked, HOME);
        requireKind(request, script.bytes().length() > 0);
        return request;
    }

    /** A job has a script or is interactive, and asks for nothing that only the other kind has. */
    public static void requireKind(JobRequest request, boolean hasScript) {
        if (request.interactive() == hasScript || (request.attached() && hasScript)) {
            throw new InvalidInputException("a job must either have a script or be interactive");
        }
        var _ = ContainerWish.of(request);
        if (request.interactive()) {
            AllocationOptions.refuseThoseOfScripts(request);
        }
        Checkpointing.requireComplete(request);
    }

    private static boolean isInteractive(JobSpec spec) {
        return Boolean.TRUE.equals(spec.interactive());
    }

    public static void requireArguments(List<String> args) {
        if (args.stream().anyMatch(arg -> arg.contains("\0"))) {
            throw new InvalidInputException("a script's argument cannot hold a NUL character");
        }
    }

    static JobScript scriptOf(JobSpec spec) {
        return isInteractive(spec) ? JobScript.NONE : JobScript.read("script", spec.scriptBytes(), translationOf(spec));
    }

    /** A Job that names no dialect has that of its directives. */
    private static Translation translationOf(JobSpec spec) {
        if (spec.dialect() != null) {
            return Translations.of(Dialect.parse(spec.dialect()));
        }
        Set<Dialect> found = JobScript.dialectsOf(spec.scriptBytes());
        if (found.isEmpty() || found.contains(Dialect.SLURM)) {
            return Translations.of(Dialect.SLURM);
        }
        if (found.size() > 1) {
            throw new InvalidInputException(
                    "the script has directives of " + found + "; set spec.dialect to the one that counts");
        }
        return Translations.of(found.iterator().next());
    }

    /** That of a job as the machine has it: this one with what commands have changed, or one of its tasks. */
    Definition of(Job part) {
        return part.equals(job) ? this : new Definition(part, ref, spec);
    }

    Definition task(int index) {
        return of(job.task(Objects.requireNonNull(firstTask).sibling(index)));
    }

    /** The index of this array's task that has the id. */
    OptionalInt indexOf(JobId id) {
        return firstTask == null
                ? OptionalInt.empty()
                : firstTask.indexOf(id).stream()
                        .filter(job.request().array().orElseThrow().indices()::contains)
                        .findFirst();
    }

    public String name() {
        return job.request().name().orElse(job.applied() ? ref.name() : "sbatch");
    }

    String submitHost() {
        return spec.submission() == null ? "" : spec.submission().host();
    }

    /** Empty unless an agent vouched for the submission. */
    public String submitNode() {
        return Optional.ofNullable(spec.submission()).map(JobSubmission::node).orElse("");
    }

    String submitDir() {
        return Optional.ofNullable(spec.submission()).map(JobSubmission::dir).orElse(HOME);
    }

    JobFiles files(@Nullable String firstNode, int restarts) {
        JobRequest request = job.request();
        var names = FileNames.ofJob(
                job.id(),
                name(),
                job.owner().name(),
                firstNode,
                request.arrayTask().orElse(null));
        String dir = request.workingDir()
                .map(given -> given.startsWith("/") || given.equals(HOME) || given.startsWith(HOME + "/")
                        ? given
                        : submitDir() + "/" + given)
                .orElse(submitDir());
        String output = names.expand(request.output()
                .map(Definition::orNullDevice)
                .orElse(
                        request.arrayTask().isPresent() || request.array().isPresent()
                                ? "slurm-%A_%a.out"
                                : "slurm-%j.out"));
        return new JobFiles(
                dir,
                names.expand(request.input().map(Definition::orNullDevice).orElse("/dev/null")),
                output,
                request.error().map(Definition::orNullDevice).map(names::expand).orElse(output),
                request.appends() || restarts > 0,
                spec.submission() == null ? null : spec.submission().scriptPath());
    }

    /** As in Slurm. */
    private static String orNullDevice(String file) {
        return file.equalsIgnoreCase("none") ? "/dev/null" : file;
    }

    public Bytes script() {
        return job.applied() ? scriptOf(spec).bytes() : new Bytes(spec.scriptBytes());
    }

    /** {@code imported} is absent if the job's envFrom could not be read. */
    Batch batch(@Nullable Environment imported) {
        if (imported == null && spec.envFrom() != null) {
            return new Batch(WITHOUT_ENVIRONMENT, List.of(), Environment.EMPTY, false, ProcessLimits.DEFAULT);
        }
        JobSubmission submission = spec.submission();
        if (submission == null) {
            return appliedBatch(spec, scriptOf(spec), Objects.requireNonNullElse(imported, Environment.EMPTY));
        }
        return new Batch(
                script(),
                argsOf(spec),
                unpack(submission.environment()),
                submission.loginEnvironment(),
                new ProcessLimits(
                        submission.umask(),
                        submission.stackBytes(),
                        Objects.requireNonNullElse(submission.limits(), Map.of())));
    }

    private static Batch appliedBatch(JobSpec spec, JobScript script, Environment imported) {
        Environment environment = script.export()
                .map(Export::assigned)
                .orElse(Environment.EMPTY)
                .with(imported)
                .with(Environment.of(Objects.requireNonNullElse(spec.env(), Map.of())));
        return new Batch(script.bytes(), argsOf(spec), environment, true, ProcessLimits.DEFAULT);
    }

    private static List<String> argsOf(JobSpec spec) {
        return Objects.requireNonNullElse(spec.args(), List.of());
    }

    private static String pack(Environment environment) {
        byte[] entries = environment.toBytes();
        if (entries.length > MAX_ENVIRONMENT_BYTES) {
            throw new InvalidInputException("the environment is over the limit of " + (MAX_ENVIRONMENT_BYTES >> 20)
                    + " MiB; use --export to pass less of it");
        }
        return Packed.of(entries);
    }

    static Environment unpack(@Nullable String packed) {
        if (packed == null) {
            return Environment.EMPTY;
        }
        return Environment.fromBytes(Packed.read("submission.environment", packed, MAX_ENVIRONMENT_BYTES));
    }
}
