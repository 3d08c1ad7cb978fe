import { useEffect, useState } from "preact/hooks";

/** What follows the # of the address, as in #/queue?user=ada. */
export interface Route {
  path: string;
  query: URLSearchParams;
}

export function currentRoute(): Route {
  const [path = "", ...query] = location.hash.slice(1).split("?");
  return { path: path || "/", query: new URLSearchParams(query.join("?")) };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const update = () => setRoute(currentRoute());
    update();
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}
