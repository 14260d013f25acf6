// The command, the Python and the JavaScript that repeat a scene.

import { MAP_FILE, byRows } from "./map-file";
import { GUARD, questionOf, type Question, type Scene } from "./scene";

export interface Snippets {
  command: string;
  python: string;
  javascript: string;
}

/** A larger map, or one whose costs are no digits, is left to its file. */
const MOST_CELLS_INLINE = 10_000;
const MOST_PLACES = 5_000;

function lettersOf(scene: Scene): string[] | null {
  const isLetter = (cost: number): boolean => cost === Infinity || (Number.isInteger(cost) && cost >= 1 && cost <= 9);
  if (scene.costs.length > MOST_CELLS_INLINE || scene.measure.crs !== undefined || !scene.costs.every(isLetter)) {
    return null;
  }
  return byRows(scene, (cost) => (cost === Infinity ? "#" : cost === 1 ? "." : String(cost)), "");
}

/** Cells and pairs of them read the same in both languages. */
function literal(value: unknown): string {
  return typeof value === "string" ? JSON.stringify(value) : JSON.stringify(value).replaceAll(",", ", ");
}

function listed(rows: string[], indent: string): string {
  return `[\n${rows.map((row) => `${indent}${JSON.stringify(row)},\n`).join("")}]`;
}

function command({ map, starts, goals, options }: Question, letters: string[] | null): string {
  const flags = Object.entries({ from: starts, to: goals, ...map, ...options }).flatMap(([name, value]) => {
    if (name === "spacing" || name === "transform") {
      return `--${name}=${String(value)}`;
    } else if (name === "crs") {
      return `--crs='${String(value).replaceAll("'", "'\\''")}'`;
    } else if (Array.isArray(value)) {
      return (value as unknown[][]).map((place) => `--${name} ${place.join(Array.isArray(place[0]) ? ":" : ",")}`);
    }
    return value === true ? `--${name}` : `--${name} ${String(value)}`;
  });
  if (letters === null) {
    return `fewest path ${MAP_FILE} --format csv --wall none ${flags.join(" ")}`;
  }
  return `fewest path - --format text ${flags.join(" ")} <<'END'\n${letters.join("\n")}\nEND`;
}

function python({ map, starts, goals, options }: Question, letters: string[] | null): string {
  const tuples = (value: unknown): string =>
    typeof value === "string" ? literal(value) : literal(value).replace(/\[(\d+, \d+)\]/g, "($1)");
  const keywords = (given: object): string =>
    Object.entries(given)
      .map(([name, value]) => `, ${name}=${value === true ? "True" : tuples(value)}`)
      .join("");
  const opening = letters === null ? `fewest.read("${MAP_FILE}", wall=None` : `fewest.Map(${listed(letters, "    ")}`;
  return [
    "import fewest",
    `level = ${opening}${keywords(map)})`,
    `path = level.path(${tuples(starts)}, ${tuples(goals)}${keywords(options)})`,
    "print(path and path.cost)",
  ].join("\n");
}

function javascript({ map, starts, goals, options }: Question, letters: string[] | null): string {
  const object = (given: object): string =>
    `{ ${Object.entries(given)
      .map(([name, value]) => `${name}: ${literal(value)}`)
      .join(", ")} }`;
  const opening =
    letters === null
      ? [
          'import { readFileSync } from "node:fs";',
          'import { read } from "fewest";',
          `const map = await read(readFileSync("${MAP_FILE}"), ${object({ format: "csv", wall: null, ...map })});`,
        ]
      : ['import { GridMap } from "fewest";', `const map = new GridMap(${listed(letters, "  ")}, ${object(map)});`];
  const rules = Object.keys(options).length > 0 ? `, ${object(options)}` : "";
  return [...opening, `console.log(map.path(${literal(starts)}, ${literal(goals)}${rules})?.cost);`].join("\n");
}

export function gridSnippets(scene: Scene): Snippets {
  if (scene.fences.size + scene.portals.length + scene.starts.length + scene.goals.length > MOST_PLACES) {
    throw new Error(`it has more than ${MOST_PLACES} fences, portals and ends to list`);
  }
  const question = questionOf(scene);
  const letters = lettersOf(scene);
  const remark = (mark: string): string => (letters === null ? `${mark} "Save the map" gives ${MAP_FILE}.\n` : "");
  return {
    command: remark("#") + command(question, letters),
    python: remark("#") + python(question, letters),
    javascript: remark("//") + javascript(question, letters),
  };
}

// A judge's snippets are written from the case as it was read, so no text of the user's can reach a shell.

export function rescueSnippets(prison: Scene): Snippets {
  const letters = Array.from(prison.costs, (cost): string => (cost === Infinity ? "#" : cost === GUARD ? "x" : "."));
  prison.starts.forEach((index) => (letters[index] = "r"));
  prison.goals.forEach((index) => (letters[index] = "a"));
  const rows = Array.from({ length: prison.rows }, (_, row) =>
    letters.slice(row * prison.cols, (row + 1) * prison.cols).join(""),
  );
  return {
    command: `fewest rescue <<'END'\n${prison.rows} ${prison.cols}\n${rows.join("\n")}\nEND`,
    python: `import fewest\nprint(fewest.rescue(${listed(rows, "    ")}))`,
    javascript: `import { rescue } from "fewest";\nconsole.log(rescue(${listed(rows, "  ")}));`,
  };
}

export function liftSnippets(jumps: Uint32Array, start: number, goal: number): Snippets {
  const call = `lift([${jumps.join(", ")}], ${start}, ${goal})`;
  return {
    command: `fewest lift <<'END'\n${jumps.length} ${start} ${goal}\n${jumps.join(" ")}\nEND`,
    python: `import fewest\nprint(fewest.${call})`,
    javascript: `import { lift } from "fewest";\nconsole.log(${call});`,
  };
}
