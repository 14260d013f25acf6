import { paletteOf, type Palette } from "./colours";

const system = matchMedia("(prefers-color-scheme: dark)");
const changes = new EventTarget();

/** A browser may refuse all storage. The theme then lasts for one visit. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {
    return;
  }
}

withStorage((storage) => {
  const theme = storage.getItem("theme");
  Object.assign(document.documentElement.dataset, theme && { theme });
});
system.addEventListener("change", () => changes.dispatchEvent(new Event("change")));

export function isDark(): boolean {
  const chosen = document.documentElement.dataset.theme;
  return chosen === undefined ? system.matches : chosen === "dark";
}

export function palette(): Palette {
  return paletteOf(isDark());
}

export function switchTheme(): void {
  const theme = isDark() ? "light" : "dark";
  document.documentElement.dataset.theme = theme;
  withStorage((storage) => storage.setItem("theme", theme));
  changes.dispatchEvent(new Event("change"));
}

export function onThemeChange(action: () => void): void {
  changes.addEventListener("change", action);
}
