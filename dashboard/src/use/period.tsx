import type { Lookback } from "#calls";
import { useSettings } from "../address/settings";
import { Choice } from "../parts/Controls";
import { count } from "../parts/format";

/** The first is the default. */
const PERIODS: Record<Lookback, string> = { MONTH: "30 days", DAY: "Day", WEEK: "Week", YEAR: "Year" };

/** The period that the page is about, and the buttons that choose another. */
export function usePeriod() {
  const settings = useSettings();
  const period = settings.oneOf("period", PERIODS);
  const { DAY, WEEK, MONTH, YEAR } = PERIODS;
  const chooser = (
    <Choice
      label="Period"
      of={{ DAY, WEEK, MONTH, YEAR }}
      value={period}
      onChange={(value) => settings.change({ period: value })}
    />
  );
  return { period, chooser };
}

export function hours(seconds: number): string {
  return seconds > 0 && seconds < 36 ? "< 0.01" : count(seconds / 3600);
}
