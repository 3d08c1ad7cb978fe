import type { Identity, Owner } from "#calls";
import { createContext } from "preact";
import { useContext } from "preact/hooks";

export const IdentityContext = createContext<Identity>({ admin: false });

/** Who the gateway takes the reader for. It only spares them buttons that the gateway would refuse. */
export function useIdentity(): Identity {
  return useContext(IdentityContext);
}

export function reaches(identity: Identity, owner: Owner): boolean {
  return identity.admin || identity.user?.uid === owner.uid;
}
