/**
 * Containers for jobs and steps, which runc or crun makes as the job's user.
 * Touches images' layers and CDI's files as root, and a user's paths only through that user's processes.
 */
package io.karve.node.keeper.container;
