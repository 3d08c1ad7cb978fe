package io.karve.node.keeper.image;

import io.karve.core.job.Attempt;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.ArrayTask;
import io.karve.jobspec.value.ImageName;
import io.karve.jobspec.value.JobId;
import io.karve.node.keeper.launch.Errand;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.launch.RegistryLogins;
import io.karve.protocol.launch.RegistryLogins.Login;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Codec;
import io.karve.protocol.link.Link;
import java.io.IOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Pulls for all of a keeper's jobs. Only a registry knows who may have an image, so being on the node is not enough: the
 * registry must have given it, of late, for one of the job's logins or for none.
 */
public final class Images {
    public static final Duration PATIENCE = Duration.ofMinutes(30);

    private static final Duration TRUSTED = Duration.ofMinutes(10);

    private static final Duration PAUSE = Duration.ofMillis(200);

    /**
     * @param login a digest of it
     * @param job for the tag latest, which is looked up anew for each job or array, as it is for each pod
     */
    private record Question(
            ImageName image, String login, @Nullable JobId job) {}

    private record Answer(Containerd.Stored image, Instant at) {}

    private final @Nullable Path socket;
    private final String keeper;
    private final Map<Question, Answer> answers = new ConcurrentHashMap<>();
    private volatile @Nullable Link agent;
    private @Nullable Containerd containerd;

    /** With no socket there are no images. The keeper's folder sets its leases apart from other keepers'. */
    public Images(@Nullable Path socket, Path stateDir) {
        this.socket = socket;
        keeper = Integer.toHexString(stateDir.toString().hashCode());
    }

    public void askThrough(Link newAgent) {
        agent = newAgent;
    }

    String leaseOf(Attempt attempt) {
        return "karve-" + keeper + "-" + attempt;
    }

    synchronized Containerd containerd() throws IOException {
        if (socket == null) {
            throw new IOException(
                    "this node runs no images; an admin can name its containerd in the chart's agent.containerdSocket");
        }
        if (containerd == null) {
            containerd = new Containerd(socket);
        }
        return containerd;
    }

    void forget(Containerd.Stored image) {
        answers.values().removeIf(answer -> answer.image().id().equals(image.id()));
    }

    /** What it remembers, the kubelet may have removed since. */
    Containerd.Stored pull(Launch launch, ImageName image, BooleanSupplier abandoned) throws IOException {
        Containerd runtime = containerd();
        Instant now = Instant.now();
        answers.values().removeIf(answer -> answer.at().plus(TRUSTED).isBefore(now));
        Optional<Containerd.Stored> open = granted(question(launch, image, Login.ANONYMOUS));
        if (open.isPresent()) {
            return open.get();
        }
        RegistryLogins access = logins(launch, image, abandoned);
        for (Login login : access.logins()) {
            Optional<Containerd.Stored> known = granted(question(launch, image, login));
            if (known.isPresent()) {
                return known.get();
            }
        }
        String said = "";
        for (Login login : access.logins().isEmpty() ? List.of(Login.ANONYMOUS) : access.logins()) {
            try {
                Duration left = Duration.between(Instant.now(), now.plus(PATIENCE));
                String id = runtime.pull(image.toString(), login, left, abandoned);
                Containerd.Stored stored = runtime.find(id).orElseThrow(() -> new IOException("it has no layers"));
                answers.put(question(launch, image, login), new Answer(stored, Instant.now()));
                return stored;
            } catch (IOException e) {
                said = hiding(login, String.valueOf(e.getMessage()));
            }
        }
        throw new IOException(Errand.brief(said) + ". " + access.advice());
    }

    private Optional<Containerd.Stored> granted(Question question) {
        return Optional.ofNullable(answers.get(question)).map(Answer::image);
    }

    private static Question question(Launch launch, ImageName image, Login login) {
        JobId whole = JobRequest.fromMap(launch.options())
                .arrayTask()
                .map(ArrayTask::array)
                .orElse(launch.attempt().job());
        boolean floats = image.version().isEmpty() || image.version().equals(":latest");
        String digest = digestOf(login);
        return new Question(image, digest, floats ? whole : null);
    }

    private static String digestOf(Login login) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256")
                            .digest(Codec.binary().encode(login)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A registry's error may quote the request, or a signed address. */
    private static String hiding(Login login, String text) {
        String hidden =
                text.replaceAll("(https?://[^\\s?\"]*)\\?[^\\s\"]*", "$1").replaceAll("\\p{Cntrl}", " ");
        for (String secret : List.of(login.password(), login.identityToken())) {
            hidden = secret.isEmpty() ? hidden : hidden.replace(secret, "***");
        }
        return hidden;
    }

    /** Waits for an agent or operator that is away. */
    private RegistryLogins logins(Launch launch, ImageName image, BooleanSupplier abandoned) throws IOException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!abandoned.getAsBoolean() && Instant.now().isBefore(deadline)) {
            Link link = agent;
            try {
                if (link != null) {
                    return link.call(new ToOperator.FindLogins(launch.attempt().job(), image.toString()));
                }
            } catch (CallException e) {
                if (e.kind() != CallException.Kind.UNAVAILABLE) {
                    throw new IOException(e.getMessage(), e);
                }
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        throw new IOException("the operator did not give the namespace's pull secrets");
    }
}
