/**
 * Starts processes as a job's user, and asks through them whatever needs that user's files or the host's NSS.
 * Touches the linux and cgroup packages and the launch types; the keeper's own process never opens a user's path.
 */
package io.karve.node.keeper.launch;
