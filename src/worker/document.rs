//! One file's exact bytes, and the same text as an editor counts it.
//!
//! The editor counts UTF-16 units, sees each line break as one unit, and never sees a byte-order
//! mark. Its edits are spliced into the exact text, so every byte that the user did not touch comes
//! back on export, mixed line endings included.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::sorting::Arrange;

/// Bytes that are measured at a time.
const STRIDE: usize = 4096;

#[derive(Debug, Clone)]
pub struct Document {
    /// Names the editor's copy. Only that editor's edits change the text without changing this.
    pub id: u32,
    pub path: String,
    text: Arc<String>,
    /// The length of the byte-order mark that the file came with.
    mark: usize,
    /// New lines end as the first one did.
    crlf: bool,
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path && self.text == other.text
    }
}

impl Document {
    pub fn new(path: String, text: String) -> Self {
        static IDS: AtomicU32 = AtomicU32::new(0);
        let mark = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        let crlf = text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
        Self { id: IDS.fetch_add(1, Ordering::Relaxed), path, text: Arc::new(text), mark, crlf }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text to give an editor.
    pub fn body(&self) -> &str {
        &self.text[self.mark..]
    }

    /// Carries out an editor's change. Returns the bytes that it replaced, and what with.
    pub fn edit(&mut self, from: u32, to: u32, insert: &str) -> (Range<usize>, String) {
        let start = self.byte(from);
        let range = start..self.advance(start, (to - from) as usize);
        let mut insert = if self.crlf { insert.replace('\n', "\r\n") } else { insert.to_owned() };
        // A lone carriage return and a line feed are two breaks for the editor, and must not become one.
        let next = insert.bytes().chain(self.text[range.end..].bytes()).next();
        if self.text[..start].ends_with('\r') && next == Some(b'\n') {
            insert.insert(0, '\n');
        }
        Arc::make_mut(&mut self.text).replace_range(range.clone(), &insert);
        (range, insert)
    }

    /// The byte at an editor's offset.
    pub fn byte(&self, offset: u32) -> usize {
        self.advance(self.mark, offset as usize)
    }

    /// The editor's offset of each byte, in one pass. Bytes past the end count as the end.
    pub fn offsets(&self, bytes: &[u32]) -> Vec<u32> {
        let mut order: Vec<usize> = (0..bytes.len()).collect();
        order.arrange_by_key(|&index| bytes[index]);
        let mut offsets = vec![0; bytes.len()];
        let (mut at, mut offset) = (self.mark, 0);
        for index in order {
            let byte = (bytes[index] as usize).clamp(at, self.text.len());
            offset +=
                (at..byte).step_by(STRIDE).map(|start| self.units(start..byte.min(start + STRIDE))).sum::<usize>();
            (at, offsets[index]) = (byte, offset as u32);
        }
        offsets
    }

    /// The line around a byte, trimmed. Of a long line, only the part near that byte.
    pub fn line_at(&self, byte: u32) -> String {
        let text = self.text();
        let at = text.floor_char_boundary(byte as usize);
        let until_end =
            |start| text[start..text.floor_char_boundary(at + 200)].lines().next().unwrap_or_default().trim();
        let near = text.floor_char_boundary(at.saturating_sub(60)).max(self.mark.min(at));
        match text[near..at].rfind('\n') {
            Some(newline) => until_end(near + newline + 1).to_owned(),
            None if near <= self.mark => until_end(near).to_owned(),
            None => format!("…{}", until_end(text.floor_char_boundary(at - 20))),
        }
    }

    /// The byte that lies `units` after `start`, which is never inside a character or a line break.
    fn advance(&self, mut start: usize, mut units: usize) -> usize {
        let length = self.text.len();
        for step in [STRIDE, 1] {
            while start + step <= length {
                let Some(left) = units.checked_sub(self.units(start..start + step)) else { break };
                (start, units) = (start + step, left);
            }
        }
        start
    }

    /// A character or a line break is counted at its first byte.
    fn units(&self, range: Range<usize>) -> usize {
        let text = self.text.as_bytes();
        let bytes = &text[range.clone()];
        let width = |byte: &u8| match byte {
            0x80..0xc0 => 0,
            0xf0.. => 2,
            _ => 1,
        };
        let units = if bytes.is_ascii() { bytes.len() } else { bytes.iter().map(width).sum() };
        let before = range.start.saturating_sub(1);
        let returns = memchr::memchr_iter(b'\r', &text[before..range.end.saturating_sub(1)]);
        units - returns.filter(|index| text[before + index + 1] == b'\n').count()
    }
}
