//! How sums of costs are compared. Sums of integers are exact; those of fractions differ in their last bits with
//! the order of their terms, and every allowance for that is here.

/// A double holds every integer below this.
pub(crate) const EXACT_BELOW: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// A lower bound is worked out in other terms than a path's cost. Widened by this factor, a cost is safely above
/// every bound on it.
pub(crate) const BOUND_SLACK: f64 = 1.0 + 1e-9;

/// What kind of numbers a search adds up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sums {
    Whole,
    Rounded,
}

impl Sums {
    pub fn integer_if(is_integer: bool) -> Self {
        if is_integer { Self::Whole } else { Self::Rounded }
    }

    /// The factor within which a step counts as lying on a best path, when one path is traced.
    pub fn step_slack(self) -> f64 {
        self.slack(8.0 * f64::EPSILON)
    }

    /// The factor within which two paths count as equally cheap, when all best paths are searched for.
    pub fn tie_slack(self) -> f64 {
        self.slack(1e-12)
    }

    fn slack(self, relative: f64) -> f64 {
        match self {
            Self::Whole => 1.0,
            Self::Rounded => 1.0 + relative,
        }
    }
}

/// The greatest cost that is within reach. Every question compares by this, so a limit that is a path's own cost
/// keeps that path whichever kernel adds it up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Limit {
    given: f64,
    reach: f64,
}

impl Limit {
    pub const NONE: Self = Self { given: f64::MAX, reach: f64::MAX };

    pub fn new(given: f64, sums: Sums) -> Self {
        let given = given.abs().min(f64::MAX);
        let sums = if given < EXACT_BELOW { sums } else { Sums::Rounded };
        Self { given, reach: (given * sums.slack(1e-10)).min(f64::MAX) }
    }

    pub fn given(self) -> f64 {
        self.given
    }

    /// The greatest cost that it admits. Always finite.
    #[inline(always)]
    pub fn reach(self) -> f64 {
        self.reach
    }

    pub fn is_none(self) -> bool {
        self.reach == f64::MAX
    }

    #[inline(always)]
    pub fn admits(self, cost: f64) -> bool {
        cost <= self.reach
    }

    /// Whether the limit admits a sum that was kept in integers. The sum is rounded to a double, as the limit was.
    pub fn admits_wide(self, sum: u128) -> bool {
        sum as f64 <= self.given
    }

    /// The cost itself, or infinity beyond the limit.
    #[inline(always)]
    pub fn clip(self, cost: f64) -> f64 {
        if self.admits(cost) { cost } else { f64::INFINITY }
    }

    /// [Clips](Self::clip) a whole field, which takes no pass if there is no limit.
    pub fn clip_all(self, distances: &mut [f64]) {
        if !self.is_none() {
            distances.iter_mut().for_each(|distance| *distance = self.clip(*distance));
        }
    }

    /// What a cost so far plus a lower bound may come to.
    pub fn for_estimates(self) -> f64 {
        (self.reach * BOUND_SLACK).min(f64::MAX)
    }

    /// How many whole units of cost it admits.
    pub fn in_units(self, unit: f64) -> u64 {
        let units = (self.reach / unit).floor();
        (if self.admits(units * unit) { units } else { units - 1.0 }) as u64
    }
}
