import { useRef } from "preact/hooks";
import type { Query } from "./useCall";

/** Keeps the last reply in view while another question is under way, so that nothing jumps or loses the focus. */
export function useSteady<T>(query: Query<T>): Query<T> {
  const last = useRef<T | undefined>(undefined);
  if (query.data !== undefined || query.error) last.current = query.data;
  return { ...query, data: last.current };
}
