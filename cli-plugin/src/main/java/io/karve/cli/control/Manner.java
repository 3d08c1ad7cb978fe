package io.karve.cli.control;

import io.karve.cli.table.Export;
import java.util.Optional;

/** How scontrol shows things. A keyword changes it for the commands that follow. */
record Manner(boolean oneLine, boolean details, boolean quiet, Optional<Export> export) {
    Manner after(String keyword) {
        return new Manner(
                oneLine || keyword.equals("oneliner"),
                details || keyword.equals("details"),
                keyword.equals("quiet") || (quiet && !keyword.equals("verbose")),
                export);
    }
}
