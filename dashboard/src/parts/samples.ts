import type { Metric, Series } from "#calls";

/** The sum of those that were measured at each time. */
function sumOf(series: Series, ...metrics: Metric[]): (number | null)[] | undefined {
  const columns = metrics.map((metric) => series.columns[metric]).filter((column) => column !== undefined);
  return columns[0]?.map((_, at) =>
    columns.reduce<number | null>((sum, column) => {
      const value = column[at] ?? null;
      return value === null ? sum : (sum ?? 0) + value;
    }, null),
  );
}

/** The newest figure, which may be a step old since the last step is still filling. */
export function latest(series: Series | undefined, ...metrics: Metric[]): number | undefined {
  return (
    series &&
    sumOf(series, ...metrics)
      ?.slice(-2)
      .findLast((value) => value !== null)
  );
}
