package io.karve.cli.warm;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.cli.command.RetryKey;
import io.karve.protocol.link.Allowance;
import java.security.MessageDigest;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A user who has a key, and what their commands hold of the JVM.
 *
 * @param hello by which a launcher shows that it could read the key
 * @param proof by which the JVM shows that it made the key
 */
record User(
        long uid,
        String hello,
        String proof,
        AtomicInteger commands,
        Allowance memory,
        Semaphore listings,
        Map<Long, CompletableFuture<Wire>> expectedPumps) {
    /** As many as the agent lets a user have connections. */
    static final int COMMANDS = 1024;

    private static final long MEGABYTES = 256;

    static User of(long uid, Allowance everyones) {
        var memory = new Allowance(
                MEGABYTES << 20,
                everyones,
                "your commands would hold more than " + MEGABYTES + " MB of this node's warm JVM, which is the limit");
        return new User(
                uid,
                RetryKey.next(),
                RetryKey.next(),
                new AtomicInteger(),
                memory,
                new Semaphore(Turn.PER_USER, true),
                new ConcurrentHashMap<>());
    }

    String key(int port) {
        return port + " " + hello + " " + proof + "\n";
    }

    boolean isGreetedBy(byte[] said) {
        return MessageDigest.isEqual(hello.getBytes(UTF_8), said);
    }
}
