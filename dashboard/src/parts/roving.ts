/** Spread on the links of a picture, of which only the first is a stop for Tab. The arrow keys lead to the others. */
export function stop(isFirst: boolean) {
  return { tabIndex: isFirst ? 0 : -1, "data-stop": "" };
}

/** The nearest stop above or below. */
function across(from: HTMLElement, stops: HTMLElement[], down: boolean): HTMLElement | undefined {
  const here = from.getBoundingClientRect();
  const distance = (other: HTMLElement) => {
    const there = other.getBoundingClientRect();
    const rise = down ? there.top - here.bottom : here.top - there.bottom;
    return rise < -1 ? Infinity : rise + Math.abs(there.left - here.left);
  };
  const distances = stops.map(distance);
  const least = distances.reduce((one, other) => Math.min(one, other));
  return least === Infinity ? undefined : stops[distances.indexOf(least)];
}

/** For the picture's onKeyDown. */
export function rove(event: KeyboardEvent): void {
  const stops = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>("[data-stop]")];
  const from = event.target as HTMLElement;
  const at = stops.indexOf(from);
  const moves: Record<string, () => HTMLElement | undefined> = {
    ArrowLeft: () => stops[at - 1],
    ArrowRight: () => stops[at + 1],
    ArrowUp: () => across(from, stops, false),
    ArrowDown: () => across(from, stops, true),
    Home: () => stops[0],
    End: () => stops.at(-1),
  };
  const move = moves[event.key];
  if (!move || at < 0 || event.altKey) return;
  event.preventDefault();
  move()?.focus();
}
