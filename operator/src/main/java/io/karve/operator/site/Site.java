package io.karve.operator.site;

import io.karve.core.cluster.Event;
import io.karve.core.job.Priority.Factor;
import io.karve.core.site.PriorityConfig;
import io.karve.core.site.Settings;
import io.karve.crds.cluster.ClusterSpec;
import io.karve.crds.cluster.ClusterStatus;
import io.karve.crds.cluster.KarveCluster;
import io.karve.crds.cluster.License;
import io.karve.crds.cluster.PrioritySettings;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.Licenses;
import io.karve.jobspec.value.MailTypes;
import io.karve.operator.identity.Policy;
import io.karve.operator.loop.Feed;
import io.karve.operator.loop.Loop;
import io.karve.operator.rules.SubmitRules;
import io.karve.operator.store.Conditions;
import io.karve.operator.store.Flaws;
import io.karve.operator.store.StatusWriter;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The Cluster resource. Any thread may read its settings. */
public final class Site {
    private final Loop loop;
    private final StatusWriter writer;
    private final String jobsNamespace;
    private final SubmitRules rules;
    private final Feed<KarveCluster> feed;
    private final List<Runnable> listeners = new ArrayList<>();
    private volatile ClusterSpec spec = ClusterSpec.DEFAULT;
    private volatile Policy policy;
    private StatusWriter.@Nullable Slot slot;
    private @Nullable KarveCluster latest;
    private @Nullable ClusterStatus published;
    private @Nullable String pause;
    private @Nullable String flaw;

    public Site(Loop loop, StatusWriter writer, String jobsNamespace, SubmitRules rules) {
        this.loop = loop;
        this.rules = rules;
        this.writer = writer;
        this.jobsNamespace = jobsNamespace;
        policy = policyOf(ClusterSpec.DEFAULT, jobsNamespace);
        feed = new Feed<>(loop, this::put, this::remove);
    }

    public Feed<KarveCluster> feed() {
        return feed;
    }

    public ClusterSpec spec() {
        return spec;
    }

    public SubmitRules rules() {
        return rules;
    }

    public Policy policy() {
        return policy;
    }

    /** Where every command's Job is, and the only place where a Job's claim to an id and an owner counts. */
    public String jobsNamespace() {
        return jobsNamespace;
    }

    /** UTC where the Cluster names none, or one that does not exist. */
    public ZoneId timeZone() {
        String name = spec.timeZone();
        return ZoneId.of(name != null && ZoneId.getAvailableZoneIds().contains(name) ? name : "UTC");
    }

    public Duration killGrace() {
        return Duration.ofSeconds(spec.timeouts().killGraceSeconds());
    }

    /** The listener runs on the loop. */
    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    /** What is wrong with the Cluster's spec. */
    public @Nullable String problem() {
        if (flaw != null) {
            return flaw;
        }
        List<License> all = spec.licenses();
        if (all != null && all.stream().map(License::name).distinct().count() < all.size()) {
            return "licenses: a name is listed twice, and only its first count holds; remove the other";
        }
        if (spec.timeZone() != null && !timeZone().getId().equals(spec.timeZone())) {
            return "timeZone: there is no zone called " + spec.timeZone() + "; give a name such as Europe/Oslo";
        }
        Optional<String> ofPower = Optional.ofNullable(spec.power()).flatMap(PowerForms::problem);
        if (ofPower.isPresent()) {
            return ofPower.get();
        }
        return spec.tenants().stream().anyMatch(tenant -> tenant.namespace().equals(jobsNamespace))
                ? jobsNamespace + " holds everyone's sbatch jobs and cannot be a tenant; remove it from tenants"
                : rules.problem();
    }

    private void put(KarveCluster cluster) {
        if (!cluster.getMetadata().getName().equals(KarveCluster.NAME)) {
            return;
        }
        latest = cluster;
        ClusterSpec before = spec;
        flaw = cluster.specFlaw().map(what -> what + ", and has its default").orElse(null);
        // Their defaults would let in the jobs that the admin meant to keep out.
        rules.unread(cluster.flawAt("spec.submitRules")
                .or(() -> cluster.flawAt("spec.minimumUid"))
                .orElse(null));
        try {
            use(Objects.requireNonNullElse(cluster.getSpec(), ClusterSpec.DEFAULT));
        } catch (RuntimeException e) {
            flaw = Flaws.problemOf(e) + "; the earlier settings hold";
            if (before.equals(ClusterSpec.DEFAULT)) {
                rules.unread(Flaws.problemOf(e));
            }
            use(before);
        }
    }

    /** Why no job starts and how to resume, while that is so. */
    public Optional<String> pause() {
        return Optional.ofNullable(pause);
    }

    public void showPause(@Nullable String message) {
        pause = message;
        publish();
    }

    private void publish() {
        KarveCluster cluster = latest;
        if (cluster == null || !rules.isCompiled()) {
            return;
        }
        ClusterStatus before = slot == null ? cluster.getStatus() : published;
        var known = new Conditions(before == null ? null : before.conditions());
        var conditions = new ArrayList<>(known.ready(problem()));
        pause().ifPresent(message -> conditions.add(known.of("Paused", true, "EtcdRestored", message)));
        var status = new ClusterStatus(cluster.getMetadata().getGeneration(), conditions);
        published = status;
        if (slot == null) {
            slot = writer.slot(cluster, () -> feed.deleted(cluster));
        }
        if (!status.equals(before)) {
            slot.write(status, () -> {});
        }
    }

    private void remove(String name) {
        if (name.equals(KarveCluster.NAME)) {
            slot = null;
            latest = null;
            flaw = null;
            rules.unread(null);
            use(ClusterSpec.DEFAULT);
        }
    }

    private void use(ClusterSpec changed) {
        spec = changed;
        rules.use(changed.submitRules(), this::publish);
        policy = policyOf(changed, jobsNamespace);
        var silence = Duration.ofSeconds(changed.timeouts().silentNodeSeconds());
        var licenses = new HashMap<String, Integer>();
        Objects.requireNonNullElse(changed.licenses(), List.<License>of())
                .forEach(license -> licenses.putIfAbsent(license.name(), license.count()));
        loop.tell(new Event.SettingsPut(new Settings(
                        killGrace(),
                        Settings.DEFAULT.reconnect(),
                        silence,
                        changed.priority().reservations())
                .withPriority(priorityOf(changed.priority()))
                .withLicenses(new Licenses(licenses))));
        loop.tell(new Event.PowerPut(changed.power() == null ? null : PowerForms.policy(changed.power())));
        listeners.forEach(Runnable::run);
    }

    private static PriorityConfig priorityOf(PrioritySettings settings) {
        PrioritySettings.Weights weights = settings.weights();
        var config = new PriorityConfig(
                Map.of(
                        Factor.AGE,
                        weights.age(),
                        Factor.FAIR_SHARE,
                        weights.fairShare(),
                        Factor.SIZE,
                        weights.size(),
                        Factor.RUN_TIME,
                        weights.runTime(),
                        Factor.PARTITION,
                        weights.partition(),
                        Factor.QOS,
                        weights.qos()),
                Duration.ofSeconds(settings.halfLifeSeconds()));
        return settings.firstCome() ? config.firstCome() : config;
    }

    private static Policy policyOf(ClusterSpec spec, String jobsNamespace) {
        var tenants = new HashMap<String, String>();
        spec.tenants().forEach(tenant -> tenants.putIfAbsent(tenant.namespace(), tenant.user()));
        tenants.remove(jobsNamespace);
        var people = new HashMap<String, String>();
        spec.users().forEach(person -> people.putIfAbsent(person.kubernetesUser(), person.user()));
        var admins = new Policy.Admins(
                Set.copyOf(spec.admins().users()),
                Set.copyOf(spec.admins().kubernetesUsers()),
                Set.copyOf(spec.admins().kubernetesGroups()));
        return new Policy(tenants, people, admins, Set.copyOf(spec.allowedSystemUsers()), spec.minimumUid());
    }

    /** What the submitter should know of options that are accepted. */
    public List<String> warningsFor(JobRequest request) {
        return spec().mail() == null && !request.mailTypes().equals(MailTypes.NONE)
                ? List.of("no mail will come: this cluster has no mail server; an admin can name one in the Cluster")
                : List.of();
    }
}
