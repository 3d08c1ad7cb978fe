import "./figures.css";
import type { ComponentChildren } from "preact";
import { MISSING, percent } from "./format";

export function cssShare(share: number): string {
  return `${100 * Math.min(1, Math.max(0, share))}%`;
}

/** Absent unless both are known, and there is a whole. */
export function shareOf(part: number | undefined, whole: number | undefined): number | undefined {
  return part === undefined || !whole ? undefined : part / whole;
}

/** A bar with its figure beside it. */
export function Meter({ share }: { share: number | undefined }) {
  return (
    <span class="meter">
      <span class={share === undefined ? undefined : "track"}>
        <span style={{ width: cssShare(share ?? 0) }} />
      </span>
      {share === undefined ? <Missing /> : <span>{percent(share)}</span>}
    </span>
  );
}

export function Missing() {
  return (
    <span class="muted" role="img" aria-label="not measured" title="Not measured">
      {MISSING}
    </span>
  );
}

interface Figure {
  title: string;
  /** Absent where it was not measured. */
  value: string | undefined;
  unit?: string;
  share?: number;
  children?: ComponentChildren;
}

/** One figure to take in at a glance. Several stand side by side in a `tiles`. */
export function Tile({ title, value, unit, share, children }: Figure) {
  return (
    <section class="card tile" aria-label={title}>
      <h2>{title}</h2>
      {value === undefined ? (
        <p class="muted absent">Not measured</p>
      ) : (
        <p>
          <strong>{value}</strong> <span class="muted">{unit}</span>
        </p>
      )}
      {share !== undefined && <Meter share={share} />}
      <p class="muted note">{children}</p>
    </section>
  );
}
