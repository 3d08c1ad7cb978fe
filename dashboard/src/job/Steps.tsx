import type { JobRecord, Meter, Usage } from "#calls";
import { useCall } from "../gateway/useCall";
import { PhaseBadge } from "../parts/Badge";
import { bytes, count, duration, hostList, MISSING } from "../parts/format";
import { Card } from "../parts/Page";
import { visible } from "../parts/text";
import { exitWords } from "./Summary";

const MOST = 200;

/** The recorded steps, and while the job runs what its nodes say of them. */
export function Steps({ record, now }: { record: JobRecord; now: number }) {
  const running = record.job.phase === "RUNNING";
  const measured = useCall("MeasureJob", running ? { id: record.job.id } : undefined, 5000);
  const steps = measured.data?.records[0]?.steps ?? record.steps;
  if (steps.length === 0) return null;
  return (
    <Card
      title="Steps"
      status={
        steps.length > MOST && (
          <span class="muted">
            The last {MOST} of {count(steps.length)}
          </span>
        )
      }
    >
      <table>
        <thead>
          <tr>
            <th>Step</th>
            <th>Name</th>
            <th>State</th>
            <th>Nodes</th>
            {["Tasks", "CPUs", "Run time", "CPU time", "Peak memory", "Exit"].map((name) => (
              <th key={name} class="number">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {steps.slice(-MOST).map((step) => (
            <tr key={step.id}>
              <td>{step.id}</td>
              <td class="wraps">{visible(step.name)}</td>
              <td>
                <PhaseBadge phase={step.phase} />
              </td>
              <td>{hostList(step.nodes)}</td>
              <td class="number">{count(step.tasks)}</td>
              <td class="number">{count(step.cpus)}</td>
              <td class="number">{duration((step.ended ?? now) - step.started)}</td>
              <td class="number">
                {total(step.usage, ["USER_CPU", "SYSTEM_CPU"], (micros) => duration(micros / 1000))}
              </td>
              <td class="number">{total(step.usage, ["PEAK_MEMORY"], bytes)}</td>
              <td class="number">{step.exit ? exitWords(step.exit) : MISSING}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}

function total(usage: Usage, meters: Meter[], format: (sum: number) => string): string {
  const sum = meters.reduce((sofar, meter) => sofar + (usage.figures[meter]?.total ?? NaN), 0);
  return Number.isNaN(sum) ? MISSING : format(sum);
}
