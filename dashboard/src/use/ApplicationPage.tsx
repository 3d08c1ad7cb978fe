import "./use.css";
import type { Advice, ApplicationProfile, Phase, Wish } from "#calls";
import { useSettings } from "../address/settings";
import { useCall } from "../gateway/useCall";
import { useSteady } from "../gateway/useSteady";
import { PhaseBadge, PHASES } from "../parts/Badge";
import { Tile } from "../parts/Figures";
import { bytes, count, MEBIBYTE, percent, plural, rate, timeLimit, timeOption } from "../parts/format";
import { Empty, Loaded } from "../parts/Loaded";
import { Card, Page } from "../parts/Page";
import { visible } from "../parts/text";
import { hours, usePeriod } from "./period";
import { jobsOf } from "./UsePage";

interface Part {
  word: string;
  option: string;
  show: (value: number) => string;
  write?: (value: number) => string;
}

const PARTS: Record<keyof Wish, Part> = {
  nodes: { word: "Nodes", option: "nodes", show: count },
  tasks: { word: "Tasks", option: "ntasks", show: count },
  cpusPerTask: { word: "CPUs a task", option: "cpus-per-task", show: count },
  gpus: { word: "GPUs a node", option: "gpus-per-node", show: count },
  memory: {
    word: "Memory a node",
    option: "mem",
    show: (size) => bytes(size * MEBIBYTE),
    write: (size) => (size % 1024 === 0 ? `${size / 1024}G` : `${size}M`),
  },
  time: { word: "Time limit", option: "time", show: timeLimit, write: timeOption },
};
const KEYS = Object.keys(PARTS) as (keyof Wish)[];

export function ApplicationPage() {
  const name = useSettings().text("name");
  const { period, chooser } = usePeriod();
  const list = useSteady(useCall("ProfileApplications", { period, named: name }, 60_000));
  const found = list.data?.applications.find((application) => application.name === name);
  return (
    <Page
      title={`Application ${visible(name)}`}
      status={
        found && (
          <span class="muted">
            {plural(jobsOf(found), "job")}, {hours(found.cpuSeconds)} CPU hours
          </span>
        )
      }
      actions={chooser}
    >
      <Loaded of={list}>
        {() =>
          found ? (
            <Profile of={found} />
          ) : (
            <Card title="No profile">
              <Empty>
                None of its jobs has ended in this time. <a href="#/use">See the applications</a>
              </Empty>
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}

function Profile({ of: { footprint, gpuSeconds, advice, partition, ends } }: { of: ApplicationProfile }) {
  const shown = (value: number | undefined, format: (value: number) => string) =>
    value === undefined ? undefined : format(value);
  return (
    <>
      <div class="tiles">
        <Tile title="Compute" value={shown(footprint.cpuBusy, percent)} unit="busy">
          Of the CPUs that it held
        </Tile>
        {gpuSeconds > 0 && (
          <Tile title="GPUs" value={shown(footprint.gpuBusy, percent)} unit="busy">
            Of the GPUs that it held
          </Tile>
        )}
        <Tile title="Memory" value={shown(footprint.peakMemory, bytes)} unit="a node at most">
          {footprint.memoryUsed !== undefined && `Peaks are ${percent(footprint.memoryUsed)} of the request`}
        </Tile>
        <Tile title="Network" value={shown(footprint.network, rate)} unit="a node">
          Of jobs that were alone on their nodes
        </Tile>
        <Tile title="I/O" value={shown(footprint.disk, rate)} unit="a node">
          Read and written
        </Tile>
      </div>
      <Card
        title="A request that suits it"
        actions={advice && <span class="muted note">By {count(advice.jobs)} completed jobs of its usual size</span>}
      >
        {advice ? (
          <Request advice={advice} partition={partition} />
        ) : (
          <Empty>Advice needs a name, and three completed jobs of one size.</Empty>
        )}
      </Card>
      <Card title="How its jobs ended">
        <p class="ends">
          {(Object.keys(PHASES) as Phase[]).map(
            (phase) =>
              ends[phase] && (
                <span key={phase}>
                  <PhaseBadge phase={phase} /> {count(ends[phase])}
                </span>
              ),
          )}
        </p>
      </Card>
    </>
  );
}

function Request({ advice: { usual, suited }, partition }: { advice: Advice; partition?: string }) {
  const options = KEYS.filter((key) => suited[key] > 0).map(
    (key) => `${PARTS[key].option}=${(PARTS[key].write ?? String)(suited[key])}`,
  );
  return (
    <div class="halves">
      <table>
        <thead>
          <tr>
            <td />
            <th class="number">Last asked for</th>
            <th class="number">Would suit</th>
          </tr>
        </thead>
        <tbody>
          {KEYS.filter((key) => usual[key] > 0 || suited[key] > 0).map((key) => (
            <tr key={key}>
              <td>{PARTS[key].word}</td>
              <td class="number">{PARTS[key].show(usual[key])}</td>
              <td class="number">
                {suited[key] === usual[key] ? (
                  <span class="muted">The same</span>
                ) : (
                  <strong>{PARTS[key].show(suited[key])}</strong>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <div>
        <pre class="directives">
          {[...(partition ? [`partition=${partition}`] : []), ...options]
            .map((option) => `#SBATCH --${option}\n`)
            .join("")}
        </pre>
        {!partition && <p class="muted">No partition that is up would take this.</p>}
      </div>
    </div>
  );
}
