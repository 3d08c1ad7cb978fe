import "./plan.css";
import type { Gap, PlanView } from "#calls";
import { useSettings } from "../address/settings";
import { useCall } from "../gateway/useCall";
import { useSteady } from "../gateway/useSteady";
import { Choice, Pager, Pick } from "../parts/Controls";
import { clock, count, duration, plural, timeOption } from "../parts/format";
import { Empty, Loaded } from "../parts/Loaded";
import { Card, Page } from "../parts/Page";
import { visible } from "../parts/text";
import { MARKS, Timeline } from "./Timeline";

const HOUR = 3_600_000;
const LANES = 32;
const SPANS = { fit: undefined, hour: HOUR, hours: 6 * HOUR, day: 24 * HOUR, week: 7 * 24 * HOUR };
const WORDS = { fit: "Fit", hour: "Hour", hours: "6 hours", day: "Day", week: "Week" };

export function PlanPage() {
  const settings = useSettings();
  const [span, skip] = [settings.oneOf("span", SPANS), settings.count("skip")];
  const plan = useSteady(useCall("ReadPlan", { partition: settings.text("partition"), span: SPANS[span], skip }, 5000));
  const { partitions = [], partition = "" } = plan.data ?? {};
  return (
    <Page
      title="Plan"
      actions={
        <>
          {partitions.length > 0 && (
            <Pick
              label="Partition"
              of={partitions}
              value={partition}
              onChange={(value) => settings.change({ partition: value, skip: 0 })}
            />
          )}
          <Choice label="Span" of={WORDS} value={span} onChange={(value) => settings.change({ span: value })} />
        </>
      }
    >
      <Loaded of={plan}>
        {(data) =>
          data.nodes === 0 ? (
            <Card title="Nothing to plan">
              <Empty>A plan needs a partition with nodes.</Empty>
            </Card>
          ) : (
            <>
              <div class="halves">
                <Gaps plan={data} />
                <Starts plan={data} />
              </div>
              <Card
                title="Timeline"
                status={<Legend />}
                actions={
                  <Pager
                    noun="Nodes"
                    skip={skip}
                    size={LANES}
                    total={data.nodes}
                    onChange={(value) => settings.change({ skip: value })}
                  />
                }
              >
                <Timeline plan={data} />
              </Card>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Legend() {
  return (
    <ul class="legend" aria-label="Legend">
      {Object.entries(MARKS).map(([mark, words]) => (
        <li key={mark}>
          <span class={`mark ${mark}`} /> {words}
        </li>
      ))}
    </ul>
  );
}

function Gaps({ plan }: { plan: PlanView }) {
  return (
    <Card title="Room to start now">
      {plan.gaps.length === 0 ? (
        <p class="muted">There is none in {visible(plan.partition)}: a new job waits its turn.</p>
      ) : (
        <ul class="gaps">
          {plan.gaps.map((gap, at) => (
            <GapLine key={at} gap={gap} plan={plan} />
          ))}
        </ul>
      )}
    </Card>
  );
}

function GapLine({ gap, plan }: { gap: Gap; plan: PlanView }) {
  const length = gap.longest === 0 ? "any length" : `up to ${duration(1000 * gap.longest)}`;
  const spread =
    gap.nodes > 1 ? `On ${count(gap.nodes)} nodes, at most ${count(gap.mostOnOneNode)} on one` : "On one node";
  return (
    <li>
      <p>
        <strong>
          {plural(gap.cpus, "CPU")} {gap.cpus === 1 ? "is" : "are"} free
          {gap.until !== undefined && ` until ${clock(gap.until, plan.now)}`}:
        </strong>{" "}
        a job of {length} fits.
      </p>
      <p class="muted note">
        <code>
          sbatch -p {plan.partition} -n {gap.cpus}
          {gap.longest > 0 && ` -t ${timeOption(gap.longest)}`}
        </code>{" "}
        {spread}
        {gap.gpus > 0 && `, with ${plural(gap.gpus, "GPU")}`}.
      </p>
    </li>
  );
}

function Starts({ plan }: { plan: PlanView }) {
  return (
    <Card title="Reserved starts">
      {plan.starts.length === 0 ? (
        <p class="muted">No job holds a start in {visible(plan.partition)}.</p>
      ) : (
        <table class="starts">
          <tbody>
            {plan.starts.map(({ job: id, at, nodes, cores }) => {
              const job = plan.jobs.find((each) => each.id === id);
              return (
                <tr key={`${id} ${at ?? ""}`}>
                  <td class="wraps">
                    <a href={`#/jobs/${id}`}>{job?.label ?? id}</a> {visible(job?.name ?? "")}
                  </td>
                  <td class="number muted">
                    {plural(cores, "core")} on {plural(nodes, "node")}
                  </td>
                  <td class="number">{at === undefined ? "After a job with no limit" : `By ${clock(at, plan.now)}`}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
      )}
    </Card>
  );
}
