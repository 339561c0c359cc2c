//! Sharing work among several copies of a subject.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

use super::{Subject, was_interrupted};
use crate::format::greeting::Greeting;
use crate::{Error, Kind, Result};

/// Makes a subject. It is called on the thread that uses it, so a subject need not be `Send`.
pub type Launch<'a> = dyn Fn() -> Result<Box<dyn Subject>> + Sync + 'a;

pub struct Done<T> {
    pub greeting: Greeting,
    pub results: Vec<T>,
    /// As [`Subject::late_faults`] gives them.
    pub late_faults: Vec<(String, Error)>,
}

impl<T> Done<Result<T>> {
    /// The results, if nothing at all went wrong.
    pub fn all(self) -> Result<Vec<T>> {
        let results = self.results.into_iter().collect::<Result<_>>()?;
        match self.late_faults.into_iter().next() {
            Some((id, fault)) => Err(fault.kind.error(format!("{id}: {}", fault.cause))),
            None => Ok(results),
        }
    }
}

/// Does the work for each item on one of `jobs` subjects, and gives the results in order.
/// After Ctrl-C, the items that were not reached are left out.
pub fn each<I: Sync, T: Send>(
    launch: &Launch,
    jobs: NonZero<usize>,
    items: &[I],
    work: impl Fn(&mut dyn Subject, &I) -> T + Sync,
) -> Result<Done<T>> {
    let next_index = AtomicUsize::new(0);
    let job = || -> Result<_> {
        let mut subject = launch()?;
        let mut results = Vec::new();
        loop {
            let index = next_index.fetch_add(1, Ordering::Relaxed);
            if index >= items.len() || was_interrupted() {
                break;
            }
            results.push((index, work(&mut *subject, &items[index])));
        }
        Ok(Done {
            greeting: subject.greeting().clone(),
            results,
            late_faults: subject.late_faults(),
        })
    };
    let mut shares = on_threads(jobs.get().min(items.len()), job);

    // If only some copies start, as with a port that allows one instance, those did all the work.
    if shares.iter().any(Result::is_ok) {
        shares.retain(Result::is_ok);
    }
    let mut all = shares.remove(0)?;
    for share in shares.into_iter().flatten() {
        if share.greeting.capabilities != all.greeting.capabilities {
            let cause = "two copies of the subject declared different capabilities";
            return Err(Kind::Protocol.error(cause));
        }
        all.results.extend(share.results);
        all.late_faults.extend(share.late_faults);
    }
    all.results.sort_by_key(|&(index, _)| index);
    Ok(Done {
        greeting: all.greeting,
        results: all.results.into_iter().map(|(_, result)| result).collect(),
        late_faults: all.late_faults,
    })
}

/// Runs the job on this thread, and on as many others as make up `count`.
fn on_threads<T: Send>(count: usize, job: impl Fn() -> T + Sync) -> Vec<T> {
    thread::scope(|scope| {
        let others: Vec<_> = (1..count).map(|_| scope.spawn(&job)).collect();
        let mut results = vec![job()];
        for other in others {
            match other.join() {
                Ok(result) => results.push(result),
                Err(panic) => panic::resume_unwind(panic),
            }
        }
        results
    })
}
