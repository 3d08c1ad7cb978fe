import type { JobView, Phase } from "#calls";

export const LIVE: Phase[] = ["PENDING", "RUNNING", "SUSPENDED", "COMPLETING"];

/** For a task of an array, or a line that stands for several, the array's id and the first index. */
export function taskOf(job: JobView): { array: number; index: number } | undefined {
  const [array, index] = job.options.arrayTask?.split(/\D+/).map(Number) ?? [];
  return array === undefined || index === undefined ? undefined : { array, index };
}

/** As the commands show it: 12, 12_3 or 12_[4-9%2]. */
export function jobName(job: JobView): string {
  const task = taskOf(job);
  if (job.options.array !== undefined) return `${task?.array ?? job.id}_[${job.options.array}]`;
  return task ? `${task.array}_${task.index}` : String(job.id);
}

/** The address of its page. A line that stands for several tasks leads to their array. */
export function jobLink(job: JobView): string {
  return `#/jobs/${job.options.array === undefined ? job.id : (taskOf(job)?.array ?? job.id)}`;
}
