import "./picture.css";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { rove } from "./roving";

interface Props {
  label: string;
  /** Shown while nothing is pointed at. */
  hint: string;
  children: ComponentChildren;
}

/** Many small marks, and a line that reads out the label of the one under the pointer or in focus. */
export function Picture({ label, hint, children }: Props) {
  const [reading, setReading] = useState<string | null>(null);
  const read = ({ target }: Event) =>
    setReading((target as Element).closest("[data-stop], [role=img]")?.ariaLabel ?? null);
  return (
    <div
      role="group"
      aria-label={label}
      onKeyDown={rove}
      onPointerOver={read}
      onFocusIn={read}
      onPointerLeave={() => setReading(null)}
    >
      {children}
      <p class={reading ? "reading" : "reading muted"}>{reading ?? hint}</p>
    </div>
  );
}
