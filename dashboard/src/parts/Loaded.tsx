import type { ComponentChildren } from "preact";
import type { CallError } from "../gateway/call";
import type { Query } from "../gateway/useCall";
import { visibleLines } from "./text";

/** Shows that a call is under way, then its reply or its error. A reply stays in view while it cannot be renewed. */
export function Loaded<T>({
  of,
  children,
}: {
  of: Omit<Query<T>, "refresh">;
  children: (data: T) => ComponentChildren;
}) {
  return (
    <>
      {of.error && <Failed error={of.error} stale={of.data !== undefined} />}
      {of.data !== undefined ? children(of.data) : !of.error && <Loading />}
    </>
  );
}

function Loading() {
  return (
    <p class="loading" role="status" aria-busy="true">
      Loading…
    </p>
  );
}

export function Failed({ error, stale }: { error: CallError; stale?: boolean }) {
  const signIn = `login?then=${encodeURIComponent(location.hash.slice(1))}`;
  return (
    <Notice tone={stale ? "warning" : "bad"}>
      {stale && "What you see may be out of date. "}
      {visibleLines(error.message)} {error.kind === "SIGNED_OUT" && <a href={signIn}>Sign in</a>}
    </Notice>
  );
}

export function Notice({ tone, children }: { tone: "good" | "warning" | "bad"; children: ComponentChildren }) {
  return (
    <p class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      {children}
    </p>
  );
}

/** Says that there is nothing to show, and why. */
export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="empty">{children}</p>;
}
