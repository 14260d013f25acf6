//! The engine's `Puzzle` over Python's objects, each of which gets a number when it is first seen.

use std::cell::{Cell, RefCell};

use fewest::Puzzle;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyList};

use crate::errors::{OrRaise, invalid};

type Any<'py> = Bound<'py, PyAny>;

const EXACT_BELOW: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

struct States<'py> {
    numbers: Bound<'py, PyDict>,
    all: Bound<'py, PyList>,
    budget: usize,
    are_costs_whole: Cell<bool>,
    /// What a function of the user's raised. The next test of a goal then ends the search.
    failure: RefCell<Option<PyErr>>,
}

impl<'py> States<'py> {
    fn number(&self, state: &Any<'py>) -> PyResult<usize> {
        if let Some(number) = self.numbers.get_item(state)? {
            return number.extract();
        } else if self.all.len() >= self.budget {
            return Err(fewest::Error::OverBudget(self.budget)).or_raise();
        }
        self.numbers.set_item(state, self.all.len())?;
        self.all.append(state)?;
        Ok(self.all.len() - 1)
    }

    fn after(&self, number: usize, moves: &Any<'py>) -> PyResult<Vec<(usize, f64)>> {
        let state = self.all.get_item(number)?;
        let mut found = Vec::new();
        for item in moves.call1((&state,))?.try_iter()? {
            moves.py().check_signals()?;
            let item = item?;
            let pair = item.extract::<(Any, Any)>().or_else(|_| item.extract::<[Any; 2]>().map(Into::into));
            let no_move = || invalid(format!("moves({state:?}) gave {item:?}, but a move is a pair (state, cost)"));
            let (next, given) = pair.map_err(|_| no_move())?;
            let cost: f64 = given.extract().map_err(|_| no_move())?;
            if !(0.0..=f64::INFINITY).contains(&cost) {
                return Err(invalid(format!(
                    "the move from {state:?} to {next:?} costs {cost}, but a cost must be 0 or more"
                )));
            } else if cost.is_finite() {
                let is_whole = !given.is_instance_of::<PyFloat>() && given.hasattr("__index__")?;
                self.are_costs_whole.set(self.are_costs_whole.get() && is_whole);
                found.push((self.number(&next)?, cost));
            }
        }
        Ok(found)
    }

    fn or_fail<T: Default>(&self, outcome: PyResult<T>) -> T {
        outcome.unwrap_or_else(|error| {
            self.failure.borrow_mut().get_or_insert(error);
            T::default()
        })
    }

    fn has_failed(&self) -> bool {
        self.failure.borrow().is_some()
    }
}

/// The cost, and the states.
#[pyfunction]
pub fn search<'py>(
    start: &Any<'py>,
    moves: &Any<'py>,
    is_goal: &Any<'py>,
    bound: Option<&Any<'py>>,
    budget: usize,
) -> PyResult<Option<(Any<'py>, Vec<Any<'py>>)>> {
    let py = start.py();
    let states = States {
        numbers: PyDict::new(py),
        all: PyList::empty(py),
        budget,
        are_costs_whole: true.into(),
        failure: None.into(),
    };
    let ask = |function: &Any<'py>, number: usize| function.call1((states.all.get_item(number)?,));
    let mut puzzle = Puzzle::<usize, f64>::from_any([states.number(start)?]).budget(budget);
    if let Some(bound) = bound {
        puzzle = puzzle.lower_bound(|&number| states.or_fail(ask(bound, number).and_then(|bound| bound.extract())));
    }
    let solved = puzzle.solve(
        |&number| states.or_fail(states.after(number, moves)),
        |&number| states.has_failed() || states.or_fail(ask(is_goal, number).and_then(|answer| answer.is_truthy())),
    );
    if let Some(error) = states.failure.take() {
        return Err(error);
    }
    let Some(solution) = solved.or_raise()? else { return Ok(None) };
    let cost = match (states.are_costs_whole.get(), solution.cost()) {
        (true, EXACT_BELOW..) => {
            return Err(invalid("a sum of integer costs is exact only below 2^53; give floats".into()));
        }
        (true, cost) => (cost as u64).into_pyobject(py)?.into_any(),
        (false, cost) => cost.into_pyobject(py)?.into_any(),
    };
    Ok(Some((cost, solution.states().iter().map(|&number| states.all.get_item(number)).collect::<PyResult<_>>()?)))
}
