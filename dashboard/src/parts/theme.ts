import { useEffect, useState } from "preact/hooks";

export type Theme = "light" | "dark";

const ITEM = "karve-theme";
const CHANGED = "karve-theme";
const system = matchMedia("(prefers-color-scheme: dark)");

function systemTheme(): Theme {
  return system.matches ? "dark" : "light";
}

function current(): Theme {
  const chosen = localStorage.getItem(ITEM);
  return chosen === "light" || chosen === "dark" ? chosen : systemTheme();
}

function apply(): void {
  document.documentElement.dataset.theme = current();
  dispatchEvent(new Event(CHANGED));
}

apply();
system.addEventListener("change", apply);

/** Choosing the system's own theme goes back to following the system. */
export function chooseTheme(theme: Theme): void {
  if (theme === systemTheme()) localStorage.removeItem(ITEM);
  else localStorage.setItem(ITEM, theme);
  apply();
}

export function useTheme(): Theme {
  const [theme, setTheme] = useState(current);
  useEffect(() => {
    const update = () => setTheme(current());
    update();
    addEventListener(CHANGED, update);
    return () => removeEventListener(CHANGED, update);
  }, []);
  return theme;
}

/** The present value of a variable of theme.css, for a canvas. */
export function colour(variable: `--${string}`): string {
  return getComputedStyle(document.documentElement).getPropertyValue(variable);
}
