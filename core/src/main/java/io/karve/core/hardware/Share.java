package io.karve.core.hardware;

import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Memory;

/**
 * One node's part of a job.
 *
 * @param bootId the boot of the node that it was given on; a reboot voids it
 * @param cpus what the job sees as CPUs: its cores, or their threads where the partition counts those
 */
public record Share(String node, String bootId, IndexSet cores, int cpus, Memory memory, IndexSet gpus, int tasks) {}
