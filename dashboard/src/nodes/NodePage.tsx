import type { NodeDetail } from "#calls";
import { linkTo } from "../address/settings";
import { jobFilter } from "../gateway/call";
import { useCall } from "../gateway/useCall";
import { bytes, count, MEBIBYTE, moment } from "../parts/format";
import { LIVE } from "../parts/jobs";
import { Empty, Loaded, Notice } from "../parts/Loaded";
import { Card, Facts, Page } from "../parts/Page";
import { visible } from "../parts/text";
import { QueueTable } from "../queue/QueueTable";
import { question } from "../queue/question";
import { ConditionBadge } from "./conditions";
import { NodeCurves } from "./NodeCurves";

const MOST_JOBS = 10;
const MOST_CHANGES = 10;

export function NodePage({ name }: { name: string }) {
  const detail = useCall("DescribeNode", { name }, 5000);
  return (
    <Page
      title={`Node ${visible(name)}`}
      status={detail.data && <ConditionBadge condition={detail.data.tile.condition} />}
    >
      <Loaded of={detail}>
        {(data) => (
          <>
            <Equipment detail={data} />
            <NodeCurves detail={data} />
            <Tenants node={name} />
            <Changes node={name} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Equipment({ detail: { node, tile, partitions, switches } }: { detail: NodeDetail }) {
  const { offered, allocated } = tile;
  const models = [...new Set(node.hardware.gpus.filter((gpu) => !gpu.retired).map((gpu) => gpu.model))];
  return (
    <>
      {node.outage && (
        <Notice tone={node.outage.down ? "bad" : "warning"}>
          {visible(node.outage.reason)}{" "}
          <span class="muted">
            ({visible(node.outage.by)}, {moment(node.outage.since)})
          </span>
        </Notice>
      )}
      <Card title="Allocation">
        <Facts
          of={{
            Cores: `${count(allocated.cores)} of ${count(offered.cores)}`,
            Memory: `${bytes(allocated.megabytes * MEBIBYTE)} of ${bytes(offered.megabytes * MEBIBYTE)}`,
            GPUs: models.length > 0 && `${allocated.gpus} of ${offered.gpus} (${visible(models.join(", "))})`,
            Partitions: partitions.join(", ") || "None",
            Switches: switches.join(" › "),
            Features: visible(node.features.join(", ")),
          }}
        />
      </Card>
    </>
  );
}

function Tenants({ node }: { node: string }) {
  const page = useCall(
    "PageQueue",
    question({ filter: jobFilter({ nodes: [node] }), phases: LIVE, most: MOST_JOBS }),
    5000,
  );
  const lines = page.data?.lines ?? 0;
  return (
    <Card title="Jobs" actions={lines > MOST_JOBS && <a href={linkTo("/queue", { node })}>All {count(lines)}</a>}>
      <Loaded of={page}>
        {(data) => (lines > 0 ? <QueueTable page={data} /> : <Empty>No job runs here now.</Empty>)}
      </Loaded>
    </Card>
  );
}

function Changes({ node }: { node: string }) {
  const lines = useCall("NodeHistory", { nodes: [node] }, 30_000).data?.lines ?? [];
  if (lines.length === 0) return null;
  return (
    <Card title="Changes of state">
      <table>
        <thead>
          <tr>
            <th>When</th>
            <th>State</th>
            <th>Reason</th>
            <th>By</th>
          </tr>
        </thead>
        <tbody>
          {lines
            .slice(-MOST_CHANGES)
            .toReversed()
            .map((line, at) => (
              <tr key={at}>
                <td>{moment(line.time)}</td>
                <td>{line.state}</td>
                <td class="wraps">{visible(line.reason)}</td>
                <td>{visible(line.by)}</td>
              </tr>
            ))}
        </tbody>
      </table>
    </Card>
  );
}
