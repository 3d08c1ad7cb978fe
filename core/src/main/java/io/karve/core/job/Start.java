package io.karve.core.job;

import io.karve.core.hardware.Allocation;
import io.karve.jobspec.value.TimeLimit;
import java.time.Instant;

/** What an attempt was given, and when. The partition and time limit have their defaults filled in. */
public record Start(Instant at, String partition, TimeLimit timeLimit, Allocation allocation) {}
