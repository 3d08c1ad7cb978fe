import type { Exit, JobView } from "#calls";
import { useEffect, useRef } from "preact/hooks";
import { useCall } from "../gateway/useCall";
import { bytes, duration, hostList, MEBIBYTE, moment, plural, timeLimit } from "../parts/format";
import { taskOf } from "../parts/jobs";
import { Loaded } from "../parts/Loaded";
import { Facts } from "../parts/Page";
import { visible } from "../parts/text";

/** What `karve explain` says. It costs the operator a plan, so it is renewed seldom unless the state changes. */
export function Explanation({ id, state, live }: { id: number; state: string; live: boolean }) {
  const explanation = useCall("Explain", { id }, live ? 15_000 : undefined);
  const explained = useRef(state);
  useEffect(() => {
    if (explained.current !== state) explanation.refresh();
    explained.current = state;
  }, [state]);
  return (
    <Loaded of={explanation}>
      {({ lines }) => (
        <div class="explanation">
          {lines.map((line, index) => (
            <p key={index}>{visible(line)}</p>
          ))}
        </div>
      )}
    </Loaded>
  );
}

export function Summary({ job, now }: { job: JobView; now: number }) {
  const { size, times } = job;
  const array = taskOf(job)?.array;
  const held = [
    plural(size.cpus, "CPU"),
    bytes(size.memory * MEBIBYTE),
    ...(size.gpus > 0 ? [plural(size.gpus, "GPU")] : []),
  ];
  return (
    <Facts
      of={{
        User: visible(job.owner.name),
        Account: visible(job.options.account ?? ""),
        Partition: visible(job.partition),
        Array: array && <a href={`#/jobs/${array}`}>{array}</a>,
        Request: held.join(", "),
        Nodes: job.nodes.length > 0 ? hostList(job.nodes) : size.nodes,
        "Time limit": timeLimit(job.timeLimit),
        "Run time": times.started && duration(runTime(job, times.started, now)),
        Submitted: moment(times.submitted),
        Started: times.started && moment(times.started),
        Ended: times.ended && moment(times.ended),
        Exit: job.exit && exitWords(job.exit),
        Restarts: job.restarts > 0 && job.restarts,
      }}
    />
  );
}

function runTime({ times }: JobView, started: number, now: number): number {
  const end = times.ended ?? now;
  return times.pauses.reduce((left, pause) => left - (pause.until - pause.from), end - started);
}

export function exitWords({ code, signal }: Exit): string {
  return signal === 0 ? `Code ${code}` : `Signal ${signal}`;
}
