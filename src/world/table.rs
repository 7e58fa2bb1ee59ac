//! Tables of named rows, and the typed indices that refer to them.

use std::collections::HashMap;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// The index of a row in a [`Table`] of `T`.
pub struct Id<T>(u16, PhantomData<fn() -> T>);

impl<T> Id<T> {
    /// An index that is too large for any table, as from a damaged file, stays so.
    pub const fn new(index: usize) -> Self {
        Self(if index < u16::MAX as usize { index as u16 } else { u16::MAX }, PhantomData)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

// Derived implementations would ask `T` for each of these traits too.
impl<T> Copy for Id<T> {}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Eq for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.0.cmp(&other.0)
    }
}

impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> std::hash::Hash for Id<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "#{}", self.0)
    }
}

/// Rows in the order in which they were added, each with a name of its own. Whoever adds rows keeps
/// to a limit that an [`Id`] can count.
#[derive(Clone, Debug, PartialEq)]
pub struct Table<T> {
    rows: Vec<(String, T)>,
    ids: HashMap<String, Id<T>>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { rows: Vec::new(), ids: HashMap::new() }
    }
}

impl<T> Table<T> {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Adds a row, or replaces the one of that name in its place.
    pub fn insert(&mut self, name: &str, row: T) -> Id<T> {
        if let Some(id) = self.find(name) {
            self[id] = row;
            return id;
        }
        let id = Id::new(self.rows.len());
        self.rows.push((name.to_owned(), row));
        self.ids.insert(name.to_owned(), id);
        id
    }

    pub fn find(&self, name: &str) -> Option<Id<T>> {
        self.ids.get(name).copied()
    }

    pub fn contains(&self, id: Id<T>) -> bool {
        id.index() < self.rows.len()
    }

    pub fn name(&self, id: Id<T>) -> &str {
        &self.rows[id.index()].0
    }

    pub fn ids(&self) -> impl Iterator<Item = Id<T>> + Clone + use<T> {
        (0..self.rows.len()).map(Id::new)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.rows.iter().map(|(name, _)| name.as_str())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> + Clone {
        self.rows.iter().map(|(name, row)| (name.as_str(), row))
    }
}

impl<T> Index<Id<T>> for Table<T> {
    type Output = T;

    fn index(&self, id: Id<T>) -> &T {
        &self.rows[id.index()].1
    }
}

impl<T> IndexMut<Id<T>> for Table<T> {
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        &mut self.rows[id.index()].1
    }
}
