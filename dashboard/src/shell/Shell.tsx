import "./shell.css";
import type { Identity } from "#calls";
import { useEffect, useErrorBoundary, useRef } from "preact/hooks";
import { useRoute } from "../address/route";
import { CallError } from "../gateway/call";
import { IdentityContext } from "../gateway/identity";
import { key } from "../gateway/key";
import { useCall } from "../gateway/useCall";
import { Empty, Failed, Loaded } from "../parts/Loaded";
import { Page } from "../parts/Page";
import { visible } from "../parts/text";
import { chooseTheme, useTheme } from "../parts/theme";
import { pageAt, PAGES } from "./routes";

/** The navigation, and the page that the address names. */
export function Shell() {
  const { path } = useRoute();
  const identity = useCall("WhoAmI", {});
  const main = useRef<HTMLElement>(null);
  const shown = useRef(path);
  useEffect(() => {
    if (shown.current === path) return;
    shown.current = path;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [path]);
  const hasSession = key() === "" && (identity.data !== undefined || identity.error?.kind === "FORBIDDEN");

  return (
    <>
      <button class="skip" onClick={() => main.current?.focus()}>
        Skip to the page
      </button>
      <header class="bar">
        <span class="brand">
          <img src="icon.svg" alt="" width={24} height={24} /> Karve
        </span>
        <nav aria-label="Pages">
          {PAGES.filter((page) => page.label).map((page) => (
            <a key={page.path} href={`#${page.path}`} aria-current={standing(page.path, path)}>
              {page.label}
            </a>
          ))}
        </nav>
        {identity.data && <span class="muted">{nameOf(identity.data)}</span>}
        <ThemeSwitch />
        {hasSession && (
          <button class="quiet" onClick={() => void signOut()}>
            Sign out
          </button>
        )}
      </header>
      <main ref={main} tabIndex={-1}>
        <Loaded of={identity}>
          {(who) => (
            <IdentityContext.Provider value={who}>
              <Routed key={path} path={path} />
            </IdentityContext.Provider>
          )}
        </Loaded>
      </main>
      <footer>
        Drawn with Preact and uPlot. <a href="licences.txt">Their licences</a>
      </footer>
    </>
  );
}

function Routed({ path }: { path: string }) {
  const [fault] = useErrorBoundary((thrown) => console.error(thrown)) as [unknown, unknown];
  if (fault) return <Failed error={CallError.of(fault)} />;
  return (
    pageAt(path) ?? (
      <Page title="No such page">
        <Empty>
          There is nothing at this address. <a href="#/">Go to the first page</a>
        </Empty>
      </Page>
    )
  );
}

/** A page's link is also marked on the pages beneath it. */
function standing(link: string, path: string) {
  return link === path ? "page" : path.startsWith(`${link}/`) || undefined;
}

function ThemeSwitch() {
  const other = useTheme() === "dark" ? "light" : "dark";
  return (
    <button class="quiet" onClick={() => chooseTheme(other)}>
      {other === "dark" ? "Dark" : "Light"} theme
    </button>
  );
}

function nameOf({ user, admin }: Identity): string {
  return user ? visible(user.name) + (admin ? " (admin)" : "") : "admin";
}

async function signOut(): Promise<void> {
  await fetch("logout", { method: "POST", headers: { "Karve-Key": "" } });
  location.reload();
}
