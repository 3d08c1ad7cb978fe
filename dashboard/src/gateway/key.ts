const PREFIX = "#key=";
const ITEM = "karve-key";

/**
 * Moves the key of `karve dashboard` out of the address, and says whether there was one. It goes to the origin's
 * storage, since a cookie would also be sent to strangers' servers on the host's other ports.
 */
export function takeKey(): boolean {
  if (!location.hash.startsWith(PREFIX)) return false;
  localStorage.setItem(ITEM, location.hash.slice(PREFIX.length));
  history.replaceState(null, "", "#/");
  return true;
}

/** Empty behind an Ingress, where the header only shows that the call is this page's own. */
export function key(): string {
  return localStorage.getItem(ITEM) ?? "";
}
