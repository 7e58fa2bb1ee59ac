//! A vector with dirty pages: it remembers which parts were written and when, so that any number of
//! copies on GPUs can each fetch only what has changed since they last looked.

use std::ops::{Deref, Range};
use std::sync::atomic::{AtomicU64, Ordering};

/// Changes are tracked in pages of about this size: small enough that a door uploads little, and
/// large enough that the pages of the largest map are quick to look through.
const PAGE_BYTES: usize = 1024;

/// A state of one [`TrackedVec`]. The default is the state of no vector, so that everything
/// counts as changed since.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Version {
    /// This tells the vector from every other.
    vector: u64,
    revision: u64,
}

/// A vector whose writes are tracked. Writing what is already there dirties nothing.
#[derive(Debug)]
pub struct TrackedVec<T> {
    items: Vec<T>,
    page_revisions: Vec<u64>,
    version: Version,
}

impl<T: Copy + PartialEq> TrackedVec<T> {
    const PAGE_ITEMS: usize = PAGE_BYTES.div_ceil(size_of::<T>());

    pub fn new(items: Vec<T>) -> Self {
        static NEXT_VECTOR: AtomicU64 = AtomicU64::new(1);
        Self {
            page_revisions: vec![0; items.len().div_ceil(Self::PAGE_ITEMS)],
            items,
            version: Version { vector: NEXT_VECTOR.fetch_add(1, Ordering::Relaxed), revision: 0 },
        }
    }

    /// Overwrites from `start` on, growing the vector if that runs past its end.
    pub fn write(&mut self, start: usize, items: &[T]) {
        let end = start + items.len();
        if items.is_empty() || self.items.get(start..end) == Some(items) {
            return;
        }
        let overwritten = self.items.len().min(end) - start;
        self.items[start..start + overwritten].copy_from_slice(&items[..overwritten]);
        self.items.extend_from_slice(&items[overwritten..]);
        self.mark(start..end);
    }

    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) {
        let start = self.items.len();
        self.items.extend(items);
        if self.items.len() > start {
            self.mark(start..self.items.len());
        }
    }

    fn mark(&mut self, written: Range<usize>) {
        self.version.revision += 1;
        self.page_revisions.resize(self.items.len().div_ceil(Self::PAGE_ITEMS), 0);
        self.page_revisions
            [written.start / Self::PAGE_ITEMS..written.end.div_ceil(Self::PAGE_ITEMS)]
            .fill(self.version.revision);
    }

    pub fn set(&mut self, index: usize, item: T) {
        self.write(index, &[item]);
    }

    pub fn replace(&mut self, items: &[T]) {
        self.truncate(items.len());
        self.write(0, items);
    }

    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
        self.page_revisions.truncate(len.div_ceil(Self::PAGE_ITEMS));
    }

    /// Appends copies of `item` until there are at least `len` items.
    pub fn grow_to(&mut self, len: usize, item: T) {
        self.extend(std::iter::repeat_n(item, len.saturating_sub(self.items.len())));
    }

    pub fn version(&self) -> Version {
        self.version
    }

    /// The ranges of items that a copy taken at `then` must fetch again.
    pub fn changed_since(&self, then: Version) -> Vec<Range<usize>> {
        let mut ranges: Vec<Range<usize>> = Vec::new();
        if then == self.version {
            return ranges;
        }
        for (page, &revision) in self.page_revisions.iter().enumerate() {
            if then.vector != self.version.vector || revision > then.revision {
                let start = page * Self::PAGE_ITEMS;
                let end = self.items.len().min(start + Self::PAGE_ITEMS);
                match ranges.last_mut() {
                    Some(last) if last.end == start => last.end = end,
                    _ => ranges.push(start..end),
                }
            }
        }
        ranges
    }
}

impl<T: Copy + PartialEq> Default for TrackedVec<T> {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl<T> Deref for TrackedVec<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_pages_with_new_values_have_changed() {
        let mut table = TrackedVec::new(vec![0u32; 1000]);
        let before = table.version();
        table.set(5, 0);
        assert!(table.changed_since(before).is_empty());
        table.set(5, 1);
        table.write(999, &[1, 1]);
        assert_eq!(table.changed_since(before), [0..256, 768..1001]);
    }

    #[test]
    fn a_copy_follows_any_edits() {
        let mut rng = fastrand::Rng::with_seed(2);
        let (mut table, mut copy, mut seen) =
            (TrackedVec::default(), [0; 4000], Version::default());
        for _ in 0..2000 {
            let items = vec![rng.u32(..2); rng.usize(..600)];
            match rng.u8(..8) {
                0 => table = TrackedVec::new(items),
                1 => table.replace(&items),
                _ => table.write(rng.usize(..=table.len().min(3000)), &items),
            }
            if rng.bool() {
                for range in table.changed_since(seen) {
                    copy[range.clone()].copy_from_slice(&table[range]);
                }
                seen = table.version();
                assert_eq!(copy[..table.len()], *table);
            }
        }
    }
}
