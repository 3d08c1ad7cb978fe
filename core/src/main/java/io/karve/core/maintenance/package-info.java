/**
 * What keeps a node out of service: drains, reboots, sleep and the checks after a boot, and how each leads to the next.
 * Plain values, which know nothing of jobs.
 */
package io.karve.core.maintenance;
