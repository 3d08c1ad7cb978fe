const LONGEST_PAUSE = 60_000;

/** Resolves after the time, or at once when the signal is aborted. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    signal.addEventListener("abort", end);
    if (signal.aborted) end();
  });
}

/** Waits until somebody can see the page, and says whether the work should go on. */
export async function isWanted(signal: AbortSignal): Promise<boolean> {
  while (document.hidden) {
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true, signal }));
  }
  return !signal.aborted;
}

/** The pause after so many failures in a row. */
export function backOff(failures: number): number {
  return Math.min(1000 * 2 ** failures, LONGEST_PAUSE);
}
