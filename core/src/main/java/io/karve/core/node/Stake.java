package io.karve.core.node;

import io.karve.core.job.Association;
import io.karve.core.job.Attempt;
import io.karve.core.job.HetPart;
import io.karve.core.job.Size;
import io.karve.jobspec.value.Licenses;
import java.util.List;

/** What a whole attempt counts for against licences and limits. Its nodes keep this, since its Job may be deleted. */
public record Stake(
        Attempt attempt,
        String user,
        Association association,
        String partition,
        Size size,
        Licenses licenses,
        List<HetPart> parts) {}
