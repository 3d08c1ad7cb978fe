import type { Phase } from "#calls";
import type { ComponentChildren } from "preact";

/** Each has a shape as well as a colour. */
export type Tone = "active" | "waiting" | "good" | "warning" | "bad" | "neutral";

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export const PHASES: Record<Phase, { word: string; tone: Tone }> = {
  PENDING: { word: "Pending", tone: "waiting" },
  RUNNING: { word: "Running", tone: "active" },
  SUSPENDED: { word: "Suspended", tone: "warning" },
  COMPLETING: { word: "Completing", tone: "active" },
  COMPLETED: { word: "Completed", tone: "good" },
  FAILED: { word: "Failed", tone: "bad" },
  CANCELLED: { word: "Cancelled", tone: "neutral" },
  TIMEOUT: { word: "Timeout", tone: "bad" },
  DEADLINE: { word: "Deadline", tone: "bad" },
  OUT_OF_MEMORY: { word: "Out of memory", tone: "bad" },
  NODE_FAIL: { word: "Node failure", tone: "bad" },
  PREEMPTED: { word: "Preempted", tone: "warning" },
  REQUEUED: { word: "Requeued", tone: "neutral" },
};

export function PhaseBadge({ phase }: { phase: Phase }) {
  return <Badge tone={PHASES[phase].tone}>{PHASES[phase].word}</Badge>;
}
