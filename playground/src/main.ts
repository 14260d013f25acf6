// The page: its tabs, and the files and links that come to it.

import { byId, messageOf, onClick } from "./dom";
import { GridTab } from "./grid/grid-tab";
import { JudgeTab } from "./judges/judge-tab";
import { LIFT_EXAMPLE, LiftWatcher } from "./judges/lift";
import { RESCUE_EXAMPLE, RescueWatcher } from "./judges/rescue";
import { keeper, kept } from "./keeping";
import { unpack } from "./link";
import { complain, say } from "./message";
import { offerSharing } from "./sharing";
import type { Tab } from "./tab";
import { switchTheme } from "./theme";

const MOST_BYTES = 64 << 20;

const [grid, rescue, lift, lastTab] = await Promise.all(["grid", "rescue", "lift", "tab"].map(kept));
const tabs = new Map<string, Tab>([
  ["grid", new GridTab(grid)],
  ["rescue", new JudgeTab("rescue", rescue ?? [RESCUE_EXAMPLE, 1], new RescueWatcher())],
  ["lift", new JudgeTab("lift", lift ?? [LIFT_EXAMPLE, 1], new LiftWatcher())],
]);
const names = [...tabs.keys()];
let current = names.find((name) => name === lastTab) ?? names[0];
const tabKeeper = keeper("tab", () => current);

function choose(chosen: string): void {
  current = chosen;
  tabKeeper.renew();
  for (const name of names) {
    byId(name).hidden = name !== chosen;
    Object.assign(byId(`${name}-tab`), { ariaSelected: String(name === chosen), tabIndex: name === chosen ? 0 : -1 });
  }
}

function chooseByArrow({ key }: KeyboardEvent): void {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (step !== undefined) {
    choose(names.at((names.indexOf(current) + step) % names.length)!);
    byId(`${current}-tab`).focus();
  }
}

async function openFiles(files: File[]): Promise<void> {
  try {
    if (files.reduce((bytes, file) => bytes + file.size, 0) > MOST_BYTES) {
      throw new Error(`the playground takes files of up to ${MOST_BYTES >> 20} MB`);
    } else if (files.length > 0 && !(await tabs.get(current)!.open(files))) {
      choose("grid");
      await tabs.get("grid")!.open(files);
    }
  } catch (failure) {
    complain(`That was not opened: ${messageOf(failure)}`);
  }
}

async function followLink(): Promise<void> {
  const [name, packed] = location.hash.slice(1).split("=");
  const tab = tabs.get(name);
  try {
    if (tab === undefined && name !== "") {
      throw new Error("it names no tab");
    } else if (tab !== undefined) {
      if (packed !== undefined) {
        tab.restore(await unpack(packed));
        say("Opened the scene of a link.", () => tab.undo());
        // A reload would open it again, over any work done since.
        history.replaceState(null, "", location.pathname + location.search);
      }
      choose(name);
    }
  } catch (failure) {
    complain(`That link was not opened: ${messageOf(failure)}.`);
  }
}

function takeFiles(): void {
  const picker = byId<HTMLInputElement>("files");
  onClick("open", () => picker.click());
  picker.addEventListener("change", () => {
    void openFiles([...(picker.files ?? [])]);
    picker.value = "";
  });
  for (const name of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(name, (event) => {
      if (event.dataTransfer?.types.includes("Files")) {
        event.preventDefault();
        document.body.classList.toggle("dropping", name === "dragover");
        if (name === "drop") {
          void openFiles([...event.dataTransfer.files]);
        }
      }
    });
  }
}

for (const name of names) {
  onClick(`${name}-tab`, () => choose(name));
  byId(`${name}-tab`).addEventListener("keydown", chooseByArrow);
}
onClick("theme", switchTheme);
onClick("dismiss", () => say(""));
addEventListener("hashchange", () => void followLink());
offerSharing(() => ({ name: current, tab: tabs.get(current)! }));
takeFiles();
choose(current);
void followLink();
