import type { Phase, QueuePage } from "#calls";
import { type Arguments, jobFilter } from "../gateway/call";

/** Unless told otherwise it asks for no lines, and only for the counts of all jobs. */
export function question(given: Partial<Arguments<"PageQueue">> = {}): Arguments<"PageQueue"> {
  return {
    filter: jobFilter(),
    words: "",
    phases: [],
    reason: "",
    order: "TURN",
    descending: false,
    skip: 0,
    most: 0,
    ...given,
  };
}

export function jobsIn(page: QueuePage, phases: Phase[]): number {
  return phases.reduce((sum, phase) => sum + (page.phases[phase] ?? 0), 0);
}

/** The most common first. */
export function reasonsOf(page: QueuePage): [string, number][] {
  return Object.entries(page.reasons)
    .map(([reason, jobs]): [string, number] => [reason, jobs ?? 0])
    .toSorted(([, one], [, other]) => other - one);
}
