// The dialog that saves a scene, links to it, and shows the code that repeats it.

import { byId, download, messageOf, onClick } from "./dom";
import { pack } from "./link";
import type { Snippets } from "./snippets";
import type { Tab } from "./tab";

const LANGUAGES = ["command", "python", "javascript"] as const;

function snippetsOf(tab: Tab): Snippets {
  try {
    return tab.snippets();
  } catch (failure) {
    const excuse = `There is no code for this scene: ${messageOf(failure)}.`;
    return { command: excuse, python: excuse, javascript: excuse };
  }
}

async function linkTo(name: string, tab: Tab): Promise<string> {
  try {
    return new URL(`#${name}=${await pack(tab.store())}`, location.href).href;
  } catch (failure) {
    return `There is no link to this scene: ${messageOf(failure)}. Save the map instead.`;
  }
}

async function copy(field: HTMLInputElement): Promise<void> {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    byId("copied").textContent = "Copied.";
  } catch {
    byId("copied").textContent = "This browser keeps its clipboard closed. The text is selected, so press Ctrl+C.";
  }
}

export function offerSharing(current: () => { name: string; tab: Tab }): void {
  const offerAnswer = (): void => {
    const { tab } = current();
    byId<HTMLButtonElement>("save-picture").disabled = tab.isBusy;
    byId<HTMLButtonElement>("save-path").disabled = tab.isBusy || tab.path() === null;
  };
  addEventListener("busychange", () => byId<HTMLDialogElement>("sharing").open && offerAnswer());
  onClick("share", async () => {
    const { name, tab } = current();
    const snippets = snippetsOf(tab);
    LANGUAGES.forEach((language) => (byId<HTMLTextAreaElement>(language).value = snippets[language]));
    byId<HTMLInputElement>("link").value = await linkTo(name, tab);
    offerAnswer();
    byId("copied").textContent = "";
    byId("save-input").textContent = name === "grid" ? "Save the map" : "Save the input";
    byId<HTMLDialogElement>("sharing").showModal();
  });
  onClick("save-picture", async () => download(`${current().name}.png`, await current().tab.picture()));
  onClick("save-path", () => download("path.csv", current().tab.path() ?? ""));
  onClick("save-input", () => {
    const { name, text } = current().tab.input();
    download(name, text);
  });
  for (const id of ["link", ...LANGUAGES]) {
    byId(id).addEventListener("focus", () => byId<HTMLInputElement>(id).select());
    onClick(`copy-${id}`, () => copy(byId(id)));
  }
}
