import type { NodeMap, NodeTile, Rack } from "#calls";
import { useSettings } from "../address/settings";
import { useCall } from "../gateway/useCall";
import { useSteady } from "../gateway/useSteady";
import { Choice, Pick } from "../parts/Controls";
import { shareOf } from "../parts/Figures";
import { count, percent, plural } from "../parts/format";
import { Empty, Failed, Loaded } from "../parts/Loaded";
import { Card, Page } from "../parts/Page";
import { Picture } from "../parts/Picture";
import { stop } from "../parts/roving";
import { CONDITIONS, describe, filled, IN_ORDER, nodeLink, squareOf } from "./conditions";
import { SHADES, sharesOf } from "./shades";

/** Up to so many nodes there is room for their names. */
const MOST_NAMED = 72;
const WORDS = Object.fromEntries(Object.entries(SHADES).map(([key, { word }]) => [key, word])) as Record<
  keyof typeof SHADES,
  string
>;

/** A measured share for each node, where the map shows one. */
interface Load {
  word: string;
  shares: Map<string, number>;
}

export function NodesPage() {
  const settings = useSettings();
  const shown = settings.oneOf("show", SHADES);
  const shade = SHADES[shown];
  const partition = settings.text("partition");
  const map = useSteady(useCall("MapNodes", { partition }, 5000));
  const figures = useCall("ReadNodeFigures", shown === "state" ? undefined : { metrics: shade.metrics }, 10_000);
  const load = figures.data && { word: shade.word, shares: sharesOf(figures.data, shade) };
  return (
    <Page
      title="Nodes"
      actions={
        <>
          <Pick
            label="Partition"
            all="All partitions"
            of={map.data?.partitions ?? []}
            value={partition}
            onChange={(value) => settings.change({ partition: value })}
          />
          <Choice label="Show" of={WORDS} value={shown} onChange={(show) => settings.change({ show })} />
        </>
      }
    >
      {figures.error && <Failed error={figures.error} />}
      <Loaded of={map}>{(data) => <Racks map={data} load={load} />}</Loaded>
    </Page>
  );
}

function Racks({ map, load }: { map: NodeMap; load?: Load }) {
  const nodes = map.racks.flatMap((rack) => rack.nodes);
  if (nodes.length === 0)
    return (
      <Card title="No nodes">
        <Empty>Nodes appear here once their agents have joined.</Empty>
      </Card>
    );
  const switches = map.racks.filter((rack) => rack.switches.length > 0).length;
  const named = nodes.length <= MOST_NAMED;
  return (
    <Card
      title={plural(nodes.length, "node") + (switches > 1 ? ` on ${count(switches)} switches` : "")}
      actions={<Legend nodes={nodes} load={load} />}
    >
      <Picture
        label="Map of the nodes"
        hint="Point at a node, or move with the arrow keys. Open it for its jobs and curves."
      >
        <div class={named ? "racks named" : "racks"}>
          {map.racks.map((rack) => (
            <section key={rack.switches.join()} class={rack.nodes.length > MOST_NAMED ? "wide" : undefined}>
              {switches > 0 && <RackTitle rack={rack} />}
              <div class="squares">
                {rack.nodes.map((node) => (
                  <NodeSquare key={node.name} node={node} load={load} named={named} first={node === nodes[0]} />
                ))}
              </div>
            </section>
          ))}
        </div>
      </Picture>
    </Card>
  );
}

function RackTitle({ rack: { switches } }: { rack: Rack }) {
  return (
    <h3>
      {switches.at(-1) ?? "No known switch"} <span class="muted">{switches.slice(0, -1).join(" › ")}</span>
    </h3>
  );
}

function NodeSquare({ node, load, named, first }: { node: NodeTile; load?: Load; named: boolean; first: boolean }) {
  const { word, sign } = CONDITIONS[node.condition];
  const share = load ? load.shares.get(node.name) : (shareOf(node.allocated.cores, node.offered.cores) ?? 0);
  const square = sign ? squareOf(node.condition) : filled(share);
  const measured = share === undefined ? "not measured" : percent(share);
  const link = {
    href: nodeLink(node.name),
    "aria-label": describe(node) + (load ? `. ${load.word}: ${measured}` : ""),
    ...stop(first),
  };
  if (!named) return <a {...link} {...square} />;
  return (
    <a {...link} class="node">
      <span {...square} />
      <strong>{node.name}</strong>
      <span class="muted">
        {sign ? word : load ? measured : `${node.allocated.cores} of ${node.offered.cores} cores`}
      </span>
    </a>
  );
}

function Legend({ nodes, load }: { nodes: NodeTile[]; load?: Load }) {
  const conditions = IN_ORDER.filter((condition) => !load || CONDITIONS[condition].sign);
  return (
    <ul class="legend" aria-label="Legend">
      {load &&
        [0, 0.5, 1, undefined].map((share) => (
          <li key={String(share)}>
            <span {...filled(share)} /> {share === undefined ? "Not measured" : percent(share)}
          </li>
        ))}
      {conditions.map((condition) => {
        const many = nodes.filter((node) => node.condition === condition).length;
        return (
          many > 0 && (
            <li key={condition}>
              <span {...squareOf(condition)} /> {CONDITIONS[condition].word} {count(many)}
            </li>
          )
        );
      })}
    </ul>
  );
}
