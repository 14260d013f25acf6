//! Timing side by side.

use std::time::Instant;

pub fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (start.elapsed().as_secs_f64(), result)
}

/// The best seconds of each contender, which take turns so that noise falls on all alike.
/// Their answers must agree.
pub fn race<const N: usize>(rounds: usize, mut contenders: [&mut dyn FnMut() -> Vec<f64>; N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        let mut first = None;
        for (best, contender) in best.iter_mut().zip(&mut contenders) {
            let (seconds, answers) = timed(contender);
            *best = best.min(seconds);
            match &first {
                None => first = Some(answers),
                Some(first) => assert_agree(first, &answers),
            }
        }
    }
    best
}

pub fn assert_agree(ours: &[f64], theirs: &[f64]) {
    assert_eq!(ours.len(), theirs.len());
    for (ours, theirs) in ours.iter().zip(theirs) {
        assert!(
            ours == theirs || (ours - theirs).abs() <= 1e-7 * ours.min(*theirs),
            "the answers differ: {ours} and {theirs}"
        );
    }
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-6 => format!("{:.0} ns", seconds * 1e9),
        ..1e-3 => format!("{:.1} µs", seconds * 1e6),
        ..1.0 => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}

/// A peer's time, and how many times ours it is.
pub fn versus(theirs: f64, ours: f64) -> String {
    format!("{} ({:.1}×)", duration(theirs), theirs / ours)
}

pub fn table(titles: &[&str]) {
    println!("\n| {} |\n|{}", titles.join(" | "), " --- |".repeat(titles.len()));
}
