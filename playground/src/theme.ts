import { paletteOf, type Palette } from "./colours";

const system = matchMedia("(prefers-color-scheme: dark)");
const changes = new EventTarget();
system.addEventListener("change", () => changes.dispatchEvent(new Event("change")));

export function isDark(): boolean {
  const chosen = document.documentElement.dataset.theme;
  return chosen === undefined ? system.matches : chosen === "dark";
}

export function palette(): Palette {
  return paletteOf(isDark());
}

export function switchTheme(): void {
  document.documentElement.dataset.theme = isDark() ? "light" : "dark";
  changes.dispatchEvent(new Event("change"));
}

export function onThemeChange(action: () => void): void {
  changes.addEventListener("change", action);
}
