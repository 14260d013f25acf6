//! Improving a plan by large-neighbourhood search: a few agents that are in each other's way are planned again, one
//! after another, and their new paths are kept unless they cost more. Li, Chen, Harabor, Stuckey and Koenig, 2021.
//!
//! A round plans a fixed number of groups against one and the same plan, on any threads, and then adopts them in order.
//! So the result does not depend on the threads.

use std::sync::{Arc, Mutex};

use fastrand::Rng;

use super::distances::Distances;
use super::lacam::Plan;
use super::roadmap::Roadmap;
use super::space_time::{SpaceTime, Trip};
use super::timetable::Timetable;
use super::{Agent, Node};
use crate::base::memory::{self, Allocated};
use crate::base::threads::{self, lock};

const GROUPS_A_ROUND: usize = 8;
/// The most agents in a group. Each size is drawn more often the more it has gained of late for its work.
const SIZES: [usize; 4] = [1, 3, 6, 12];
const LEAST_SHARE: f64 = 0.03;
const FORGETTING: f64 = 0.98;
/// What one agent may lose for the good of its group. Half of the groups allow twice as much or more, and so on.
const LEAST_LOSS: usize = 3;
/// The distances are worked out so much farther than each start. Beyond, a search has only a bound of them.
const USUAL_DETOUR: u32 = 16;
/// A round of fewer visits to tiles is over before a thread has started.
const WORK_WORTH_A_THREAD: u64 = 20_000;

/// Shared between the plan and the timetables that hold it.
type Path = Arc<Vec<Node>>;

fn cost(path: &[Node]) -> usize {
    path.len() - 1
}

pub(crate) struct Improver<'a> {
    problem: Problem<'a>,
    paths: Vec<Path>,
    horizon: usize,
    idle: Mutex<Vec<Worker<'a>>>,
    /// For each size of group, what it has gained, and the work that it took.
    records: [[f64; 2]; SIZES.len()],
    rng: Rng,
    last_work: u64,
}

/// What no round changes.
struct Problem<'a> {
    roadmap: &'a Roadmap,
    distances: &'a Distances,
    least: Vec<u32>,
}

/// New paths for a group, if any were found.
#[derive(Default)]
struct Proposal {
    seed: u64,
    size: usize,
    paths: Vec<(Agent, Path)>,
    work: u64,
}

struct Worker<'a> {
    timetable: Timetable<'a>,
    /// The path of each agent that the timetable holds.
    held: Vec<Option<Path>>,
    search: SpaceTime<'a>,
}

impl<'a> Improver<'a> {
    pub fn new(roadmap: &'a Roadmap, distances: &'a mut Distances, Plan { paths, least }: Plan) -> Allocated<Self> {
        for (agent, &least) in (0..).zip(&least) {
            distances.extend_to(roadmap, agent, least + USUAL_DETOUR)?;
        }
        let longest = paths.iter().map(Vec::len).max().unwrap_or(0);
        Ok(Self {
            problem: Problem { roadmap, distances, least },
            paths: memory::collect(paths.into_iter().map(Arc::new))?,
            horizon: longest + longest / 8 + 8,
            idle: Mutex::default(),
            records: [[1.0; 2]; SIZES.len()],
            rng: Rng::with_seed(0),
            last_work: u64::MAX,
        })
    }

    pub fn is_at_lower_bound(&self) -> bool {
        self.paths.iter().zip(&self.problem.least).all(|(path, &least)| cost(path) == least as usize)
    }

    pub fn into_plan(self) -> Plan {
        drop(self.idle);
        Plan { paths: self.paths.into_iter().map(Arc::unwrap_or_clone).collect(), least: self.problem.least }
    }

    pub fn round(&mut self, most_threads: usize) -> Allocated<()> {
        let mut proposals: [Proposal; GROUPS_A_ROUND] =
            std::array::from_fn(|_| Proposal { seed: self.rng.u64(..), size: self.draw_size(), ..Proposal::default() });
        let threads = if self.last_work < WORK_WORTH_A_THREAD { 1 } else { most_threads.min(GROUPS_A_ROUND) };
        let propose = |(): &mut (), proposal: &mut Proposal| {
            let mut worker = self.take_worker()?;
            worker.propose(&self.problem, &self.paths, proposal)?;
            lock(&self.idle).push(worker);
            Ok(())
        };
        threads::try_each(threads, proposals.iter_mut(), || Ok(()), propose)?;

        let mut worker = self.take_worker()?;
        self.last_work = 0;
        self.records.as_flattened_mut().iter_mut().for_each(|sum| *sum *= FORGETTING);
        for mut proposal in proposals {
            if !worker.fits(&self.paths, &proposal)? {
                worker.propose(&self.problem, &self.paths, &mut proposal)?;
            }
            let [gain, work] = &mut self.records[proposal.size];
            *work += proposal.work as f64;
            self.last_work += proposal.work;
            for (agent, path) in proposal.paths {
                *gain += self.paths[agent as usize].len() as f64 - path.len() as f64;
                self.paths[agent as usize] = path;
            }
        }
        lock(&self.idle).push(worker);
        Ok(())
    }

    fn draw_size(&mut self) -> usize {
        let rates = self.records.map(|[gain, work]| gain.max(1e-3) / work.max(1.0));
        let best = rates.into_iter().fold(0.0, f64::max);
        let weights = rates.map(|rate| (rate / best).powi(2).max(LEAST_SHARE));
        let mut left = self.rng.f64() * weights.iter().sum::<f64>();
        let is_drawn = |&weight: &f64| {
            left -= weight;
            left < 0.0
        };
        weights.iter().position(is_drawn).unwrap_or(0)
    }

    fn take_worker(&self) -> Allocated<Worker<'a>> {
        if let Some(worker) = lock(&self.idle).pop() {
            return Ok(worker);
        }
        Ok(Worker {
            timetable: Timetable::new(self.problem.roadmap, self.horizon)?,
            held: memory::filled(self.paths.len(), None)?,
            search: SpaceTime::new(self.problem.roadmap)?,
        })
    }
}

impl Worker<'_> {
    /// Makes the timetable hold a path for an agent, or none.
    fn hold(&mut self, agent: Agent, path: Option<&Path>) -> Allocated<()> {
        let held = &mut self.held[agent as usize];
        if held.as_ref().map(Arc::as_ptr) != path.map(Arc::as_ptr) {
            held.iter().chain(path).try_for_each(|path| self.timetable.toggle(path))?;
            *held = path.cloned();
        }
        Ok(())
    }

    fn hold_all(&mut self, paths: &[Path]) -> Allocated<()> {
        (0..).zip(paths).try_for_each(|(agent, path)| self.hold(agent, Some(path)))
    }

    /// Whether new paths still go with the plan, and cost no more than those that it has by now.
    fn fits(&mut self, paths: &[Path], proposal: &Proposal) -> Allocated<bool> {
        let sums = |[old, new]: [usize; 2], (agent, path): &(Agent, Path)| {
            [old + paths[*agent as usize].len(), new + path.len()]
        };
        let [old, new] = proposal.paths.iter().fold([0; 2], sums);
        if old < new || proposal.paths.is_empty() {
            return Ok(old >= new);
        }
        self.hold_all(paths)?;
        proposal.paths.iter().try_for_each(|&(agent, _)| self.hold(agent, None))?;
        for (agent, path) in &proposal.paths {
            if !self.timetable.admits_path(path) {
                return Ok(false);
            }
            self.hold(*agent, Some(path))?;
        }
        Ok(true)
    }

    fn propose(&mut self, problem: &Problem, paths: &[Path], proposal: &mut Proposal) -> Allocated<()> {
        self.hold_all(paths)?;
        let rng = &mut Rng::with_seed(proposal.seed);
        let group = Grouping { problem, paths, timetable: &self.timetable, size: SIZES[proposal.size] }.draw(rng);
        group.iter().try_for_each(|&agent| self.hold(agent, None))?;
        let least = |agent: Agent| problem.least[agent as usize] as usize;
        let mut slack: usize = group.iter().map(|&agent| cost(&paths[agent as usize]) - least(agent)).sum();
        let most_loss = LEAST_LOSS << rng.u16(..).trailing_zeros();
        proposal.paths.clear();
        self.search.work = 0;
        for agent in group {
            let old = &paths[agent as usize];
            let remaining = problem.distances.lower_bounds(agent);
            let trip = Trip {
                start: old[0],
                goal: old[cost(old)],
                least: least(agent),
                most: (cost(old) + most_loss).min(least(agent) + slack),
                remaining,
            };
            let Some(path) = self.search.path(&self.timetable, trip, rng)?.map(Arc::new) else {
                proposal.paths.clear();
                break;
            };
            slack -= cost(&path) - least(agent);
            self.hold(agent, Some(&path))?;
            proposal.paths.push((agent, path));
        }
        proposal.work += self.search.work;
        Ok(())
    }
}

/// The choice of a group: an agent that is late, those in its way, and those in theirs.
struct Grouping<'a> {
    problem: &'a Problem<'a>,
    paths: &'a [Path],
    timetable: &'a Timetable<'a>,
    size: usize,
}

impl Grouping<'_> {
    /// Draws some agents, in the order in which they are to be planned.
    fn draw(&self, rng: &mut Rng) -> Vec<Agent> {
        let delays =
            || self.paths.iter().zip(&self.problem.least).map(|(path, &least)| cost(path) as u64 - u64::from(least));
        let mut left = rng.u64(..delays().sum::<u64>().max(1));
        let late = delays().position(|delay| left.checked_sub(delay).map(|rest| left = rest).is_none());
        let mut group = vec![late.unwrap_or(0) as Agent];
        for _ in 0..2 * self.size {
            if group.len() < self.size {
                self.add_those_in_the_way(group[rng.u32(..group.len() as u32) as usize], &mut group, rng);
            }
        }
        // The standard shuffle draws other numbers where a `usize` is shorter.
        let kept = usize::from(rng.bool());
        for last in (kept + 1..group.len()).rev() {
            group.swap(last, rng.u32(kept as u32..=last as u32) as usize);
        }
        group
    }

    fn add_those_in_the_way(&self, agent: Agent, group: &mut Vec<Agent>, rng: &mut Rng) {
        let Self { problem: Problem { roadmap, distances, least, .. }, timetable, .. } = *self;
        let path = &self.paths[agent as usize];
        let (arrival, goal) = (cost(path), path[cost(path)]);
        let mut add = |node: Node, time: usize| {
            let is_there = |path: &Path| path[time.min(cost(path))] == node;
            let other = timetable.is_held(node, time).then(|| self.paths.iter().position(is_there)).flatten();
            group.extend(other.map(|other| other as Agent).filter(|other| !group.contains(other)));
            group.len() < self.size
        };
        // It can stay only once the last of the others has passed its goal.
        if arrival > 0 && timetable.is_held(goal, arrival - 1) {
            let has_room = (least[agent as usize] as usize..arrival).rev().all(|time| add(goal, time));
            if !has_room {
                return;
            }
        }
        // From some time on, it walks straight to its goal.
        let first = if rng.bool() { 0 } else { rng.u32(..=arrival as u32) as usize };
        let mut here = path[first];
        for time in first..arrival {
            let nearer = roadmap.successors(here).filter(|&next| distances.leads_nearer(agent, here, next));
            let Some(next) = nearer.min_by_key(|_| rng.u8(..)) else { return };
            if next != path[time + 1]
                && !timetable.admits(here, next, time)
                && !(add(next, time + 1) && add(next, time))
            {
                return;
            }
            here = next;
        }
    }
}
