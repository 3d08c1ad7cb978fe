import type { VNode } from "preact";
import { MyJobs } from "../home/MyJobs";
import { JobPage } from "../job/JobPage";
import { Submit } from "../submit/Submit";

interface Destination {
  /** A page with a label is in the navigation. In a path, * stands for one word, which the page is given. */
  path: string;
  label?: string;
  show: (word: string) => VNode;
}

export const PAGES: Destination[] = [
  { path: "/", label: "My jobs", show: () => <MyJobs /> },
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
