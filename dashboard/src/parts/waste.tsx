import type { JobView, WasteKind, Waster } from "#calls";
import { useCall } from "../gateway/useCall";
import { useSteady } from "../gateway/useSteady";
import { Badge, type Tone } from "./Badge";

const MARKS: Record<WasteKind, { word: string; tone: Tone }> = {
  IDLE: { word: "Idle", tone: "warning" },
  IDLE_GPUS: { word: "GPUs idle", tone: "warning" },
  SPARE_CPUS: { word: "Spare CPUs", tone: "neutral" },
  SPARE_GPUS: { word: "Spare GPUs", tone: "neutral" },
  SPARE_MEMORY: { word: "Spare memory", tone: "neutral" },
  SPARE_TIME: { word: "Spare time", tone: "neutral" },
};

/** Gives each of these jobs' flags, the gravest first. */
export function useFlags(jobs: JobView[]): (job: JobView) => Waster["flags"] {
  const ids = jobs.map((job) => job.id);
  const wasters = useSteady(useCall("ReadWaste", ids.length > 0 ? { jobs: ids } : undefined, 10_000)).data?.jobs;
  return (job) => (ids.includes(job.id) && wasters?.find(({ id }) => id === job.id)?.flags) || [];
}

export function WasteMarks({ flags }: { flags: Waster["flags"] }) {
  return flags.map(({ kind, words }) => (
    <span key={kind} title={words}>
      {" "}
      <Badge tone={MARKS[kind].tone}>{MARKS[kind].word}</Badge>
    </span>
  ));
}
