import "./queue.css";
import type { Phase, QueuePage as Lines } from "#calls";
import { useSettings } from "../address/settings";
import { jobFilter } from "../gateway/call";
import { useIdentity } from "../gateway/identity";
import { useCall } from "../gateway/useCall";
import { useSteady } from "../gateway/useSteady";
import { PHASES } from "../parts/Badge";
import { Choice, Pager, Pick, Search } from "../parts/Controls";
import { count } from "../parts/format";
import { LIVE } from "../parts/jobs";
import { Empty, Loaded } from "../parts/Loaded";
import { Page } from "../parts/Page";
import { visible } from "../parts/text";
import { jobsIn, question, reasonsOf } from "./question";
import { ORDERS, QueueTable } from "./QueueTable";

const LINES = 50;
const STATES = {
  live: { word: "All", phases: LIVE },
  running: { word: "Running", phases: LIVE.filter((phase) => phase !== "PENDING") },
  waiting: { word: "Waiting", phases: ["PENDING"] as Phase[] },
  ended: { word: "Just ended", phases: (Object.keys(PHASES) as Phase[]).filter((phase) => !LIVE.includes(phase)) },
};

function wordsFor(page: Lines | undefined): Record<string, string> {
  return Object.fromEntries(
    Object.entries(STATES).map(([key, { word, phases }]) => [
      key,
      page ? `${word} ${count(jobsIn(page, phases))}` : word,
    ]),
  );
}

export function QueuePage() {
  const settings = useSettings();
  const { user } = useIdentity();
  const list = (name: string) => (settings.text(name) ? [settings.text(name)] : []);
  const [state, order] = [settings.oneOf("state", STATES), settings.oneOf("order", ORDERS)];
  const [words, reason, skip, descending] = [
    settings.text("words"),
    settings.text("reason"),
    settings.count("skip"),
    settings.count("down") > 0,
  ];
  const filter = jobFilter({
    users: list("user"),
    partitions: list("partition"),
    accounts: list("account"),
    nodes: list("node"),
  });
  const page = useSteady(
    useCall(
      "PageQueue",
      question({ filter, words, phases: STATES[state].phases, reason, order, descending, skip, most: LINES }),
      4000,
    ),
  );
  const partitions = useCall("SummariseCluster", {}).data?.partitions.map((partition) => partition.name) ?? [];
  const change = (values: Record<string, string | number>) => settings.change({ skip: 0, ...values });
  const mine = settings.text("user") === user?.name;
  const narrowings = ["user", "account", "node"].filter((name) => settings.text(name) && !(name === "user" && mine));

  return (
    <Page
      title="Queue"
      actions={
        <Choice
          label="State"
          of={wordsFor(page.data)}
          value={state}
          onChange={(value) => change({ state: value, reason: "" })}
        />
      }
    >
      <section class="card" aria-label="Jobs">
        <div class="heading">
          <Search hint="Id, name, user or account" value={words} onChange={(value) => change({ words: value })} />
          <Pick
            label="Partition"
            all="All partitions"
            of={partitions}
            value={settings.text("partition")}
            onChange={(partition) => change({ partition })}
          />
          <Pick
            label="Reason"
            all="All reasons"
            of={page.data ? reasonsOf(page.data).map(([word]) => word) : []}
            value={reason}
            onChange={(value) => change({ reason: value })}
          />
          {user && (
            <button aria-pressed={mine} onClick={() => change({ user: mine ? "" : user.name })}>
              Only mine
            </button>
          )}
          {narrowings.map((name) => (
            <button key={name} aria-pressed onClick={() => change({ [name]: "" })}>
              Only {name} {visible(settings.text(name))} ✕
            </button>
          ))}
          <Pager
            noun="Lines"
            skip={skip}
            size={LINES}
            total={page.data?.lines ?? 0}
            onChange={(value) => change({ skip: value })}
          />
        </div>
        <Loaded of={page}>
          {(data) =>
            data.jobs.length === 0 ? (
              <Empty>
                No jobs match. <a href="#/submit">Submit one</a>
              </Empty>
            ) : (
              <QueueTable
                page={data}
                sorting={{ order, descending, onChange: (by, down) => change({ order: by, down: Number(down) }) }}
              />
            )
          }
        </Loaded>
      </section>
    </Page>
  );
}
