//! Sharing work among several copies of a subject.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

use super::{Subject, was_interrupted};
use crate::format::greeting::Greeting;
use crate::{Kind, Result};

/// Makes a subject. It is called on the thread that uses it, so a subject need not be `Send`.
pub type Launch<'a> = dyn Fn() -> Result<Box<dyn Subject>> + Sync + 'a;

/// Does the work for each item on one of `jobs` subjects, and gives the results in order.
/// After Ctrl-C, the items that were not reached are left out.
pub fn each<I: Sync, T: Send>(
    launch: &Launch,
    jobs: NonZero<usize>,
    items: &[I],
    work: impl Fn(&mut dyn Subject, &I) -> T + Sync,
) -> Result<(Greeting, Vec<T>)> {
    let next_index = AtomicUsize::new(0);
    let job = || -> Result<_> {
        let mut subject = launch()?;
        let mut done = Vec::new();
        loop {
            let index = next_index.fetch_add(1, Ordering::Relaxed);
            if index >= items.len() || was_interrupted() {
                return Ok((subject.greeting().clone(), done));
            }
            done.push((index, work(&mut *subject, &items[index])));
        }
    };
    let mut shares = on_threads(jobs.get().min(items.len()), job);

    // If only some copies start, as with a port that allows one instance, those did all the work.
    if shares.iter().any(Result::is_ok) {
        shares.retain(Result::is_ok);
    }
    let (greetings, done): (Vec<Greeting>, Vec<_>) = shares.into_iter().collect::<Result<_>>()?;
    let first = &greetings[0];
    if greetings
        .iter()
        .any(|other| other.capabilities != first.capabilities)
    {
        let cause = "two copies of the subject declared different capabilities";
        return Err(Kind::Protocol.error(cause));
    }
    let mut done: Vec<_> = done.into_iter().flatten().collect();
    done.sort_by_key(|&(index, _)| index);
    let results = done.into_iter().map(|(_, result)| result).collect();
    Ok((first.clone(), results))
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
