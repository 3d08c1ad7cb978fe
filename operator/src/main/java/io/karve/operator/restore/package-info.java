/**
 * Notices that etcd was restored from a backup, pauses scheduling, and brings the Jobs up to what really happened.
 * Touches the loop, the site, the jobs, accounting, the counters and one ConfigMap.
 */
package io.karve.operator.restore;
