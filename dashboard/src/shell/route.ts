import { useEffect, useState } from "preact/hooks";

/** What follows the # of the address, as in #/queue?user=ada. */
export interface Route {
  path: string;
  query: URLSearchParams;
}

function current(): Route {
  const [path = "", ...query] = location.hash.slice(1).split("?");
  return { path: path || "/", query: new URLSearchParams(query.join("?")) };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(current);
  useEffect(() => {
    const update = () => setRoute(current());
    update();
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}
