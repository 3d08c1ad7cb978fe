package io.karve.protocol.keeper;

import io.karve.core.job.Owner;
import io.karve.jobspec.value.Bytes;
import io.karve.protocol.link.Call;
import java.util.List;

/** What only the host knows. The keeper answers; an agent passes the operator's on. */
public sealed interface HostCall<R> extends Call<R> {
    /** By name or uid, through the host's NSS. NOT_FOUND if there is none. */
    record FindUser(String user) implements HostCall<Owner> {}

    /** Those of the paths that are not mount points. */
    record MissingMounts(List<String> paths) implements HostCall<Missing> {}

    record Missing(List<String> paths) {}

    /** Up to 1 MiB of a file, read by a process of the user's. Paths are as in JobFiles. NOT_FOUND if it is missing. */
    record ReadFile(Owner user, String workingDir, String path, long offset) implements HostCall<Content> {}

    record Content(Bytes bytes) {}
}
