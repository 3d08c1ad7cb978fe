/**
 * The socket that sbatch, srun and the rest use on a node, open to every local user.
 * Touches the kernel's record of each caller, the keeper's link, the operator's stream and the step router.
 */
package io.karve.node.agent.commands;
