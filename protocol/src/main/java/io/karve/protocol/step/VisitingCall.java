package io.karve.protocol.step;

import io.karve.protocol.link.Binding;
import io.karve.protocol.link.Call;

/** A step's call to a job's first node from the agent of a node outside the job, such as a login node. */
public record VisitingCall<R>(long uid, StepCall<R> call) implements Call.Wrapper<R>, Binding {}
