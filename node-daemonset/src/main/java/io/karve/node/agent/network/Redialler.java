package io.karve.node.agent.network;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;

/** Holds one connection at a time, and makes it again whenever it ends or cannot be made. */
public final class Redialler implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Redialler.class.getName());

    /** A connection that ends sooner counts as a failed try, so that an end which drops each one is not hammered. */
    private static final Duration STEADY = Duration.ofSeconds(1);

    /** Connects, and returns when that connection has ended. It closes the connection if it is interrupted. */
    public interface Session {
        void run() throws IOException, InterruptedException;
    }

    private final String other;
    private final Session session;
    private final Thread thread;

    /** The name is the other end's, for the log. */
    public Redialler(String other, Session session) {
        this.other = other;
        this.session = session;
        thread = Thread.ofVirtual().name("redial").unstarted(this::redial);
    }

    public void start() {
        thread.start();
    }

    private void redial() {
        var backoff = new Backoff();
        String lastFailure = "";
        try {
            while (true) {
                long began = System.nanoTime();
                try {
                    session.run();
                    LOG.log(Level.WARNING, "the connection to " + other + " has ended");
                    lastFailure = "";
                    if (System.nanoTime() - began > STEADY.toNanos()) {
                        backoff.reset();
                    }
                } catch (IOException | RuntimeException e) {
                    if (!e.toString().equals(lastFailure)) {
                        LOG.log(Level.WARNING, "cannot reach " + other + ", and will keep trying: " + e);
                    }
                    lastFailure = e.toString();
                }
                backoff.pause();
            }
        } catch (InterruptedException e) {
            LOG.log(Level.DEBUG, "no longer dialling " + other);
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
