import type { Metric, NodeFigures } from "#calls";

interface Shade {
  word: string;
  /** A use, and what it is a share of. */
  metrics: [Metric, Metric] | [];
}

/** What the map can show of each node. */
export const SHADES = {
  state: { word: "State", metrics: [] },
  cpu: { word: "CPU use", metrics: ["CPU", "CPU_SIZE"] },
  memory: { word: "Memory use", metrics: ["MEMORY", "MEMORY_SIZE"] },
  gpu: { word: "GPU use", metrics: ["GPU", "GPU_SIZE"] },
} satisfies Record<string, Shade>;

/** By node, without those that have not measured it. */
export function sharesOf(figures: NodeFigures, { metrics }: Shade): Map<string, number> {
  const [used, size] = metrics.map((metric) => figures.columns[metric]);
  const shares = new Map<string, number>();
  figures.nodes.forEach((node, at) => {
    const [part, whole] = [used?.[at] ?? null, size?.[at]];
    if (part !== null && whole) shares.set(node, part / whole);
  });
  return shares;
}
