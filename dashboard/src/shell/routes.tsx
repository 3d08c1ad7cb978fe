import type { VNode } from "preact";
import { MyJobs } from "../home/MyJobs";

interface Destination {
  /** A page with a label is in the navigation. In a path, * stands for one word, which the page is given. */
  path: string;
  label?: string;
  show: (word: string) => VNode;
}

export const PAGES: Destination[] = [{ path: "/", label: "My jobs", show: () => <MyJobs /> }];

export function pageAt(path: string): VNode | undefined {
  for (const page of PAGES) {
    const match = new RegExp(`^${page.path.replace("*", "([^/]+)")}$`).exec(path);
    if (match) return page.show(match[1] ?? "");
  }
  return undefined;
}
