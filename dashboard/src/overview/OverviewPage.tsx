import "./overview.css";
import type { ClusterSummary } from "#calls";
import { linkTo } from "../address/settings";
import { useCall } from "../gateway/useCall";
import { Meter, shareOf } from "../parts/Figures";
import { count, timeLimit } from "../parts/format";
import { Empty, Loaded } from "../parts/Loaded";
import { Card, Page } from "../parts/Page";
import { visible } from "../parts/text";
import { Resources } from "./Resources";
import { JobStates, NodeStates } from "./States";
import { UtilisationCard } from "./UtilisationCard";

const PARTITION_STATES = { UP: "Up", DOWN: "Down", DRAIN: "Draining" };

export function OverviewPage() {
  const cluster = useCall("SummariseCluster", {}, 5000);
  return (
    <Page title="Overview" status={<span class="muted">{visible(cluster.data?.name ?? "")}</span>}>
      <Loaded of={cluster}>
        {(data) => (
          <>
            <Resources sums={data.all} />
            <div class="halves">
              <NodeStates cluster={data} />
              <JobStates />
            </div>
            <UtilisationCard />
            <Partitions cluster={data} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Partitions({ cluster: { partitions } }: { cluster: ClusterSummary }) {
  if (partitions.length === 0)
    return (
      <Card title="Partitions">
        <Empty>There are none, so no job can run. An admin applies a Partition.</Empty>
      </Card>
    );
  return (
    <Card title="Partitions">
      <table>
        <thead>
          <tr>
            <th>Name</th>
            <th>State</th>
            <th class="number">Time limit</th>
            <th class="number">Nodes</th>
            <th class="number">Idle nodes</th>
            <th class="number">GPUs</th>
            <th class="number">Cores</th>
            <th class="gauge">Cores allocated</th>
            <td />
          </tr>
        </thead>
        <tbody>
          {partitions.map(({ name, isDefault, state, maxTime, sums: { nodes, offered, allocated } }) => (
            <tr key={name}>
              <td>
                {visible(name)} {isDefault && <span class="muted">(default)</span>}
              </td>
              <td>{PARTITION_STATES[state]}</td>
              <td class="number">{timeLimit(maxTime)}</td>
              <td class="number">{count(Object.values(nodes).reduce((sum, many) => sum + many, 0))}</td>
              <td class="number">{count(nodes.IDLE ?? 0)}</td>
              <td class="number">{count(offered.gpus)}</td>
              <td class="number">{count(offered.cores)}</td>
              <td class="gauge">
                <Meter share={shareOf(allocated.cores, offered.cores) ?? 0} />
              </td>
              <td class="number links">
                {["Nodes", "Queue", "Plan"].map((page) => (
                  <a
                    key={page}
                    href={linkTo(`/${page.toLowerCase()}`, { partition: name })}
                    aria-label={`${page} of ${name}`}
                  >
                    {page}
                  </a>
                ))}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
