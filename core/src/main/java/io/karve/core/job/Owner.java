package io.karve.core.job;

/** The Unix user a job runs as. Further groups, home and shell are looked up on the node at launch. */
public record Owner(String name, long uid, long gid, String group) {}
