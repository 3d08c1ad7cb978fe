import "./controls.css";
import { useEffect, useRef, useState } from "preact/hooks";
import { count } from "./format";
import { visible } from "./text";

interface Choosing<T extends string> {
  label: string;
  /** What each value is called. */
  of: Partial<Record<T, string>>;
  value: T;
  onChange: (value: T) => void;
}

/** One of a few, all in view. */
export function Choice<T extends string>({ label, of, value, onChange }: Choosing<T>) {
  return (
    <div class="choice" role="group" aria-label={label}>
      {(Object.keys(of) as T[]).map((each) => (
        <button key={each} aria-pressed={each === value} onClick={() => onChange(each)}>
          {of[each]}
        </button>
      ))}
    </div>
  );
}

interface Picking {
  label: string;
  /** What the empty value is called, where there is one. */
  all?: string;
  of: string[];
  value: string;
  onChange: (value: string) => void;
}

/** One of many names. */
export function Pick({ label, all, of, value, onChange }: Picking) {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
      {all && <option value="">{all}</option>}
      {(value === "" || of.includes(value) ? of : [value, ...of]).map((name) => (
        <option key={name} value={name}>
          {visible(name)}
        </option>
      ))}
    </select>
  );
}

interface Paging {
  noun: string;
  skip: number;
  size: number;
  total: number;
  onChange: (skip: number) => void;
}

/** Nothing where all fits on one page. Its buttons are never disabled outright, which would drop the focus. */
export function Pager({ noun, skip, size, total, onChange }: Paging) {
  if (skip === 0 && total <= size) return null;
  const last = Math.max(0, Math.ceil(total / size) - 1) * size;
  const button = (word: string, to: number) => (
    <button aria-disabled={to === skip} onClick={() => onChange(to)}>
      {word}
    </button>
  );
  return (
    <div class="actions">
      <span class="muted" role="status">
        {noun} {count(Math.min(skip + 1, total))}–{count(Math.min(skip + size, total))} of {count(total)}
      </span>
      {button("Previous", Math.min(last, Math.max(0, skip - size)))}
      {button("Next", Math.min(last, skip + size))}
    </div>
  );
}

const TYPING_PAUSE = 200;

export function Search({ hint, value, onChange }: { hint: string; value: string; onChange: (words: string) => void }) {
  const [typed, setTyped] = useState(value);
  // What was sent comes back as the value a moment later, and must not replace what has been typed since.
  const agreed = useRef(value);
  useEffect(() => {
    if (value !== agreed.current) setTyped(value);
    agreed.current = value;
  }, [value]);
  useEffect(() => {
    if (typed === agreed.current) return undefined;
    const timer = setTimeout(() => {
      agreed.current = typed;
      onChange(typed);
    }, TYPING_PAUSE);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <input
      class="search"
      type="search"
      aria-label="Search"
      placeholder={hint}
      maxLength={200}
      value={typed}
      onInput={(event) => setTyped(event.currentTarget.value)}
    />
  );
}
