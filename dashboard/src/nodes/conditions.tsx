import "./nodes.css";
import type { NodeCondition, NodeTile } from "#calls";
import { Badge, type Tone } from "../parts/Badge";
import { cssShare } from "../parts/Figures";
import { count } from "../parts/format";
import { visible } from "../parts/text";

interface Look {
  word: string;
  tone: Tone;
  /** Nodes that work are told apart by how full their square is, and the others by a sign. */
  fill?: number;
  sign?: string;
}

export const CONDITIONS: Record<NodeCondition, Look> = {
  ALLOCATED: { word: "Allocated", tone: "active", fill: 1 },
  MIXED: { word: "Partly allocated", tone: "active", fill: 0.5 },
  IDLE: { word: "Idle", tone: "neutral", fill: 0 },
  RESERVED: { word: "Reserved", tone: "waiting", sign: "R" },
  REBOOTING: { word: "Rebooting", tone: "neutral", sign: "↻" },
  ASLEEP: { word: "Powered down", tone: "neutral", sign: "z" },
  WAKING: { word: "Powering up", tone: "waiting", sign: "↑" },
  DRAINING: { word: "Draining", tone: "warning", sign: "↓" },
  DRAINED: { word: "Drained", tone: "warning", sign: "!" },
  SILENT: { word: "Not responding", tone: "bad", sign: "?" },
  DOWN: { word: "Down", tone: "bad", sign: "✕" },
};

export const IN_ORDER = Object.keys(CONDITIONS) as NodeCondition[];

export function nodeLink(name: string): string {
  return `#/nodes/${name}`;
}

export function ConditionBadge({ condition }: { condition: NodeCondition }) {
  return <Badge tone={CONDITIONS[condition].tone}>{CONDITIONS[condition].word}</Badge>;
}

/** The attributes of a square that is so full, or hatched if nobody knows. */
export function filled(share: number | undefined) {
  return share === undefined ? { class: "square unknown" } : { class: "square", style: { "--fill": cssShare(share) } };
}

/** The same for a node's condition. */
export function squareOf(condition: NodeCondition) {
  const { sign, tone, fill } = CONDITIONS[condition];
  return sign ? { class: `square signed ${tone}`, "data-sign": sign } : filled(fill);
}

export function describe({ name, condition, allocated, offered, reason }: NodeTile): string {
  const gpus = offered.gpus > 0 ? `, ${allocated.gpus} of ${offered.gpus} GPUs` : "";
  const why = reason ? ` (${visible(reason)})` : "";
  return `${name}: ${CONDITIONS[condition].word}${why}, ${count(allocated.cores)} of ${count(offered.cores)} cores${gpus}`;
}
