package io.karve.cli.importing;

import io.karve.cli.command.Gateway;
import io.karve.cli.history.SacctFile;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.link.CallException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Sends jobs to the operator in batches, each of which is stored whole. One is on its way while the next is read. */
final class Upload implements SacctFile.Listener {
    private static final int FULL = SacctFile.HEAVIEST;

    private final Gateway gateway;
    private List<JobRecord> batch = new ArrayList<>();
    private int batchWeight;
    private CompletableFuture<Long> added = CompletableFuture.completedFuture(0L);

    Upload(Gateway gateway) {
        this.gateway = gateway;
    }

    @Override
    public void job(JobRecord record, int weight) {
        if (batch.size() == GatewayCall.ImportHistory.MOST_RECORDS || batchWeight + weight > FULL) {
            send();
        }
        batch.add(record);
        batchWeight += weight;
    }

    /** The check before has named it. */
    @Override
    public void fault(long line, String why) {}

    private void send() {
        long before = await();
        var call = new GatewayCall.ImportHistory(batch);
        added = CompletableFuture.supplyAsync(() -> before + gateway.call(call).added(), Thread::startVirtualThread);
        batch = new ArrayList<>();
        batchWeight = 0;
    }

    private long await() {
        try {
            return added.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof CallException failure) {
                throw new CallException(
                        failure.kind(), failure.getMessage() + "; the same command again adds only what is missing");
            }
            throw e;
        }
    }

    /** Gives the number of records that were new. */
    long finish() {
        send();
        return await();
    }
}
