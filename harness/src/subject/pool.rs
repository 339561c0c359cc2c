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
    let next = AtomicUsize::new(0);
    let job = || {
        let mut subject = launch()?;
        let claim = || {
            Some(next.fetch_add(1, Ordering::Relaxed))
                .filter(|&index| index < items.len() && !was_interrupted())
        };
        let done: Vec<_> = std::iter::from_fn(claim)
            .map(|index| (index, work(&mut *subject, &items[index])))
            .collect();
        Ok((subject.greeting().clone(), done))
    };
    let shares: Vec<Result<_>> = thread::scope(|scope| {
        let others: Vec<_> = (1..jobs.get().min(items.len()))
            .map(|_| scope.spawn(job))
            .collect();
        let joined = others.into_iter().map(|other| {
            other
                .join()
                .unwrap_or_else(|panic| panic::resume_unwind(panic))
        });
        [job()].into_iter().chain(joined).collect()
    });

    // If only some copies start, as with a port that allows one instance, those have done all the
    // work.
    let (started, failed): (Vec<_>, Vec<_>) = shares.into_iter().partition(Result::is_ok);
    let (greetings, done): (Vec<Greeting>, Vec<_>) =
        if started.is_empty() { failed } else { started }
            .into_iter()
            .collect::<Result<_>>()?;
    if greetings
        .iter()
        .any(|greeting| greeting.capabilities != greetings[0].capabilities)
    {
        return Err(
            Kind::Protocol.error("two copies of the subject declared different capabilities")
        );
    }
    let mut done: Vec<_> = done.into_iter().flatten().collect();
    done.sort_by_key(|&(index, _)| index);
    Ok((
        greetings[0].clone(),
        done.into_iter().map(|(_, result)| result).collect(),
    ))
}
