//! Spreading the work of loading a level over all cores. A page has only one thread.

use rayon::prelude::*;

const HAS_THREADS: bool = cfg!(not(target_arch = "wasm32"));
/// Fewer items than this are what a frame of play brings, and are not worth waking threads for.
const FEWEST_ITEMS: usize = 500;

/// Maps items, and returns the results in their order.
pub fn map_in_parallel<T: Sync, U: Send>(items: &[T], map: impl Fn(&T) -> U + Sync) -> Vec<U> {
    if HAS_THREADS && items.len() >= FEWEST_ITEMS {
        items.par_iter().map(&map).collect()
    } else {
        items.iter().map(map).collect()
    }
}

/// Does a job for each item. Each is long enough to be worth handing to a thread.
pub fn for_each_in_parallel<T: Send>(items: Vec<T>, job: impl Fn(T) + Sync) {
    if HAS_THREADS && items.len() > 1 {
        items.into_par_iter().for_each(&job);
    } else {
        items.into_iter().for_each(job);
    }
}

/// Does two jobs, at the same time if they are long.
pub fn do_both(are_long: bool, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    if HAS_THREADS && are_long {
        rayon::join(first, second);
    } else {
        first();
        second();
    }
}
