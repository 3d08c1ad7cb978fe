import { currentRoute, useRoute } from "./route";

export interface Settings {
  /** Empty where the address has none. */
  text: (name: string) => string;
  count: (name: string) => number;
  /** The first choice is the default. */
  oneOf: <T extends string>(name: string, choices: Record<T, unknown>) => T;
  change: (values: Record<string, string | number>) => void;
}

/** A page's filters and choices. They are kept in its address, so that a view can be passed on. */
export function useSettings(): Settings {
  const { path, query } = useRoute();
  const text = (name: string) => query.get(name) ?? "";
  return {
    text,
    count: (name) => (/^\d{1,9}$/.test(text(name)) ? Number(text(name)) : 0),
    oneOf: <T extends string>(name: string, choices: Record<T, unknown>) =>
      (Object.hasOwn(choices, text(name)) ? text(name) : Object.keys(choices)[0]) as T,
    change: (values) => {
      // A search calls this after a pause, by when the address may have changed.
      const now = currentRoute();
      if (now.path === path) location.replace(linkTo(path, { ...Object.fromEntries(now.query), ...values }));
    },
  };
}

export function linkTo(path: string, values: Record<string, string | number> = {}): string {
  const query = new URLSearchParams(
    Object.entries(values)
      .filter(([, value]) => value)
      .map(([name, value]) => [name, String(value)]),
  );
  return `#${path}${query.size > 0 ? "?" : ""}${query.toString()}`;
}
