import "./queue.css";
import type { ExpectedStart, JobView, QueueOrder, QueuePage } from "#calls";
import { useCall } from "../gateway/useCall";
import { useSteady } from "../gateway/useSteady";
import { PhaseBadge } from "../parts/Badge";
import { clock, count, duration, hostList, timeLimit } from "../parts/format";
import { jobLink, jobName } from "../parts/jobs";
import { visible } from "../parts/text";
import { useFlags, WasteMarks } from "../parts/waste";

/** The heading that sorts by each. */
export const ORDERS: Record<QueueOrder, string> = {
  TURN: "State",
  ID: "Job",
  NAME: "Name",
  USER: "User",
  PARTITION: "Partition",
  CPUS: "CPUs",
  TIME_LIMIT: "Limit",
  SUBMITTED: "Time",
  REASON: "Nodes or reason",
};

interface Sorting {
  order: QueueOrder;
  descending: boolean;
  onChange: (order: QueueOrder, descending: boolean) => void;
}

export function QueueTable({ page: { jobs, now }, sorting }: { page: QueuePage; sorting?: Sorting }) {
  const waiting = jobs.filter((job) => job.phase === "PENDING").map((job) => job.id);
  const starts = useSteady(useCall("EstimateStarts", waiting.length > 0 ? { jobs: waiting } : undefined, 15_000)).data
    ?.starts;
  const flagsOf = useFlags(jobs.filter((job) => job.phase === "RUNNING"));
  const heading = (order: QueueOrder, style?: string) => <Heading order={order} sorting={sorting} style={style} />;
  return (
    <table class="queue">
      <thead>
        <tr>
          {heading("ID")}
          {heading("NAME")}
          {heading("USER")}
          {heading("PARTITION")}
          {heading("TURN")}
          {heading("CPUS", "number")}
          {heading("TIME_LIMIT", "number")}
          {heading("SUBMITTED")}
          {heading("REASON", "rest")}
        </tr>
      </thead>
      <tbody>
        {jobs.map((job) => (
          <tr key={job.id}>
            <td class="cut">
              <a href={jobLink(job)}>{jobName(job)}</a>
            </td>
            <td class="cut" title={visible(job.name)}>
              {visible(job.name)}
            </td>
            <td class="cut">{visible(job.owner.name)}</td>
            <td class="cut">{visible(job.partition)}</td>
            <td>
              <PhaseBadge phase={job.phase} />
              <WasteMarks flags={flagsOf(job).slice(0, 1)} />
            </td>
            <td class="number">{count(job.size.cpus)}</td>
            <td class="number">{timeLimit(job.timeLimit)}</td>
            <td>
              {timeOf(
                job,
                now,
                starts?.find((start) => start.job === job.id),
              )}
            </td>
            <Whereabouts job={job} />
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Heading({ order, sorting, style }: { order: QueueOrder; sorting?: Sorting; style?: string }) {
  if (!sorting) return <th class={style}>{ORDERS[order]}</th>;
  const chosen = sorting.order === order;
  return (
    <th class={style} aria-sort={chosen ? (sorting.descending ? "descending" : "ascending") : undefined}>
      <button onClick={() => sorting.onChange(order, chosen && !sorting.descending)}>{ORDERS[order]}</button>
    </th>
  );
}

function timeOf({ times, phase }: JobView, now: number, start: ExpectedStart | undefined) {
  if (times.ended !== undefined) return `Ended ${clock(times.ended, now)}`;
  if (phase !== "PENDING" && times.started !== undefined) return `Began ${duration(now - times.started)} ago`;
  if (!start) return <span class="muted">Has waited {duration(now - times.submitted)}</span>;
  return `Starts ${start.reserved ? "by" : "about"} ${clock(start.at, now)}`;
}

function Whereabouts({ job }: { job: JobView }) {
  if (job.nodes.length > 0 && job.reason === "None") return <td class="cut rest">{hostList(job.nodes, 4)}</td>;
  return (
    <td class="cut rest" title={visible(job.message)}>
      {job.reason !== "None" && visible(job.reason)} <span class="muted">{visible(job.message)}</span>
    </td>
  );
}
