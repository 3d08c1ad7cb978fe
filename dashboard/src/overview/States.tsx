import type { ClusterSummary, Phase, QueuePage } from "#calls";
import type { ComponentChildren } from "preact";
import { linkTo } from "../address/settings";
import { useCall } from "../gateway/useCall";
import { CONDITIONS, IN_ORDER, nodeLink, squareOf } from "../nodes/conditions";
import { PhaseBadge, PHASES } from "../parts/Badge";
import { count } from "../parts/format";
import { LIVE } from "../parts/jobs";
import { Empty, Loaded } from "../parts/Loaded";
import { Card } from "../parts/Page";
import { visible } from "../parts/text";
import { question, reasonsOf } from "../queue/question";

const MOST_REASONS = 4;

function Tally({
  title,
  lines,
  none,
}: {
  title: string;
  lines: [ComponentChildren, number | undefined][];
  none: string;
}) {
  const shown = lines.filter(([, many]) => many !== undefined);
  return (
    <section class="tally">
      <h3>{title}</h3>
      {shown.length === 0 && <p class="muted">{none}</p>}
      {shown.map(([what, many], at) => (
        <p key={at}>
          <span>{what}</span> <strong>{count(many ?? 0)}</strong>
        </p>
      ))}
    </section>
  );
}

export function NodeStates({ cluster: { all, troubled } }: { cluster: ClusterSummary }) {
  if (Object.keys(all.nodes).length === 0)
    return (
      <Card title="Nodes">
        <Empty>Nodes appear here once their agents have joined.</Empty>
      </Card>
    );
  return (
    <Card title="Nodes" actions={<a href="#/nodes">Map</a>}>
      <div class="tallies">
        <Tally
          title="By state"
          none=""
          lines={IN_ORDER.map((condition) => [
            <>
              <span {...squareOf(condition)} /> {CONDITIONS[condition].word}
            </>,
            all.nodes[condition],
          ])}
        />
        <section class="tally troubles">
          <h3>Need attention</h3>
          {troubled.length === 0 && <p class="muted">None</p>}
          {troubled.map(({ name, condition, reason }) => (
            <p key={name}>
              <span title={visible(reason ?? "")}>
                <span {...squareOf(condition)} role="img" aria-label={CONDITIONS[condition].word} />{" "}
                <a href={nodeLink(name)}>{name}</a>{" "}
                <span class="muted">{visible(reason ?? CONDITIONS[condition].word)}</span>
              </span>
            </p>
          ))}
        </section>
      </div>
    </Card>
  );
}

export function JobStates() {
  const queue = useCall("PageQueue", question(), 5000);
  const ends = useCall("CountEnds", {}, 30_000);
  return (
    <Card title="Jobs" actions={<a href="#/queue">Queue</a>}>
      <div class="tallies">
        <Loaded of={queue}>{(data) => <LiveJobs queue={data} />}</Loaded>
        <Loaded of={ends}>
          {({ phases }) => (
            <Tally
              title="Ended in 24 hours"
              none="None"
              lines={(Object.keys(PHASES) as Phase[]).map((phase) => [<PhaseBadge phase={phase} />, phases[phase]])}
            />
          )}
        </Loaded>
      </div>
    </Card>
  );
}

function LiveJobs({ queue }: { queue: QueuePage }) {
  const reasons = reasonsOf(queue).slice(0, MOST_REASONS);
  return (
    <>
      <Tally title="Now" none="None" lines={LIVE.map((phase) => [<PhaseBadge phase={phase} />, queue.phases[phase]])} />
      <Tally
        title="Waiting for"
        none="Nothing waits"
        lines={reasons.map(([reason, many]) => [
          <a href={linkTo("/queue", { state: "waiting", reason })}>{visible(reason)}</a>,
          many,
        ])}
      />
    </>
  );
}
