package io.karve.core.simulation;

import io.karve.core.job.Exit;
import io.karve.core.node.End;
import java.time.Duration;

/** What a simulated job does when it is left alone. With NODE_FAULT, the prolog fails for it until the storm is over. */
record Script(Duration runtime, Exit exit, End.Cause cause) {}
