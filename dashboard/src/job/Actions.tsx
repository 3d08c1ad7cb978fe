import type { JobChange, JobView } from "#calls";
import { useId, useRef, useState } from "preact/hooks";
import { call, CallError, jobFilter, retryKey } from "../gateway/call";
import { LIVE } from "../parts/jobs";
import { Failed } from "../parts/Loaded";

interface Props {
  id: number;
  noun: "job" | "array";
  /** The job, or the array's tasks. */
  lines: JobView[];
  onChange: () => void;
}

/** Hold, release and cancel. Whether they are allowed is the gateway's to say. */
export function Actions({ id, noun, lines, onChange }: Props) {
  const [error, setError] = useState<CallError>();
  const question = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const waiting = lines.filter((job) => job.phase === "PENDING");
  const held = waiting.some((job) => job.reason.startsWith("JobHeld"));

  const change = async (kind: JobChange) => {
    question.current?.close();
    setError(undefined);
    try {
      const { failures } = await call("ChangeJobs", {
        key: retryKey(),
        filter: jobFilter({ ids: [id] }),
        change: kind,
        fields: {},
      });
      const problem = failures[0]?.problem;
      if (problem) setError(new CallError(problem.kind, problem.message));
    } catch (thrown) {
      setError(CallError.of(thrown));
    }
    onChange();
  };

  return (
    <>
      {error && <Failed error={error} />}
      {waiting.length > 0 && (
        <button onClick={() => void change(held ? "RELEASE" : "HOLD")}>{held ? "Release" : "Hold"}</button>
      )}
      {lines.some((job) => LIVE.includes(job.phase)) && (
        <button class="danger" onClick={() => question.current?.showModal()}>
          Cancel {noun}
        </button>
      )}
      <dialog ref={question} aria-labelledby={heading}>
        <h2 id={heading}>
          Cancel {noun} {id}?
        </h2>
        <p>What runs is stopped, and what waits will not start. Output is kept.</p>
        <div class="actions">
          <button onClick={() => question.current?.close()}>Keep it</button>
          <button class="danger" onClick={() => void change("CANCEL")}>
            Yes, cancel it
          </button>
        </div>
      </dialog>
    </>
  );
}
