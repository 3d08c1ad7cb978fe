package io.karve.operator.outbox;

import io.karve.operator.accounting.Posts;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Takes posts to one kind of server. */
public interface Courier {
    /** Whose fault a failure is. */
    enum Fault {
        /** Every post would fail now. */
        SERVER,
        /** This one may be taken later. */
        POST,
        /** This one never will be. */
        POST_FOR_GOOD
    }

    record Failure(Fault fault, String why) {}

    /** Whether the Cluster names a server. Posts wait while it does not. */
    boolean hasServer();

    /** Completes with what went wrong, if anything did. */
    CompletableFuture<Optional<Failure>> send(Posts.Post post);
}
