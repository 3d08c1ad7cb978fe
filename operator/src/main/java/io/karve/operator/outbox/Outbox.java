package io.karve.operator.outbox;

import io.karve.operator.accounting.Posts;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Delivers a stored queue on a thread of its own, which a site without the server never has. A post may arrive twice. */
public final class Outbox implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Outbox.class.getName());
    private static final int AT_ONCE = 16;
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
    private static final Duration GIVE_UP_AFTER = Duration.ofDays(3);

    private final String title;
    private final Supplier<Posts> posts;
    private final Courier courier;
    private final Semaphore news = new Semaphore(0);
    private final Thread thread = Thread.ofVirtual().name("outbox").unstarted(this::deliver);

    private volatile @Nullable String problem;
    private volatile boolean closed;

    public Outbox(String title, Supplier<Posts> posts, Courier courier) {
        this.title = title;
        this.posts = posts;
        this.courier = courier;
    }

    /** After each change of the Cluster. */
    public void review() {
        if (courier.hasServer() && thread.getState() == Thread.State.NEW) {
            thread.start();
        }
        news.release();
    }

    /** Blocks, and throws while the database is down. */
    public void add(List<Posts.Post> more) {
        if (!more.isEmpty()) {
            posts.get().add(more);
            news.release();
        }
    }

    /** Why the last round delivered nothing. */
    public Optional<String> problem() {
        return Optional.ofNullable(problem).filter(_ -> courier.hasServer());
    }

    private void deliver() {
        try {
            for (int failedRounds = 0; !closed; ) {
                String failure = tryRound();
                if (failure != null && !failure.equals(problem) && !closed) {
                    LOG.log(Level.WARNING, title + " fails, and will be tried again: " + failure);
                }
                problem = failure;
                failedRounds = failure == null ? 0 : failedRounds + 1;
                if (failedRounds > 0) {
                    // However long the queue, a server that is down gets one round in each pause.
                    Thread.sleep(pause(failedRounds));
                }
            }
        } catch (InterruptedException e) {
            LOG.log(Level.DEBUG, title + " has stopped");
        }
    }

    private @Nullable String tryRound() throws InterruptedException {
        try {
            return round(awaitDue());
        } catch (RuntimeException e) {
            return String.valueOf(e.getMessage());
        }
    }

    private List<Posts.Post> awaitDue() throws InterruptedException {
        while (true) {
            news.drainPermits();
            List<Posts.Post> next = courier.hasServer() ? posts.get().next(AT_ONCE) : List.of();
            Instant now = Instant.now();
            List<Posts.Post> due =
                    next.stream().filter(post -> !post.due().isAfter(now)).toList();
            if (!due.isEmpty()) {
                return due;
            }
            long wait = next.isEmpty()
                    ? Long.MAX_VALUE
                    : Duration.between(now, next.getFirst().due()).toMillis() + 1;
            var _ = news.tryAcquire(wait, TimeUnit.MILLISECONDS);
        }
    }

    /** Gives the server's fault, if no post got past that. */
    private @Nullable String round(List<Posts.Post> due) {
        var replies = new LinkedHashMap<Posts.Post, CompletableFuture<Optional<Courier.Failure>>>();
        due.forEach(post -> replies.put(post, courier.send(post)));
        var done = new ArrayList<Posts.Post>();
        var putOff = new ArrayList<Posts.Post>();
        var outages = new ArrayList<String>();
        replies.forEach((post, reply) -> {
            Courier.Failure failure = reply.join().orElse(null);
            Instant now = Instant.now();
            if (failure != null && failure.fault() == Courier.Fault.SERVER) {
                outages.add(failure.why());
            }
            if (failure == null) {
                done.add(post);
            } else if (failure.fault() == Courier.Fault.POST_FOR_GOOD
                    || now.isAfter(post.made().plus(GIVE_UP_AFTER))) {
                LOG.log(Level.ERROR, title + " gives up on " + post.key() + ": " + failure.why());
                done.add(post);
            } else {
                int count = post.failures() + 1;
                putOff.add(new Posts.Post(post.key(), post.body(), post.made(), count, now.plus(pause(count))));
            }
        });
        posts.get().settle(done, putOff);
        return outages.size() == due.size() ? outages.getFirst() : null;
    }

    private static Duration pause(int failures) {
        return Duration.ofSeconds(Math.min(1L << Math.min(failures - 1, 30), LONGEST_PAUSE.toSeconds()));
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }
}
