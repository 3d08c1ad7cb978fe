import type { VNode } from "preact";
import { JobPage } from "../job/JobPage";
import { NodePage } from "../nodes/NodePage";
import { NodesPage } from "../nodes/NodesPage";
import { OverviewPage } from "../overview/OverviewPage";
import { PlanPage } from "../plan/PlanPage";
import { QueuePage } from "../queue/QueuePage";
import { Submit } from "../submit/Submit";
import { ApplicationPage } from "../use/ApplicationPage";
import { UsePage } from "../use/UsePage";

interface Destination {
  /** A page with a label is in the navigation. In a path, * stands for one word, which the page is given. */
  path: string;
  label?: string;
  show: (word: string) => VNode;
}

export const PAGES: Destination[] = [
  { path: "/", label: "Overview", show: () => <OverviewPage /> },
  { path: "/nodes", label: "Nodes", show: () => <NodesPage /> },
  { path: "/nodes/*", show: (name) => <NodePage name={name} /> },
  { path: "/queue", label: "Queue", show: () => <QueuePage /> },
  { path: "/plan", label: "Plan", show: () => <PlanPage /> },
  { path: "/use", label: "Use", show: () => <UsePage /> },
  { path: "/use/application", show: () => <ApplicationPage /> },
  { path: "/submit", label: "Submit", show: () => <Submit /> },
  { path: "/jobs/*", show: (id) => <JobPage id={id} /> },
];

export function pageAt(path: string): VNode | undefined {
  for (const page of PAGES) {
    const match = new RegExp(`^${page.path.replace("*", "([^/]+)")}$`).exec(path);
    if (match) return page.show(match[1] ?? "");
  }
  return undefined;
}
