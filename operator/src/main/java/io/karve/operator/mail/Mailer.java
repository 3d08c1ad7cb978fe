package io.karve.operator.mail;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.karve.crds.cluster.MailServer;
import io.karve.jobspec.value.JobId;
import io.karve.operator.accounting.AccountingException;
import io.karve.operator.accounting.Posts;
import io.karve.operator.outbox.Outbox;
import io.karve.operator.secrets.SiteSecret;
import io.karve.protocol.link.Codec;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Takes letters from the loop to the database on a thread of its own, so that neither that nor the server holds up a job. */
public final class Mailer implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Mailer.class.getName());
    private static final int MOST_UNSTORED = 10_000;
    private static final Duration RETRY = Duration.ofSeconds(5);

    private final Smtp smtp;
    private final Outbox outbox;
    private final BlockingQueue<Posts.Post> unstored = new LinkedBlockingQueue<>(MOST_UNSTORED);
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(
            Thread.ofVirtual().name("mail").factory());
    private long written;
    private boolean failing;

    public Mailer(
            KubernetesClient client, String namespace, Supplier<Optional<MailServer>> server, Supplier<Posts> posts) {
        smtp = new Smtp(new SiteSecret(client, namespace, "karve-mail"), server);
        outbox = new Outbox("mail", posts, smtp);
    }

    public Outbox outbox() {
        return outbox;
    }

    /** On the loop. */
    public void post(JobId job, Letter letter) {
        if (!smtp.hasServer() || thread.isShutdown()) {
            return;
        }
        Instant now = Instant.now();
        // Letters that are due together go in the order of their keys.
        String key = "%d-%012d job=%s".formatted(now.toEpochMilli(), ++written, job);
        if (!unstored.offer(new Posts.Post(key, new String(Codec.json().encode(letter), UTF_8), now, 0, now))) {
            LOG.log(Level.WARNING, "job=" + job + " mail dropped: " + MOST_UNSTORED + " others wait for the database");
        }
        thread.execute(this::store);
    }

    private void store() {
        if (failing) {
            return;
        }
        List<Posts.Post> batch = List.copyOf(unstored);
        try {
            outbox.add(batch);
            batch.forEach(_ -> unstored.remove());
        } catch (AccountingException e) {
            LOG.log(Level.DEBUG, "mail waits for the database", e);
            failing = true;
            var _ = thread.schedule(this::storeAgain, RETRY.toSeconds(), TimeUnit.SECONDS);
        }
    }

    private void storeAgain() {
        failing = false;
        store();
    }

    /** Waits a little for the last letters to be stored. */
    @Override
    public void close() {
        outbox.close();
        thread.shutdown();
        try {
            var _ = thread.awaitTermination(RETRY.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        thread.shutdownNow();
    }
}
