import type { Metric, NodeDetail, Series } from "#calls";
import { useSettings } from "../address/settings";
import { useCall } from "../gateway/useCall";
import { useSteady } from "../gateway/useSteady";
import { Choice } from "../parts/Controls";
import { bytes, count, MEBIBYTE, rate, watts } from "../parts/format";
import { Empty, Loaded } from "../parts/Loaded";
import { Card } from "../parts/Page";
import { type Line, TimeChart, timesOf } from "../parts/TimeChart";

const HOUR = 3_600_000;
const SPANS = { hour: HOUR, day: 24 * HOUR, week: 7 * 24 * HOUR, month: 30 * 24 * HOUR };
const WORDS = { hour: "Hour", day: "Day", week: "Week", month: "Month" };

interface Curves {
  title: string;
  lines: Partial<Record<Metric, string>>;
  format: (value: number) => string;
  /** What the node has. */
  size?: number;
}

function curvesOf({ node: { hardware } }: NodeDetail): Curves[] {
  const gpus = hardware.gpus.filter((gpu) => !gpu.retired).length;
  return [
    { title: "CPU", lines: { CPU: "Busy threads", LOAD: "Load average" }, format: count },
    { title: "Memory", lines: { MEMORY: "In use" }, format: bytes, size: hardware.memory * MEBIBYTE },
    ...(gpus > 0
      ? [
          { title: "GPUs", lines: { GPU: "Busy" }, format: count, size: gpus },
          { title: "GPU memory", lines: { GPU_MEMORY: "In use" }, format: bytes },
        ]
      : []),
    { title: "Disks", lines: { DISK_READ: "Read", DISK_WRITE: "Written" }, format: rate },
    { title: "Network", lines: { NETWORK_IN: "In", NETWORK_OUT: "Out" }, format: rate },
    { title: "InfiniBand", lines: { INFINIBAND_IN: "In", INFINIBAND_OUT: "Out" }, format: rate },
    { title: "Power", lines: { POWER: "Drawn" }, format: watts },
  ];
}

export function NodeCurves({ detail }: { detail: NodeDetail }) {
  const settings = useSettings();
  const span = settings.oneOf("span", SPANS);
  const series = useSteady(useCall("ReadNodeSeries", { node: detail.node.name, span: SPANS[span] }, 10_000));
  return (
    <Card
      title="Use"
      actions={<Choice label="Span" of={WORDS} value={span} onChange={(value) => settings.change({ span: value })} />}
    >
      <Loaded of={series}>{(data) => <Charts series={data} all={curvesOf(detail)} />}</Loaded>
    </Card>
  );
}

function Charts({ series, all }: { series: Series; all: Curves[] }) {
  const times = timesOf(series);
  const charts = all.map((curves) => ({
    ...curves,
    drawn: Object.entries(curves.lines).flatMap(([metric, label]): Line[] => {
      const values = series.columns[metric as Metric];
      return values ? [{ label, values }] : [];
    }),
  }));
  const missing = charts.filter((chart) => chart.drawn.length === 0);
  if (missing.length === charts.length) return <Empty>The node has sent no samples in this time.</Empty>;
  return (
    <>
      <div class="thirds">
        {charts
          .filter((chart) => chart.drawn.length > 0)
          .map(({ title, drawn, format, size }) => (
            <section key={title}>
              <h3>{title}</h3>
              <TimeChart
                summary={`${title} over time`}
                times={times}
                lines={size ? [...drawn, { label: "Installed", values: times.map(() => size), limit: true }] : drawn}
                format={format}
                height={140}
              />
            </section>
          ))}
      </div>
      {missing.length > 0 && (
        <p class="muted note">Not measured on this node: {missing.map((chart) => chart.title).join(", ")}.</p>
      )}
    </>
  );
}
