import "./job.css";
import type { JobRecord, JobView, Phase } from "#calls";
import { useEffect, useState } from "preact/hooks";
import { jobFilter } from "../gateway/call";
import { reaches, useIdentity } from "../gateway/identity";
import { useCall } from "../gateway/useCall";
import { PhaseBadge } from "../parts/Badge";
import { jobName, LIVE, taskOf } from "../parts/jobs";
import { JobTable } from "../parts/JobTable";
import { Empty, Loaded } from "../parts/Loaded";
import { Card, Page } from "../parts/Page";
import { visible } from "../parts/text";
import { useFlags, WasteMarks } from "../parts/waste";
import { Actions } from "./Actions";
import { Files } from "./Files";
import { Steps } from "./Steps";
import { Explanation, Summary } from "./Summary";
import { Use } from "./Use";

const LIVE_MS = 2000;
/** A job that has ended may yet be requeued. */
const ENDED_MS = 30_000;

export function JobPage({ id }: { id: string }) {
  const number = /^[1-9]\d{0,14}$/.test(id) ? Number(id) : undefined;
  const [everyMs, setEveryMs] = useState(LIVE_MS);
  const history = useCall(
    "History",
    number === undefined ? undefined : { filter: jobFilter({ ids: [number] }), allAttempts: false },
    everyMs,
  );
  const records = history.data?.records;
  const ended = records?.every(({ job }) => !LIVE.includes(job.phase));
  useEffect(() => setEveryMs(ended ? ENDED_MS : LIVE_MS), [ended]);

  const first = records?.[0];
  if (number === undefined || (records && !first)) {
    return (
      <Page title="No such job">
        <Empty>There is no job {visible(id)}, and no record of one.</Empty>
      </Page>
    );
  }
  return (
    <Loaded of={history}>
      {({ now, records: all, next }) =>
        first &&
        (taskOf(first.job)?.array === number || first.job.options.array !== undefined ? (
          <ArrayPage
            id={number}
            first={first.job}
            tasks={all.map(({ job }) => job)}
            whole={!next}
            onChange={history.refresh}
          />
        ) : (
          <SingleJob record={first} now={now} onChange={history.refresh} />
        ))
      }
    </Loaded>
  );
}

function SingleJob({ record, now, onChange }: { record: JobRecord; now: number; onChange: () => void }) {
  const { job } = record;
  const allowed = reaches(useIdentity(), job.owner);
  const started = job.times.started !== undefined && job.nodes.length > 0;
  const flagsOf = useFlags(started ? [job] : []);
  return (
    <Page
      title={`Job ${jobName(job)}: ${visible(job.name)}`}
      status={
        <>
          <span role="status">
            <PhaseBadge phase={job.phase} />
          </span>
          <WasteMarks flags={flagsOf(job)} />
        </>
      }
      actions={allowed && <Actions id={job.id} noun="job" lines={[job]} onChange={onChange} />}
    >
      <Card title="Summary">
        <Explanation id={job.id} state={job.phase + job.reason} live={LIVE.includes(job.phase)} />
        <Summary job={job} now={now} />
      </Card>
      {started && <Use job={job} />}
      <Files job={job} allowed={allowed} />
      {started && <Steps record={record} now={now} />}
    </Page>
  );
}

interface ArrayProps {
  id: number;
  first: JobView;
  tasks: JobView[];
  /** Whether the tasks are all of them, and not only the first page. */
  whole: boolean;
  onChange: () => void;
}

function ArrayPage({ id, first, tasks, whole, onChange }: ArrayProps) {
  const allowed = reaches(useIdentity(), first.owner);
  const listing = useCall(
    "ListJobs",
    whole ? undefined : { filter: jobFilter({ ids: [id], phases: LIVE }), estimates: false, brief: false },
    5 * LIVE_MS,
  );
  const lines = listing.data?.jobs ?? tasks;
  const phases: Phase[] = [...new Set(lines.map((task) => task.phase))];
  const refresh = () => {
    onChange();
    listing.refresh();
  };
  return (
    <Page
      title={`Array ${id}: ${visible(first.name)}`}
      actions={allowed && <Actions id={id} noun="array" lines={lines} onChange={refresh} />}
    >
      <Card title="Summary">
        <Explanation id={id} state={phases.join()} live={phases.some((phase) => LIVE.includes(phase))} />
      </Card>
      <Card title={whole ? "Tasks" : "The first tasks"}>
        <JobTable jobs={tasks} />
      </Card>
    </Page>
  );
}
