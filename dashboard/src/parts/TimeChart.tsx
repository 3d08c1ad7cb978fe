import type { Series } from "#calls";
import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { bytes, clock, MISSING, rate } from "./format";
import { colour, useTheme } from "./theme";

export interface Line {
  label: string;
  /** One for each time; null where nothing was measured, which leaves a gap. */
  values: (number | null)[];
  /** A request or a capacity, drawn dashed and grey. */
  limit?: boolean;
}

interface Props {
  /** What the chart shows, in a sentence, for those who cannot see it. */
  summary: string;
  times: number[];
  lines: Line[];
  /** With `bytes` or `rate`, the axis steps in powers of two. */
  format: (value: number) => string;
  height?: number;
  /** The least that the axis reaches. */
  ceiling?: number;
  /** Makes it a chart of two bars for each period, whose times are 0, 1, 2 and so on, and names those. */
  barsOf?: (index: number) => string;
}

const DASHES = [[], [7, 3], [2, 3], [9, 3, 2, 3]];
const POWERS_OF_TWO = Array.from({ length: 60 }, (_, power) => 2 ** power);
const DAY = 86_400_000;
const TICKS = [
  [28 * DAY, "{MMM} {YYYY}"],
  [DAY, "{D} {MMM}"],
  [60_000, "{HH}:{mm}", null, null, "\n{D} {MMM}", null, null, null, 1],
  [1, "{HH}:{mm}:{ss}"],
];

/** The middle of each step. */
export function timesOf(series: Series): number[] {
  const points = Object.values(series.columns)[0]?.length ?? 0;
  return Array.from({ length: points }, (_, index) => {
    const from = series.start + index * series.step;
    return (from + Math.min(from + series.step, series.end)) / 2;
  });
}

/** Curves over time from zero up. The arrow keys move the cursor, whose figures are in the legend. */
export function TimeChart(props: Props) {
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | undefined>(undefined);
  const theme = useTheme();
  const data: uPlot.AlignedData = [props.times, ...props.lines.map((line) => line.values)];

  useEffect(() => {
    const element = host.current;
    if (!element) return undefined;
    const chart = new uPlot(options(props, element.clientWidth), data, element);
    const sizes = new ResizeObserver(() => chart.setSize({ width: element.clientWidth, height: chart.height }));
    sizes.observe(element);
    plot.current = chart;
    return () => {
      sizes.disconnect();
      chart.destroy();
    };
  }, [theme, props.lines.map((line) => line.label).join()]);
  useEffect(() => plot.current?.setData(data), [props.times, props.lines]);

  const step = (event: KeyboardEvent) => {
    const chart = plot.current;
    const last = props.times.length - 1;
    const at = chart?.cursor.idx ?? last;
    const time = props.times[{ ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last }[event.key] ?? -1];
    if (!chart || time === undefined || event.altKey) return;
    event.preventDefault();
    chart.setCursor({ left: chart.valToPos(time, "x"), top: 0 });
  };
  return (
    <div
      class={props.barsOf ? "chart bars" : "chart"}
      ref={host}
      role="group"
      aria-label={props.summary}
      tabIndex={0}
      onKeyDown={step}
    />
  );
}

function options({ lines, format, height = 170, ceiling, barsOf }: Props, width: number): uPlot.Options {
  const grid = { stroke: colour("--line"), width: 1 };
  const axis = { stroke: colour("--muted"), font: `12px ${colour("--font")}`, ticks: { show: false } };
  // Away from the cursor the legend has the latest figures.
  const legend =
    (show: (value: number) => string) => (chart: uPlot, _: number | null, series: number, index: number | null) => {
      const value = chart.data[series]?.[index ?? chart.data[0].length - 1];
      return value === null || value === undefined ? MISSING : show(value);
    };
  return {
    width,
    height,
    ms: 1,
    padding: [8, 16, 0, 0],
    legend: {
      markers: {
        dash: (chart, series) => (chart.series[series]?.dash?.length ? "dashed" : "solid"),
      },
    },
    cursor: { y: false, drag: { x: false } },
    scales: {
      ...(barsOf && { x: { time: false, range: (_, first, last) => [first - 0.5, last + 0.5] } }),
      y: {
        range: (_, __, most: number | null) => [0, ceiling ? Math.max(ceiling, most ?? 0) : most ? 1.08 * most : 1],
      },
    },
    axes: [
      {
        ...axis,
        grid: { show: false },
        values: TICKS,
        space: 80,
        size: 38,
        ...(barsOf && { incrs: [1, 2, 3, 5, 10], size: 28, values: (_, ticks) => ticks.map(barsOf) }),
      },
      {
        ...axis,
        grid,
        size: 76,
        space: 32,
        values: (_, ticks) => ticks.map(format),
        ...((format === bytes || format === rate) && { incrs: POWERS_OF_TWO }),
      },
    ],
    series: [
      { label: barsOf ? "Period" : "At", value: legend(barsOf ?? ((time) => clock(time, Date.now()))) },
      ...lines.map((line, index) => {
        const stroke = colour(line.limit ? "--muted" : `--series-${(index % DASHES.length) + 1}`);
        return {
          label: line.label,
          value: legend(format),
          stroke,
          width: line.limit ? 1.5 : 2,
          dash: line.limit ? [5, 5] : DASHES[index % DASHES.length],
          fill: index === 0 && !line.limit ? `${stroke}22` : undefined,
          points: { show: (chart: uPlot) => !line.limit && chart.data[0].length < 3 },
          ...(barsOf && bars(index, stroke)),
        };
      }),
    ],
  };
}

/** The first line's bars are wide and solid, and the second's narrow and hollow upon them. */
function bars(index: number, stroke: string): uPlot.Series {
  const shape = uPlot.paths.bars?.({ size: index === 0 ? [0.7, 56] : [0.2, 16] });
  return {
    paths: shape,
    dash: [],
    width: 1,
    fill: index === 0 ? stroke : colour("--surface"),
    points: { show: false },
  };
}
