//! Keeping what a pack has loaded.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::ResourceError;

type Cell<T> = Arc<OnceLock<Result<T, ResourceError>>>;

/// A cell per key, so that loading one resource does not hold up another.
pub(super) struct Cache<K, T>(Mutex<foldhash::HashMap<K, Cell<T>>>);

impl<K, T> Default for Cache<K, T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, T: Clone> Cache<K, T> {
    /// Loads each key once. Others who ask meanwhile wait for it.
    pub fn get_or_load(
        &self,
        key: K,
        load: impl FnOnce() -> Result<T, ResourceError>,
    ) -> Result<T, ResourceError> {
        self.cell(key).get_or_init(load).clone()
    }

    /// For a `load` that waits for rayon, which may meanwhile run a task that asks for the same
    /// key on this thread. Nobody waits, so a key may be loaded twice; the first result is kept.
    pub fn get_or_load_in_parallel(
        &self,
        key: K,
        load: impl FnOnce() -> Result<T, ResourceError>,
    ) -> Result<T, ResourceError> {
        let cell = self.cell(key);
        if let Some(known) = cell.get() {
            return known.clone();
        }
        let loaded = load();
        cell.get_or_init(|| loaded).clone()
    }

    fn cell(&self, key: K) -> Cell<T> {
        let mut cells = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        cells.entry(key).or_default().clone()
    }
}
