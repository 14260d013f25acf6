// The package's messages name its options. These put them in the words of the page.

/** The labels of the controls, by their options. */
export const LABELS: Record<string, string> = {
  moves: "Moves",
  corners: "Corners",
  model: "A step pays for",
  size: "Agent size",
  turn: "Turn cost",
  legend: "Legend",
  wall: "Wall number",
  level: "Level",
  layer: "Layer",
  band: "Band",
  titles: "Titles",
  unknown: "Unknown cells",
  format: "Format",
  crs: "Reference system",
  spacing: "Cell size",
};

const REWORDINGS: [RegExp, string][] = [
  [
    /^.*moves:? "?(any|smooth)"?`? takes no fences.*$/,
    "Moves at any angle cannot go with fences or portals. Erase those, or choose 16 directions.",
  ],
  [
    /^.*moves:? "?(any|smooth)"?`? takes no rules.*$/,
    "Moves at any angle have no turn cost. Set “Turn cost” to 0, or choose other moves.",
  ],
  [/^the (start|goal) (\S+) was snapped to (\S+), .*$/, "The agent has no room at the $1 $2, so it uses $3."],
  [
    /^.*cell (\S+) is free, but too tight.*$/,
    "The agent has no room at $1 or near it. Move that marker, or lower “Agent size”.",
  ],
];

/** An option as a message names it: `band`, or `wall: 0`. */
const OPTION = /`(\w+)(?:: "?([^`]*?)"?)?`/g;

export function optionsNamedIn(message: string): string[] {
  return Array.from(message.matchAll(OPTION), ([, name]) => name).filter((name) => Object.hasOwn(LABELS, name));
}

export function inPageWords(message: string): string {
  const reworded = REWORDINGS.reduce((text, [pattern, words]) => text.replace(pattern, words), message);
  return reworded.replace(OPTION, (whole, name: string, value?: string) => {
    const setting = value === undefined ? "" : ` as ${value === "null" ? "none" : value}`;
    return Object.hasOwn(LABELS, name) ? `“${LABELS[name]}”${setting}` : whole;
  });
}
