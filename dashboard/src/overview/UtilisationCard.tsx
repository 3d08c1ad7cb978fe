import type { Amounts, Period } from "#calls";
import { useSettings } from "../address/settings";
import { useCall } from "../gateway/useCall";
import { Choice } from "../parts/Controls";
import { shareOf } from "../parts/Figures";
import { percent } from "../parts/format";
import { Empty, Loaded } from "../parts/Loaded";
import { Card } from "../parts/Page";
import { TimeChart } from "../parts/TimeChart";

const RESOURCES = { cpus: "CPUs", gpus: "GPUs", megabytes: "Memory" } satisfies Partial<Record<keyof Amounts, string>>;
const UNITS = { days: "Days", months: "Months" };
const NAMES = {
  days: new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" }),
  months: new Intl.DateTimeFormat("en-GB", { month: "short", year: "numeric", timeZone: "UTC" }),
};

export function UtilisationCard() {
  const settings = useSettings();
  const [unit, resource] = [settings.oneOf("by", UNITS), settings.oneOf("of", RESOURCES)];
  const utilisation = useCall("ReadUtilisation", { byMonth: unit === "months" }, 60_000);
  return (
    <Card
      title="Utilisation"
      actions={
        <>
          <Choice label="Resource" of={RESOURCES} value={resource} onChange={(of) => settings.change({ of })} />
          <Choice label="Period" of={UNITS} value={unit} onChange={(by) => settings.change({ by })} />
        </>
      }
    >
      <div class="utilisation">
        <Loaded of={utilisation}>{({ periods }) => <Bars periods={periods} resource={resource} unit={unit} />}</Loaded>
      </div>
    </Card>
  );
}

function Bars({
  periods,
  resource,
  unit,
}: {
  periods: Period[];
  resource: keyof typeof RESOURCES;
  unit: keyof typeof UNITS;
}) {
  const shares = (part: "used" | "out") =>
    periods.map((period) => shareOf(period[part][resource], period.capacity[resource]) ?? null);
  if (shares("used").every((share) => share === null))
    return <Empty>The cluster has had no {RESOURCES[resource]} in this time.</Empty>;
  // A chart keeps the names that it was made with, so it is made anew when the periods move on.
  return (
    <TimeChart
      key={`${unit} ${periods[0]?.from ?? ""}`}
      summary={`The share of the ${RESOURCES[resource]} that jobs held, by ${unit}`}
      times={[...periods.keys()]}
      lines={[
        { label: "Held by jobs", values: shares("used") },
        { label: "Out of service", values: shares("out") },
      ]}
      format={percent}
      ceiling={1}
      barsOf={(index) => NAMES[unit].format(periods[index]?.from)}
    />
  );
}
