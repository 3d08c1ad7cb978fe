import type { ComponentChildren } from "preact";
import { useEffect, useId } from "preact/hooks";

interface Titled {
  title: string;
  /** What stands beside the title. */
  status?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Page({ title, status, actions, children }: Titled) {
  useEffect(() => {
    document.title = `${title} · Karve`;
  }, [title]);
  return (
    <div class="page">
      <header class="heading">
        <h1>{title}</h1>
        {status}
        <div class="actions">{actions}</div>
      </header>
      {children}
    </div>
  );
}

export function Card({ title, status, actions, children }: Titled) {
  const id = useId();
  return (
    <section class="card" aria-labelledby={id}>
      <header class="heading">
        <h2 id={id}>{title}</h2>
        {status}
        <div class="actions">{actions}</div>
      </header>
      {children}
    </section>
  );
}

/** Names and their values. One without a value is left out. */
export function Facts({ of }: { of: Record<string, ComponentChildren> }) {
  return (
    <dl class="facts">
      {Object.entries(of)
        .filter(([, value]) => value !== undefined && value !== "" && value !== false)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
