package io.karve.cli.selection;

import io.karve.cli.command.Gateway;
import io.karve.protocol.gateway.GatewayCall;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Asks for a page while the one before is dealt with, and for no more, so that any number of records fit in memory. */
public record HistoryPages(Gateway gateway, GatewayCall.Records first, GatewayCall.History call)
        implements Iterable<GatewayCall.Records> {

    /** Fetches the first page at once, so that a refusal comes before any header. */
    public HistoryPages(Gateway gateway, GatewayCall.History call) {
        this(gateway, gateway.call(call), call);
    }

    @Override
    public Iterator<GatewayCall.Records> iterator() {
        return new Iterator<>() {
            private @Nullable CompletableFuture<GatewayCall.Records> coming = CompletableFuture.completedFuture(first);

            @Override
            public boolean hasNext() {
                return coming != null;
            }

            @Override
            public GatewayCall.Records next() {
                if (coming == null) {
                    throw new NoSuchElementException();
                }
                GatewayCall.Records page = await(coming);
                coming = page.next() == null ? null : ask(page.next());
                return page;
            }
        };
    }

    private CompletableFuture<GatewayCall.Records> ask(GatewayCall.Bookmark bookmark) {
        return CompletableFuture.supplyAsync(
                () -> gateway.call(call.at(bookmark)), Thread.ofPlatform().daemon()::start);
    }

    private static GatewayCall.Records await(CompletableFuture<GatewayCall.Records> page) {
        try {
            return page.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException refusal ? refusal : e;
        }
    }
}
