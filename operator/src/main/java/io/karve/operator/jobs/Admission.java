package io.karve.operator.jobs;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.karve.core.job.Job;
import io.karve.core.job.Owner;
import io.karve.crds.job.KarveJob;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.operator.accounts.Memberships;
import io.karve.operator.agents.UnixUsers;
import io.karve.operator.identity.Policy;
import io.karve.operator.loop.Loop;
import io.karve.operator.rules.Judge;
import io.karve.operator.rules.Origin;
import io.karve.operator.site.Site;
import io.karve.operator.store.Counters;
import io.karve.protocol.link.CallException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds applied Jobs their user and id, off the loop since both may take a call, and in the order they came. */
public final class Admission implements AutoCloseable {
    /** A user who is added on the hosts, or an API server that is back, sends no event. */
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(10);

    private static final Duration AFTER_A_DELETION = Duration.ofSeconds(1);

    private record Applicant(String created, long version, JobRequest request, Consumer<Job> admit) {}

    /** A restarted operator lists Jobs by name, and creation times are whole seconds. */
    private static final Comparator<Applicant> OLDEST_FIRST =
            Comparator.comparing(Applicant::created).thenComparingLong(Applicant::version);

    private final Loop loop;
    private final Site site;
    private final UnixUsers users;
    private final Memberships memberships;
    private final Counters counters;
    private final QueueRoom room;
    private final ExecutorService lookups = Executors.newSingleThreadExecutor(
            Thread.ofVirtual().name("admission").factory());
    private final Map<JobEntry, Applicant> applicants = new HashMap<>();
    private boolean roundUnderWay;
    private boolean anotherRound;
    private boolean roomFreed;
    private @Nullable Future<?> timer;

    public Admission(
            Loop loop, Site site, UnixUsers users, Memberships memberships, Counters counters, QueueRoom room) {
        this.room = room;
        this.loop = loop;
        this.site = site;
        this.users = users;
        this.memberships = memberships;
        this.counters = counters;
    }

    void add(JobEntry entry, KarveJob resource, JobRequest request, Consumer<Job> admit) {
        var metadata = resource.getMetadata();
        applicants.put(
                entry,
                new Applicant(
                        metadata.getCreationTimestamp(),
                        Long.parseLong(metadata.getResourceVersion()),
                        request,
                        admit));
        // Later, so that a restored list is looked at as a whole.
        loop.execute(this::review);
    }

    /** On the loop. */
    public int waiting() {
        return applicants.size();
    }

    void withdraw(JobEntry entry) {
        applicants.remove(entry);
        if (entry.definition != null) {
            room.leave(entry);
            reviewSoon();
        }
    }

    /** Ended Jobs are deleted by the hundred each second, and each round looks at every applicant. */
    private void reviewSoon() {
        if (!roomFreed && !applicants.isEmpty()) {
            roomFreed = true;
            var _ = loop.after(AFTER_A_DELETION, () -> {
                roomFreed = false;
                review();
            });
        }
    }

    /** For each Job as it gets its id, or is found to have one. */
    void count(JobEntry entry) {
        room.enter(entry);
    }

    /** On the loop. Looks at every Job that is not admitted. */
    public void review() {
        anotherRound = roundUnderWay;
        if (roundUnderWay || applicants.isEmpty() || lookups.isShutdown()) {
            return;
        }
        if (timer != null) {
            timer.cancel(false);
        }
        roundUnderWay = true;
        var round = new HashMap<>(applicants);
        lookups.execute(() -> {
            try {
                var refusedSources = new HashMap<String, Refusal>();
                round.entrySet().stream()
                        .sorted(Map.Entry.comparingByValue(OLDEST_FIRST))
                        .forEach(next -> consider(next.getKey(), next.getValue().request(), refusedSources));
            } catch (KubernetesClientException e) {
                System.getLogger(Admission.class.getName()).log(Level.WARNING, "no job id can be taken: " + e);
            } finally {
                loop.execute(this::endRound);
            }
        });
    }

    private void endRound() {
        roundUnderWay = false;
        timer = loop.after(LOOK_AGAIN, this::review);
        if (anotherRound) {
            review();
        }
    }

    private void consider(JobEntry entry, JobRequest asked, Map<String, Refusal> refusedSources) {
        String namespace = Objects.requireNonNull(entry.slot.ref().namespace());
        Policy policy = site.policy();
        Tick.User named = entry.tick == null ? null : entry.tick.user();
        Optional<String> tenant = named == null ? policy.tenant(namespace) : Optional.of(named.name());
        // The runs of all scrontabs share a namespace, and one user's refusal is not another's.
        String source = named == null ? namespace : namespace + "/" + named;
        if (tenant.isEmpty()) {
            refusedSources.put(source, new Refusal(Refusal.NO_TENANT, Policy.noTenant(namespace)));
        } else if (!refusedSources.containsKey(source)) {
            try {
                Owner owner = users.find(tenant.get());
                if (named != null && named.uid() != owner.uid()) {
                    throw new CallException(
                            CallException.Kind.FORBIDDEN,
                            "the Unix user " + owner.name()
                                    + " no longer has the uid that installed this scrontab; an admin can delete its CronJob");
                }
                policy.requireMayRunJobs(owner);
                Optional<String> full = loop.ask(() -> room.refusal(owner, List.of()));
                if (full.isPresent()) {
                    var refusal = new Refusal(Refusal.QUEUE_FULL, full.get());
                    refusedSources.put(source, refusal);
                    refuse(entry, refusal);
                    return;
                }
                memberships.learn(owner, asked);
                Judge judge = site.rules().judgeFor(() -> List.of(owner));
                JobRequest request = judge.hasRules()
                        ? loop.ask(() -> judge.rule(owner, asked, Origin.APPLIED))
                                .request()
                        : asked;
                // Whole seconds, like the creation time that a command's job has, so that ids break ties for both.
                var job = new Job(
                        counters.nextJobId(request), owner, request, Loop.now().truncatedTo(ChronoUnit.SECONDS), true);
                loop.execute(() -> Optional.ofNullable(applicants.remove(entry)).ifPresent(applicant -> {
                    entry.ruled = request.changesFrom(asked);
                    applicant.admit().accept(job);
                }));
                return;
            } catch (InvalidInputException e) {
                refuse(entry, new Refusal(Refusal.RULE_REFUSED, String.valueOf(e.getMessage())));
                return;
            } catch (CallException e) {
                String reason = e.kind() == CallException.Kind.FORBIDDEN ? Refusal.USER_REFUSED : Refusal.NO_AGENT;
                refusedSources.put(source, new Refusal(reason, e.getMessage()));
            }
        }
        refuse(entry, Objects.requireNonNull(refusedSources.get(source)));
    }

    private void refuse(JobEntry entry, Refusal refusal) {
        loop.execute(() -> {
            if (applicants.containsKey(entry)) {
                entry.refuse(refusal);
            }
        });
    }

    @Override
    public void close() {
        lookups.shutdownNow();
    }
}
