// "Start from". A browser reports each choice that the keys pass over, so by keyboard it takes Enter to load one.

import { byId, onClick } from "../dom";
import { EXAMPLES } from "../examples";
import type { Scene } from "../scene";

export function offerExamples(onChoice: (scene: Scene) => void): void {
  const menu = byId<HTMLSelectElement>("example");
  let isKeyDown = false;
  const load = (): void => {
    if (menu.value !== "") {
      onChoice(EXAMPLES[menu.value]());
    }
    menu.value = "";
    byId("load-example").hidden = true;
  };
  menu.addEventListener("keydown", (event) => {
    isKeyDown = !["Enter", " ", "Tab", "Alt"].includes(event.key) && !event.altKey;
    if (event.key === "Enter" && menu.value !== "") {
      event.preventDefault();
      load();
    }
  });
  for (const name of ["keyup", "blur", "pointerdown"]) {
    menu.addEventListener(name, () => (isKeyDown = false));
  }
  menu.addEventListener("change", () => (isKeyDown ? (byId("load-example").hidden = menu.value === "") : load()));
  onClick("load-example", load);
}
