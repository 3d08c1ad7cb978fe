/**
 * Limits and tracks a job's processes, under cgroup v2, v1, or as well as can be without either.
 * Touches the cgroup file systems, /proc and the linux package; it starts no process.
 */
package io.karve.node.keeper.cgroup;
