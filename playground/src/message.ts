// The line of text under the header.

import { byId } from "./dom";

/** Shows a message. With `undo`, it offers to take back what it tells of. No text hides it. */
export function say(text: string, undo?: () => void): void {
  byId("message-text").textContent = text;
  Object.assign(byId("message"), { hidden: text === "", className: "message" });
  const onclick = (): void => {
    say("");
    undo?.();
  };
  Object.assign(byId("take-back"), { hidden: undo === undefined, disabled: false, onclick });
}

export function complain(text: string): void {
  say(text);
  byId("message").classList.add("complaint");
}

/** Removes the offer to undo, for when later work would be taken back with it. */
export function withdrawUndo(): void {
  byId<HTMLButtonElement>("take-back").disabled = true;
}
