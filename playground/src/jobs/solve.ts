import type { Fleet, GridMap, Notice, Path } from "fewest";
import { distancePixels, flowPixels, labelPixels, paletteOf } from "../colours";
import { messageOf } from "../dom";
import { questionOf, usablePortals, type Question, type Scene } from "../scene";
import { engineMap } from "./engine-map";
import { planFleet } from "./fleet";

export interface Solving {
  scene: Scene;
  isDark: boolean;
  /** Whether the front is being watched, in place of the scene's own view. */
  wantsFront: boolean;
}

export interface Answer {
  /** `undefined` if the question was refused. */
  path?: Path | null;
  milliseconds?: number;
  method?: string;
  remarks: string[];
  pixels?: Uint32Array;
  distances?: Float64Array;
  flow?: Int32Array;
  /** `null` if there is no plan. */
  fleet?: Fleet | null;
  /** The cells that were reached, the cheapest first. */
  order?: Uint32Array;
}

function cheapestFirst(distances: Float64Array): Uint32Array {
  const reached = new Uint32Array(distances.length)
    .map((_, index) => index)
    .filter((index) => distances[index] < Infinity);
  return reached.sort((a, b) => distances[a] - distances[b] || a - b);
}

function findField(map: GridMap, { starts, goals, options }: Question, job: Solving, answer: Answer): void {
  const view = job.wantsFront ? "distances" : job.scene.settings.view;
  if (view === "path") {
    return;
  } else if (view === "fleet") {
    if (job.scene.settings.size > 1) {
      throw new Error("Each agent of a fleet takes one cell, so set “Agent size” to 1.");
    }
    answer.fleet = planFleet(job.scene);
    return;
  }
  const isInward = view === "flow" || view === "crowd";
  if (isInward && options.turn !== undefined) {
    answer.remarks.push("A flow has one arrow a cell, so it leaves the turn cost out.");
  }
  const field = isInward ? map.field(goals, { snap: options.snap, inward: true }) : map.field(starts, options);
  try {
    answer.distances = field.distance;
    answer.flow = isInward ? field.flow : undefined;
    answer.order = job.wantsFront ? cheapestFirst(field.distance) : undefined;
    if (view === "nearest") {
      answer.pixels = labelPixels(field.label);
    } else {
      answer.pixels =
        view === "flow" ? flowPixels(field.flow, map.cols) : distancePixels(paletteOf(job.isDark), field.distance);
    }
  } finally {
    field.free();
  }
}

let isWarm = false;

export async function solve(job: Solving): Promise<Answer> {
  const answer: Answer = { remarks: [] };
  if (usablePortals(job.scene).length < job.scene.portals.length) {
    answer.remarks.push("A portal is left out where the agent has no room at one of its ends.");
  }
  const question = questionOf(job.scene);
  const explanation: string[] = [];
  const onNotice = ({ level, message }: Notice): void => {
    if (level === "explanation") {
      explanation.push(message);
    } else if (!answer.remarks.includes(message)) {
      answer.remarks.push(message);
    }
  };
  let map: GridMap | undefined;
  try {
    if (question.starts.length === 0 || question.goals.length === 0) {
      throw new Error("Place a start and a goal.");
    }
    map = await engineMap(job.scene, onNotice);
    if (!isWarm) {
      // The first search also compiles the engine, which is no part of its time.
      isWarm = true;
      map.path(question.starts, question.goals, question.options);
    }
    const began = performance.now();
    answer.path = map.path(question.starts, question.goals, { ...question.options, explain: true });
    answer.milliseconds = performance.now() - began;
    // Its last line is the time.
    answer.method = explanation.slice(0, -1).join("; and ") || undefined;
    findField(map, question, job, answer);
  } catch (failure) {
    answer.remarks.push(messageOf(failure));
  } finally {
    map?.free();
  }
  return answer;
}
