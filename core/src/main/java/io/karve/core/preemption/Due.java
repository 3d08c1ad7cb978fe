package io.karve.core.preemption;

import io.karve.core.allocation.Claim;
import io.karve.jobspec.value.Licenses;
import java.util.List;

/** What a job further up the queue is planned to have from this time on. */
public record Due(long from, List<Claim> claims, Licenses licenses) {}
