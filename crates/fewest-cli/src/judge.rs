//! Runs a stream of judge cases on all cores, with the answers in input order.
//!
//! The threads take turns to read a batch, and each solves its own while the cases are still in its cache.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use fewest_judge::Cases;

use crate::output::tell;
use crate::{Outcome, files};

/// About the bytes of the cases in a batch.
const BATCH_BYTES: usize = 512 << 10;
const BYTES_OF_ANY_CASE: usize = 256;
/// A larger batch is solved before the next is read, so that memory follows one case and not one a core.
const ALONE_BYTES: usize = 32 << 20;
/// How many batches' answers may wait behind a slow one.
const MOST_WAITING: usize = 64;
const MOST_THREADS: usize = 1024;

#[derive(clap::Args)]
pub struct Input {
    /// The cases [default: standard input]
    file: Option<PathBuf>,
}

impl Input {
    fn open(&self) -> Result<Cases<'static>> {
        let Some(path) = self.file.as_ref().filter(|path| path.as_os_str() != "-") else {
            return Ok(Cases::new(files::STANDARD_INPUT, io::stdin(), files::size_of_standard_input())?);
        };
        let file = File::open(path).with_context(|| path.display().to_string())?;
        let size = files::size_of(&file);
        Ok(Cases::new(&path.display().to_string(), file, size)?)
    }
}

pub trait Problem: Sync {
    type Case;
    fn prepare(&self, cases: Cases<'static>) -> Result<Cases<'static>, fewest_io::Error> {
        Ok(cases)
    }
    fn read(&self, cases: &mut Cases) -> Result<Option<Self::Case>, fewest_io::Error>;
    fn bytes(case: &Self::Case) -> usize;
    fn solve(&self, case: Self::Case, answers: &mut Vec<u8>) -> Result<()>;
}

struct Reading {
    cases: Cases<'static>,
    batches: usize,
    ended: bool,
}

#[derive(Default)]
struct Writing {
    /// Each batch's answers, and whether it ends in an error.
    waiting: BTreeMap<usize, (Vec<u8>, Result<()>)>,
    written: usize,
    failure: Option<anyhow::Error>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Answers every case of the input. With 0 threads, it takes all cores.
pub fn run<P: Problem>(problem: &P, input: &Input, threads: usize) -> Result<Outcome> {
    let threads = if threads == 0 {
        std::thread::available_parallelism().map_or(1, usize::from)
    } else {
        threads.min(MOST_THREADS)
    };
    let reading = Mutex::new(Reading { cases: problem.prepare(input.open()?)?, batches: 0, ended: false });
    let writing = Mutex::new(Writing::default());
    let progressed = Condvar::new();
    let work = || {
        let mut batch = Vec::new();
        loop {
            let mut reader = lock(&reading);
            if reader.ended {
                return;
            }
            let number = reader.batches;
            let (bytes, read) = reader.read_batch(problem, &mut batch);
            let alone = (bytes > ALONE_BYTES).then_some(reader);
            let mut answers = Vec::new();
            let solved = batch.drain(..).try_for_each(|case| problem.solve(case, &mut answers));
            drop(alone);

            let mut writer = lock(&writing);
            writer.waiting.insert(number, (answers, solved.and(read)));
            writer.write_in_order();
            progressed.notify_all();
            let writer =
                progressed.wait_while(writer, |writer| writer.waiting.len() > MOST_WAITING && writer.failure.is_none());
            if writer.is_ok_and(|writer| writer.failure.is_some()) {
                return;
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // If the system has no thread to give, the others do its share.
            let _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    if let Some(warning) = lock(&reading).cases.warning() {
        tell(format_args!("warning: {warning}"));
    }
    lock(&writing).failure.take().map_or(Ok(Outcome::Answered), Err)
}

impl Reading {
    fn read_batch<P: Problem>(&mut self, problem: &P, batch: &mut Vec<P::Case>) -> (usize, Result<()>) {
        self.batches += 1;
        let mut bytes = 0;
        while bytes < BATCH_BYTES && (batch.is_empty() || !self.cases.may_wait()) {
            match problem.read(&mut self.cases) {
                Ok(Some(case)) => {
                    bytes += P::bytes(&case) + BYTES_OF_ANY_CASE;
                    batch.push(case);
                }
                last => {
                    self.ended = true;
                    return (bytes, last.map(drop).map_err(Into::into));
                }
            }
        }
        (bytes, Ok(()))
    }
}

impl Writing {
    fn write_in_order(&mut self) {
        while self.failure.is_none()
            && let Some((answers, result)) = self.waiting.remove(&self.written)
        {
            self.written += 1;
            self.failure = io::stdout().write_all(&answers).map_err(Into::into).and(result).err();
        }
    }
}
