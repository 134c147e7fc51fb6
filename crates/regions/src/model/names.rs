//! Many short strings, numbered in the order in which they came.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// Different names, end to end in one string. A `String` for each would take five times the room.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    text: String,
    ends: Vec<u32>,
    numbers: HashTable<u32>,
    hasher: RandomState,
}

impl Names {
    /// What a name takes besides its text, at the moment when the table grows.
    pub(crate) const BYTES_EACH: usize = 21;

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.ends[..]) + self.numbers.allocation_size()
    }

    pub(crate) fn get(&self, number: usize) -> &str {
        name(&self.text, &self.ends, number)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|number| self.get(number))
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        let found =
            self.numbers.find(self.hasher.hash_one(name), |&number| self.get(number as usize) == name);
        found.map(|&number| number as usize)
    }

    /// The number of `new`. Unless it was there already, that is the last.
    pub(crate) fn add(&mut self, new: &str) -> usize {
        if let Some(number) = self.find(new) {
            return number;
        }
        let Self { text, ends, numbers, hasher } = self;
        let number = ends.len();
        text.push_str(new);
        ends.push(text.len() as u32);
        let hash = |&number: &u32| hasher.hash_one(name(text, ends, number as usize));
        numbers.insert_unique(hasher.hash_one(new), number as u32, hash);
        number
    }
}

fn name<'a>(text: &'a str, ends: &[u32], number: usize) -> &'a str {
    let start = number.checked_sub(1).map_or(0, |before| ends[before]);
    &text[start as usize..ends[number] as usize]
}
