import type { JobSeries, JobView, Metric } from "#calls";
import { useCall } from "../gateway/useCall";
import { bytes, count, percent, rate, watts } from "../parts/format";
import { LIVE } from "../parts/jobs";
import { Empty, Loaded } from "../parts/Loaded";
import { Card } from "../parts/Page";
import { type Line, TimeChart, timesOf } from "../parts/TimeChart";

interface Curve {
  title: string;
  /** The first is set against the request, where there is one. */
  lines: [Metric, string][];
  format: (value: number) => string;
}

const CURVES: Curve[] = [
  { title: "CPUs", lines: [["CPU", "Busy"]], format: count },
  { title: "Memory", lines: [["MEMORY", "Used"]], format: bytes },
  { title: "GPUs", lines: [["GPU", "Busy"]], format: count },
  { title: "GPU memory", lines: [["GPU_MEMORY", "Used"]], format: bytes },
  {
    title: "Disk",
    lines: [
      ["DISK_READ", "Read"],
      ["DISK_WRITE", "Written"],
    ],
    format: rate,
  },
  {
    title: "Network",
    lines: [
      ["NETWORK_IN", "In"],
      ["NETWORK_OUT", "Out"],
    ],
    format: rate,
  },
  {
    title: "InfiniBand",
    lines: [
      ["INFINIBAND_IN", "In"],
      ["INFINIBAND_OUT", "Out"],
    ],
    format: rate,
  },
  { title: "Power", lines: [["POWER", "Drawn"]], format: watts },
];

export function Use({ job }: { job: JobView }) {
  const live = LIVE.includes(job.phase);
  const samples = useCall("ReadJobSeries", { id: job.id }, live ? 5000 : undefined);
  return (
    <Card title="Use against request">
      <Loaded of={samples}>
        {(data) =>
          timesOf(data.series).length === 0 ? (
            <Empty>
              {live ? "The first samples are on their way." : "No samples are kept of this job. A short job has none."}
            </Empty>
          ) : (
            <Curves {...data} />
          )
        }
      </Loaded>
    </Card>
  );
}

function Curves(data: JobSeries) {
  const { series, request } = data;
  const isAsked = (curve: Curve) => curve.lines.some(([metric]) => request[metric]);
  const isMeasured = (curve: Curve) => curve.lines.some(([metric]) => series.columns[metric]);
  const isUsed = (curve: Curve) => curve.lines.some(([metric]) => series.columns[metric]?.some(Boolean));
  const note = (words: string, curves: Curve[]) =>
    curves.length > 0 && `${words}: ${curves.map(({ title }) => title).join(", ")}. `;
  const drawn = CURVES.filter((curve) => isMeasured(curve) && (isAsked(curve) || isUsed(curve)));
  const others = CURVES.filter((curve) => !drawn.includes(curve) && (request.GPU || !curve.title.startsWith("GPU")));
  return (
    <>
      <div class="curves">
        {drawn.map((curve) => (
          <Figure key={curve.title} curve={curve} {...data} />
        ))}
      </div>
      <p class="muted">
        {note("Not used", others.filter(isMeasured))}
        {note(
          "Not measured",
          others.filter((curve) => !isMeasured(curve)),
        )}
      </p>
    </>
  );
}

function Figure({ curve, series, request }: JobSeries & { curve: Curve }) {
  const times = timesOf(series);
  const lines: Line[] = curve.lines.map(([metric, label]) => ({
    label,
    values: series.columns[metric] ?? times.map(() => null),
  }));
  const asked = curve.lines.map(([metric]) => request[metric]).find(Boolean);
  const known = lines[0]?.values.filter((value) => value !== null) ?? [];
  const isPeak = curve.format === bytes;
  const figure = isPeak ? Math.max(...known) : known.reduce((sum, value) => sum + value, 0) / known.length;
  const verdict =
    asked && known.length > 0 ? `${percent(figure / asked)} of the request ${isPeak ? "at most" : "on average"}` : "";
  if (asked) lines.push({ label: "Requested", values: times.map(() => asked), limit: true });
  return (
    <div>
      <div class="heading">
        <h3>{curve.title}</h3>
        <span class="muted">{verdict}</span>
      </div>
      <TimeChart summary={`${curve.title} over time. ${verdict}`} times={times} lines={lines} format={curve.format} />
    </div>
  );
}
