import "./use.css";
import type { ApplicationList, ApplicationProfile, Consumer, Lookback } from "#calls";
import { useState } from "preact/hooks";
import { linkTo, useSettings } from "../address/settings";
import { useCall } from "../gateway/useCall";
import { useSteady } from "../gateway/useSteady";
import { Pager, Search } from "../parts/Controls";
import { Meter, Missing, shareOf } from "../parts/Figures";
import { count, moment, percent, rate } from "../parts/format";
import { Empty, Loaded } from "../parts/Loaded";
import { Card, Page } from "../parts/Page";
import { visible } from "../parts/text";
import { hours, usePeriod } from "./period";

const LINES = 8;

export function UsePage() {
  const { period, chooser } = usePeriod();
  const settings = useSettings();
  const named = settings.text("named");
  const use = useSteady(useCall("SummariseUse", { period }, 60_000));
  const applications = useSteady(useCall("ProfileApplications", { period, named }, 60_000));
  return (
    <Page
      title="Use"
      status={
        use.data && (
          <span class="muted">
            {hours(use.data.total.cpus)} CPU hours and {hours(use.data.total.gpus)} GPU hours
          </span>
        )
      }
      actions={chooser}
    >
      <Loaded of={use}>
        {({ accounts, users, total }) => (
          <div class="halves">
            <Consumers key={`account ${period}`} kind="Account" all={accounts} total={total.cpus} />
            <Consumers key={`user ${period}`} kind="User" all={users} total={total.cpus} />
          </div>
        )}
      </Loaded>
      <Card
        title="Applications"
        actions={
          <Search hint="An application's name" value={named} onChange={(value) => settings.change({ named: value })} />
        }
        status={
          applications.data?.cutShort && (
            <span class="muted note">Of the jobs that ended since {moment(applications.data.since)}</span>
          )
        }
      >
        <Loaded of={applications}>{(data) => <Applications list={data} period={period} />}</Loaded>
      </Card>
    </Page>
  );
}

function Consumers({ kind, all, total }: { kind: "Account" | "User"; all: Consumer[]; total: number }) {
  const [skip, setSkip] = useState(0);
  return (
    <Card
      title={`${kind}s`}
      actions={<Pager noun="Largest" skip={skip} size={LINES} total={all.length} onChange={setSkip} />}
    >
      {all.length === 0 ? (
        <Empty>No job has run in this time.</Empty>
      ) : (
        <table>
          <thead>
            <tr>
              <th>{kind}</th>
              <th class="number">GPU hours</th>
              <th class="number">CPU hours</th>
              <th class="gauge">Share</th>
            </tr>
          </thead>
          <tbody>
            {all.slice(skip, skip + LINES).map(({ name, used }) => (
              <tr key={name}>
                <td class="wraps">
                  {name ? (
                    <a href={linkTo("/queue", { [kind.toLowerCase()]: name })}>{visible(name)}</a>
                  ) : (
                    <span class="muted">No account</span>
                  )}
                </td>
                <td class="number">{hours(used.gpus)}</td>
                <td class="number">{hours(used.cpus)}</td>
                <td class="gauge">
                  <Meter share={shareOf(used.cpus, total)} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Card>
  );
}

export function jobsOf({ ends }: ApplicationProfile): number {
  return Object.values(ends).reduce((sum, many) => sum + many, 0);
}

function Applications({ list, period }: { list: ApplicationList; period: Lookback }) {
  if (list.applications.length === 0) return <Empty>No such job has ended in this time.</Empty>;
  const cell = (value: number | undefined, format: (value: number) => string) => (
    <td class="number">{value === undefined ? <Missing /> : format(value)}</td>
  );
  return (
    <table>
      <thead>
        <tr>
          <th>Application</th>
          <th class="number">Jobs</th>
          <th class="number">CPU hours</th>
          <th class="gauge">Share</th>
          <th class="number">CPUs busy</th>
          <th class="number">GPUs busy</th>
          <th class="number">Memory used</th>
          <th class="number">Network a node</th>
          <th class="number">Disk a node</th>
          <th class="apart">Suits</th>
        </tr>
      </thead>
      <tbody>
        {list.applications.map((application) => {
          const { name, cpuSeconds, footprint, partition } = application;
          return (
            <tr key={name}>
              <td class="wraps">
                <a href={linkTo("/use/application", { name, period })}>{visible(name)}</a>
              </td>
              <td class="number">{count(jobsOf(application))}</td>
              <td class="number">{hours(cpuSeconds)}</td>
              <td class="gauge">
                <Meter share={shareOf(cpuSeconds, list.cpuSeconds)} />
              </td>
              {cell(footprint.cpuBusy, percent)}
              {cell(footprint.gpuBusy, percent)}
              {cell(footprint.memoryUsed, percent)}
              {cell(footprint.network, rate)}
              {cell(footprint.disk, rate)}
              <td class="apart">{visible(partition ?? "")}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
