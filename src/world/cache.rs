//! A least-recently-used cache whose entries live no longer than what they were derived from.
//!
//! Setup and the GPU's renderer each keep one for textures, one for levels and one for views, so
//! that a program can alternate between scenes without rebuilding or uploading them.

use std::sync::{Arc, Weak};

/// A program that cycles through more scenes than this rebuilds them, and does not run out of
/// video memory.
const CAPACITY: usize = 8;

/// Tells its owner from every other value. A clone stands for the same contents.
#[derive(Clone, Debug, Default)]
pub struct Identity(Arc<()>);

impl Identity {
    /// A number that nothing else has while this, or a [`WeakIdentity`] of it, is alive.
    pub fn key(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

impl PartialEq for Identity {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// Refers to an [`Identity`] without keeping it alive. The default refers to none.
#[derive(Clone, Debug, Default)]
pub struct WeakIdentity(Weak<()>);

impl WeakIdentity {
    pub fn of(identity: &Identity) -> Self {
        Self(Arc::downgrade(&identity.0))
    }

    pub fn is(&self, identity: &Identity) -> bool {
        self.0.as_ptr() == Arc::as_ptr(&identity.0)
    }

    /// The [`Identity::key`] of what it refers to.
    pub fn key(&self) -> usize {
        self.0.as_ptr().addr()
    }

    fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }
}

/// Values by their owner. `K` tells apart several values of one owner.
#[derive(Debug)]
pub struct Cache<V, K = ()> {
    /// The most recently used is the last.
    entries: Vec<Entry<V, K>>,
}

#[derive(Debug)]
struct Entry<V, K> {
    owner: WeakIdentity,
    key: K,
    value: V,
}

impl<V, K: Clone + PartialEq> Cache<V, K> {
    /// Returns the owner's value. One that has none gets a dropped or evicted owner's, so that its
    /// memory is used again, or else a new one. Every value must therefore check what it holds.
    pub fn entry(&mut self, owner: &Identity, key: &K, new: impl FnOnce() -> V) -> &mut V {
        let own = self.entries.iter().position(|it| it.owner.is(owner) && it.key == *key);
        let entry = match own {
            Some(index) => self.entries.remove(index),
            None => {
                let dropped = self.entries.iter().rposition(|it| !it.owner.is_alive());
                let spare = dropped.or((self.entries.len() == CAPACITY).then_some(0));
                let value = spare.map_or_else(new, |index| self.entries.remove(index).value);
                Entry { owner: WeakIdentity::of(owner), key: key.clone(), value }
            }
        };
        self.entries.retain(|it| it.owner.is_alive());
        &mut self.entries.push_mut(entry).value
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }
}

impl<V, K> Default for Cache<V, K> {
    fn default() -> Self {
        Self { entries: Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn living_owners_keep_their_values_and_a_dropped_one_hands_its_value_on() {
        let mut cache = Cache::default();
        let [first, second, third] = std::array::from_fn(|_| Identity::default());
        assert_eq!(*cache.entry(&first, &0, || 'a'), 'a');
        assert_eq!(*cache.entry(&second, &0, || 'b'), 'b');
        assert_eq!(*cache.entry(&first.clone(), &0, || 'x'), 'a');
        assert_eq!(*cache.entry(&first, &1, || 'c'), 'c');
        drop(first);
        assert_eq!(*cache.entry(&third, &0, || 'x'), 'c');
        assert_eq!(cache.entries.len(), 2);
    }

    #[test]
    fn a_full_cache_evicts_the_value_that_was_used_longest_ago() {
        let mut cache = Cache::default();
        let owners: [Identity; CAPACITY + 1] = Default::default();
        for index in (0..CAPACITY).chain([0]) {
            cache.entry(&owners[index], &(), || index);
        }
        assert_eq!(*cache.entry(&owners[CAPACITY], &(), || 99), 1);
        assert_eq!(*cache.entry(&owners[0], &(), || 99), 0);
    }
}
