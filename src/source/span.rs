//! Byte ranges, and the lines they fall on.

use std::ops::Range;

/// Bytes of one workspace file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: u32, range: Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, other: Self) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }

    /// Whether a cursor at this position is in the span or at either edge.
    pub fn touches(self, file: u32, offset: u32) -> bool {
        self.contains(Self { file, start: offset, end: offset })
    }

    /// From this span's start to another offset.
    #[must_use]
    pub fn until(self, end: u32) -> Self {
        Self { end, ..self }
    }
}

/// Where each line of a file starts.
#[derive(Debug)]
pub struct LineIndex(Vec<u32>);

impl LineIndex {
    pub fn new(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32 + 1).collect())
    }

    /// The line of a byte, from 1.
    pub fn line(&self, offset: u32) -> u32 {
        self.0.partition_point(|&start| start <= offset) as u32 + 1
    }
}

/// The line that holds a byte, without its line feed.
pub fn line_around(text: &str, offset: usize) -> Range<usize> {
    let (before, after) = text.as_bytes().split_at(offset);
    let start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
    start..memchr::memchr(b'\n', after).map_or(text.len(), |at| offset + at)
}
