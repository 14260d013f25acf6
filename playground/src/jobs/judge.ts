import { FewestError, GridMap, lift, liftCases, liftPath, rescueCases } from "fewest";
import type { Cell, LiftCase, Notice, RescueCase } from "fewest";
import { messageOf } from "../dom";
import { emptyScene, type Scene } from "../scene";

const NO_RESCUE = "Poor ANGEL has to stay in the prison all his life.";

export interface Judging {
  text: string;
  /** The case to watch, from 1. */
  watched: number;
}

export interface Verdict<T> {
  /** A line for each case before any error. */
  output: string[];
  error?: { message: string; line?: number };
  watched?: T;
}

/** A route through a prison, with the time at which it reaches each cell. */
export interface Walk {
  cells: Cell[];
  times: number[];
}

export interface Rescue {
  prison: Scene;
  quickest: Walk | null;
  shortest: Walk | null;
}

export interface Ride extends LiftCase {
  floors: number[] | null;
}

interface Problem<Case, Watched> {
  cases: (text: string, options: { onNotice: (notice: Notice) => void }) => Iterable<Case>;
  answer: (found: Case) => string;
  watch: (found: Case) => Watched;
}

function judge<Case, Watched>({ text, watched }: Judging, problem: Problem<Case, Watched>): Verdict<Watched> {
  const verdict: Verdict<Watched> = { output: [] };
  let chosen: Case | undefined;
  try {
    for (const found of problem.cases(text, { onNotice: ({ message }) => (verdict.error = { message }) })) {
      verdict.output.push(problem.answer(found));
      if (verdict.output.length <= watched) {
        chosen = found;
      }
    }
  } catch (failure) {
    verdict.error = { message: messageOf(failure), line: failure instanceof FewestError ? failure.line : undefined };
  }
  try {
    verdict.watched = chosen && problem.watch(chosen);
  } catch (failure) {
    verdict.error ??= { message: `This case cannot be shown: ${messageOf(failure)}` };
  }
  return verdict;
}

/** The best route at some costs, and the time that it really takes. */
function walk(found: RescueCase, costs: Float64Array): Walk | null {
  if (found.friends.length === 0 || found.prisoners.length === 0) {
    return null;
  }
  const map = new GridMap({ ...found, costs });
  const cells = map.path(found.friends, found.prisoners)?.cells;
  map.free();
  let time = 0;
  const arrival = ([row, col]: Cell, step: number): number =>
    (time += step === 0 ? 0 : found.costs[row * found.cols + col]);
  return cells === undefined ? null : { cells, times: cells.map(arrival) };
}

function watchRescue(found: RescueCase): Rescue {
  const index = ([row, col]: Cell): number => row * found.cols + col;
  const marks = { costs: found.costs, starts: found.friends.map(index), goals: found.prisoners.map(index) };
  const withoutGuards = found.costs.map((cost) => (cost === Infinity ? cost : 1));
  return {
    prison: { ...emptyScene(found.rows, found.cols), ...marks },
    quickest: walk(found, found.costs),
    shortest: walk(found, withoutGuards),
  };
}

export function rescues(job: Judging): Verdict<Rescue> {
  return judge(job, {
    cases: rescueCases,
    answer: (found) => String(walk(found, found.costs)?.times.at(-1) ?? NO_RESCUE),
    watch: watchRescue,
  });
}

export function lifts(job: Judging): Verdict<Ride> {
  return judge(job, {
    cases: liftCases,
    answer: ({ jumps, start, goal }) => String(lift(jumps, start, goal) ?? -1),
    watch: (found) => ({ ...found, floors: liftPath(found.jumps, found.start, found.goal) }),
  });
}
