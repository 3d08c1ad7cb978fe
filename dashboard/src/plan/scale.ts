import type { PlanView } from "#calls";
import { cssShare } from "../parts/Figures";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const STEPS = [
  2 * MINUTE,
  5 * MINUTE,
  10 * MINUTE,
  15 * MINUTE,
  30 * MINUTE,
  HOUR,
  2 * HOUR,
  3 * HOUR,
  6 * HOUR,
  12 * HOUR,
  DAY,
  2 * DAY,
];
const MOST_TICKS = 10;

/** How far along the plan's span a time is. One that is not known lies past its end. */
export function along({ now, span }: PlanView, time: number | undefined): number {
  return time === undefined ? 1 : Math.min(1, Math.max(0, (time - now) / span));
}

/** Absent where nothing of it is in view. */
export function stretch(plan: PlanView, from: number | undefined, until: number | undefined) {
  const left = along(plan, from);
  return left < 1 ? { left: cssShare(left), width: cssShare(along(plan, until) - left) } : undefined;
}

/** Round times of the reader's zone, clear of both ends. */
export function ticks(plan: PlanView): number[] {
  const step = STEPS.find((each) => plan.span / each <= MOST_TICKS) ?? 4 * DAY;
  const time = new Date(plan.now);
  time.setHours(0, 0, 0, 0);
  const found: number[] = [];
  while (along(plan, time.getTime()) < 0.97) {
    if (along(plan, time.getTime()) > 0.05) found.push(time.getTime());
    time.setMinutes(time.getMinutes() + step / MINUTE);
    // A step into the hour that the clocks repeat would lead back to the same time.
    if (time.getTime() === found.at(-1)) time.setTime(time.getTime() + HOUR);
  }
  return found;
}
