/**
 * Whether the host is fit for jobs: its mounts, the admin's script and processes that will not die.
 * Asks the keeper, and touches no file system itself.
 */
package io.karve.node.agent.health;
