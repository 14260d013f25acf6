//! Options that are checked once for many questions, since checking takes longer than a short search does.

use std::ops::ControlFlow;

use fewest::{Cell, Query};

use super::spec::{QuerySpec, RulesSpec};
use super::{Asked, Scene};

/// Options that name no place and give rise to no notice, and so mean the same on any map.
pub struct Terms(Query);

impl Terms {
    /// As [`Question::watched`](super::Question::watched).
    pub fn watched(self, callback: impl Fn(u64) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self(self.0.progress(callback))
    }
}

impl QuerySpec {
    fn concerns_places(&self) -> bool {
        // Taken apart, so that a new option does not compile until it is classified.
        let Self {
            starts,
            goals,
            avoid,
            start_costs,
            rules,
            id: _,
            limit: _,
            inward: _,
            snap: _,
            snap_within: _,
            skip_walls: _,
            places_band: _,
            closest: _,
            world: _,
            explain: _,
            threads: _,
        } = self;
        let RulesSpec {
            doors,
            collect,
            via,
            one_way,
            portals,
            turn: _,
            facing: _,
            fewest_turns: _,
            run: _,
            any_order: _,
            break_walls: _,
            jump: _,
        } = rules;
        let counts =
            [avoid.len(), start_costs.len(), doors.len(), collect.len(), via.len(), one_way.len(), portals.len()];
        starts.is_some() || goals.is_some() || counts.iter().any(|&count| count > 0)
    }
}

impl Scene {
    /// `None` if each question with these options must be [put](Self::question) on its own.
    pub fn terms(&self, spec: &QuerySpec, asked: Asked) -> Option<Terms> {
        if spec.concerns_places() || spec.explain {
            return None;
        }
        let without_ends = QuerySpec { starts: Some(Vec::new()), goals: Some(Vec::new()), ..spec.clone() };
        let mut is_quiet = true;
        let question = self.question(&without_ends, asked, &mut |_| is_quiet = false).ok()?;
        is_quiet.then_some(Terms(question.query))
    }

    /// `None` unless all ends are free cells, since others may have to be snapped or skipped.
    #[inline]
    pub fn query_on(&self, terms: &Terms, starts: Vec<Cell>, goals: Vec<Cell>) -> Option<Query> {
        let are_free = starts.iter().chain(&goals).all(|&cell| self.map.cost(cell).is_some());
        are_free.then(|| terms.0.with_ends(starts, goals))
    }
}
