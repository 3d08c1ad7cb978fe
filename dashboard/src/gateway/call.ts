import type { Calls, JobFilter, Kind, Problem } from "#calls";
import { key } from "./key";

export type CallName = keyof Calls;
export type Arguments<N extends CallName> = Calls[N]["call"];
export type Reply<N extends CallName> = Calls[N]["reply"];

/** NO_KEY comes from `karve dashboard`, and SIGNED_OUT from behind an Ingress. */
export type Failure = Kind | "NO_KEY" | "SIGNED_OUT";

/** A call that was not carried out. Its message is for the user. */
export class CallError extends Error {
  constructor(
    readonly kind: Failure,
    message: string,
  ) {
    super(message);
  }

  static of(thrown: unknown): CallError {
    return thrown instanceof CallError ? thrown : new CallError("INTERNAL", String(thrown));
  }
}

const UNREACHABLE =
  "The dashboard's server does not answer. If you started it with karve dashboard, that may have ended.";

/** Makes one call of the gateway, as the person who opened the dashboard. */
export async function call<N extends CallName>(name: N, args: Arguments<N>, signal?: AbortSignal): Promise<Reply<N>> {
  let response: Response;
  let body: unknown;
  try {
    response = await fetch(`api/${name}`, {
      method: "POST",
      headers: { "Content-Type": "application/json", "Karve-Key": key() },
      body: JSON.stringify(args),
      signal,
    });
    body = await response.json();
  } catch {
    throw new CallError("UNAVAILABLE", UNREACHABLE);
  }
  if (response.ok) return body as Reply<N>;
  const problem = body as Problem;
  if (response.status !== 401) throw new CallError(problem.kind, problem.message);
  throw new CallError(
    response.headers.get("WWW-Authenticate") === "Karve-Key" ? "NO_KEY" : "SIGNED_OUT",
    problem.message,
  );
}

/** Makes a repeated submission or change count once. */
export function retryKey(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Picks the jobs that match every list that is given. */
export function jobFilter(lists: Partial<JobFilter> = {}): JobFilter {
  return {
    ids: [],
    users: [],
    names: [],
    partitions: [],
    accounts: [],
    phases: [],
    nodes: [],
    tasks: [],
    qos: [],
    reservations: [],
    ...lists,
  };
}
