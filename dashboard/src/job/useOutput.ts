import { useEffect, useState } from "preact/hooks";
import { call, CallError } from "../gateway/call";
import { backOff, isWanted, pause } from "../gateway/pace";
import { LIVE } from "../parts/jobs";

/** The most that one call gives. */
const PIECE = 1 << 20;
const KEPT = 128 << 10;
const BETWEEN_READS_MS = 500;

export interface Tail {
  text: string;
  /** Whether there is more before the text. */
  cut: boolean;
  done: boolean;
}

export function decodeBase64(text: string): Uint8Array {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

/** Follows the end of a job's output. It starts afresh with each attempt. */
export function useOutput(id: number, stderr: boolean, attempt: number): { data?: Tail; error?: CallError } {
  const [state, setState] = useState<{ data?: Tail; error?: CallError }>({});
  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    const read = async (offset: number, follow: boolean) => {
      const { bytes, phase } = await call("ReadOutput", { id, stderr, offset, follow }, signal);
      return { bytes: decodeBase64(bytes), phase };
    };
    void (async () => {
      const decoder = new TextDecoder();
      let data: Tail | undefined;
      for (let offset = 0, failures = 0; !data?.done && (await isWanted(signal));) {
        try {
          const { bytes, phase } = await read(offset, data !== undefined);
          if (bytes.length >= PIECE) {
            offset = (await findEnd(offset, async (at) => (await read(at, false)).bytes.length)) - KEPT;
            data = { text: "", cut: true, done: false };
            continue;
          }
          offset += bytes.length;
          failures = 0;
          const text = (data?.text ?? "") + decoder.decode(bytes, { stream: true });
          data = {
            text: text.slice(-KEPT),
            cut: text.length > KEPT || data?.cut === true,
            done: bytes.length === 0 && !LIVE.includes(phase),
          };
          setState({ data });
          await pause(BETWEEN_READS_MS, signal);
        } catch (thrown) {
          if (signal.aborted) return;
          const error = CallError.of(thrown);
          setState({ data, error });
          if (error.kind !== "UNAVAILABLE") return;
          await pause(backOff(failures++), signal);
        }
      }
    })();
    return () => stop.abort();
  }, [id, stderr, attempt]);
  return state;
}

/** Finds the size of a file that has a whole piece at `from`, by leaps and then by halving, without reading it all. */
async function findEnd(from: number, lengthAt: (offset: number) => Promise<number>): Promise<number> {
  let [reached, beyond] = [from + PIECE, Infinity];
  for (let leap = 0; reached < beyond; leap = 4 * leap + PIECE) {
    const probe = reached + Math.min(leap, Math.floor((beyond - reached) / 2));
    const length = await lengthAt(probe);
    if (length === 0) beyond = probe;
    else if (length < PIECE) return probe + length;
    else reached = probe + length;
  }
  return reached;
}
