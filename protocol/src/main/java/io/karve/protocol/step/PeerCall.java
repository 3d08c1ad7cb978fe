package io.karve.protocol.step;

import io.karve.protocol.link.Binding;
import io.karve.protocol.link.Call;

/** A step's call from another agent, over mutual TLS, with the uid that its kernel named. */
public record PeerCall<R>(long uid, StepCall<R> call) implements Call.Wrapper<R>, Binding {}
