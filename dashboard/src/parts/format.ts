/** Stands for a figure that was not measured. */
export const MISSING = "–";

const UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const SHORT = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 3,
  maximumFractionDigits: 2,
  roundingPriority: "lessPrecision",
});
const MOMENT = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium" });

export const MEBIBYTE = 2 ** 20;

/** As in 0.25, 12.5 or 12,345. */
export function count(value: number): string {
  return (Math.abs(value) >= 100 ? WHOLE : SHORT).format(value);
}

/** As in "1 node" or "2 nodes". */
export function plural(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function bytes(value: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(value, 1)) / 10), UNITS.length - 1);
  return `${count(value / 1024 ** power)} ${UNITS[power] ?? ""}`;
}

export function rate(bytesPerSecond: number): string {
  return `${bytes(bytesPerSecond)}/s`;
}

export function watts(value: number): string {
  return `${count(value)} W`;
}

export function percent(share: number): string {
  return `${WHOLE.format(100 * share)} %`;
}

/** The two largest units, as in "3 h 20 min". */
export function duration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const parts = [
    [Math.floor(seconds / 86_400), "d"],
    [Math.floor(seconds / 3600) % 24, "h"],
    [Math.floor(seconds / 60) % 60, "min"],
    [seconds % 60, "s"],
  ] as const;
  const first = parts.findIndex(([amount]) => amount > 0);
  if (first < 0) return "0 s";
  return parts
    .slice(first, first + 2)
    .filter(([amount]) => amount > 0)
    .map((part) => part.join(" "))
    .join(" ");
}

/** In the reader's zone. */
export function moment(ms: number): string {
  return MOMENT.format(ms);
}

/** The first few names, and how many more there are. */
export function hostList(nodes: string[], most = 6): string {
  const shown = nodes.slice(0, most).join(", ");
  return nodes.length > most ? `${shown} and ${count(nodes.length - most)} more` : shown;
}

const TIME_OF_DAY = new Intl.DateTimeFormat("en-GB", { timeStyle: "short" });
const DATE = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short" });

export function day(ms: number): string {
  return DATE.format(ms);
}

/** To the minute, and with its date unless that is today. */
export function clock(ms: number, now: number): string {
  const today = new Date(ms).toDateString() === new Date(now).toDateString();
  return today ? TIME_OF_DAY.format(ms) : `${day(ms)} ${TIME_OF_DAY.format(ms)}`;
}

export function timeLimit(seconds: number): string {
  return seconds === 0 ? "None" : duration(1000 * seconds);
}

/** As sbatch's --time takes it: 1:30:00 or 2-0:00:00. */
export function timeOption(seconds: number): string {
  const days = Math.floor(seconds / 86_400);
  const two = (amount: number) => String(Math.floor(amount) % 60).padStart(2, "0");
  return `${days > 0 ? `${days}-` : ""}${Math.floor(seconds / 3600) % 24}:${two(seconds / 60)}:${two(seconds)}`;
}
