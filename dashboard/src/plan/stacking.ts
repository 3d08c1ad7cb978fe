import type { Lane, Stay } from "#calls";

/** A stay, or a part of one, on some neighbouring rows of its lane. Each row stands for a core. */
export interface Block {
  stay: Stay;
  row: number;
  rows: number;
}

/**
 * Stacks a lane's stays from the top: the running ones with the longest first, then the reserved ones wherever rows
 * are free by their start. What is left for a new job thus lies at the bottom.
 */
export function stack({ cores, stays }: Lane): Block[] {
  const busyUntil = new Array<number>(cores).fill(0);
  const running = stays.filter((stay) => !stay.reserved).toSorted((one, other) => endOf(other) - endOf(one));
  const reserved = stays
    .filter((stay) => stay.reserved && stay.from !== undefined)
    .toSorted((one, other) => (one.from ?? 0) - (other.from ?? 0));
  const blocks: Block[] = [];
  for (const stay of [...running, ...reserved]) {
    const from = stay.reserved ? (stay.from ?? 0) : 0;
    const free = [...busyUntil.keys()].filter((row) => (busyUntil[row] ?? 0) <= from);
    for (const row of free.slice(0, stay.cores)) {
      busyUntil[row] = endOf(stay);
      const last = blocks.at(-1);
      if (last?.stay === stay && last.row + last.rows === row) last.rows++;
      else blocks.push({ stay, row, rows: 1 });
    }
  }
  return blocks;
}

function endOf(stay: Stay): number {
  return stay.until ?? Number.MAX_SAFE_INTEGER;
}
