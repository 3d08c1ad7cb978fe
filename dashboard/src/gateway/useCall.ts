import { useEffect, useState } from "preact/hooks";
import { type Arguments, call, CallError, type CallName, type Reply } from "./call";
import { backOff, isWanted, pause } from "./pace";

/** Neither is there while it loads. With both, the data is from before the error. */
export interface Query<T> {
  data?: T;
  error?: CallError;
  refresh: () => void;
}

interface Outcome<T> {
  question: string;
  data?: T;
  error?: CallError;
}

/** A page waits this many times as long as its last call took, so that a busy operator is asked less often. */
const PAUSE_PER_WORK = 5;

/**
 * Makes a call, and with `everyMs` keeps its reply fresh while the page is seen. A cluster that is down is asked until
 * it answers. Without arguments nothing is asked.
 */
export function useCall<N extends CallName>(
  name: N,
  args: Arguments<N> | undefined,
  everyMs?: number,
): Query<Reply<N>> {
  const question = JSON.stringify([name, args]);
  const [outcome, setOutcome] = useState<Outcome<Reply<N>>>();
  const [round, setRound] = useState(0);

  useEffect(() => {
    if (args === undefined) return undefined;
    const stop = new AbortController();
    const { signal } = stop;
    const settle = (next: { data: Reply<N> } | { error: CallError }) => {
      if (signal.aborted) return;
      setOutcome((last) => ({ question, data: last?.question === question ? last.data : undefined, ...next }));
    };
    void (async () => {
      for (let failures = 0; await isWanted(signal);) {
        const began = performance.now();
        try {
          settle({ data: await call(name, args, signal) });
          if (everyMs === undefined) return;
          failures = 0;
          await pause(Math.max(everyMs, PAUSE_PER_WORK * (performance.now() - began)), signal);
        } catch (thrown) {
          const error = CallError.of(thrown);
          settle({ error });
          if (everyMs === undefined && error.kind !== "UNAVAILABLE") return;
          await pause(Math.max(everyMs ?? 0, backOff(failures++)), signal);
        }
      }
    })();
    return () => stop.abort();
  }, [question, everyMs, round]);

  const current = outcome?.question === question ? outcome : undefined;
  return { data: current?.data, error: current?.error, refresh: () => setRound((last) => last + 1) };
}
