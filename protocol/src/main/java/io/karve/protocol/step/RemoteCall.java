package io.karve.protocol.step;

import io.karve.protocol.link.Binding;
import io.karve.protocol.link.Call;

/** From the operator to a job's first node, for the command with a kubeconfig whose stream has this number. */
public sealed interface RemoteCall<R> extends Call<R> {
    /** The uid is that of the caller's Unix user. */
    record RemoteStep<R>(long stream, long uid, StepCall<R> call) implements RemoteCall<R>, Call.Wrapper<R>, Binding {}

    /** The stream has ended. If the command has {@code left}, so do its steps; otherwise it may resume them. */
    record ForgetStream(long stream, boolean left) implements RemoteCall<Call.Done> {}
}
