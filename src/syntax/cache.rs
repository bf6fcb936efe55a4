//! Parsed blocks, found again by their text, so that an edit costs only the block that it touches.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::files::Parsed;
use super::parse::{Chunk, Form};

/// Blocks that begin alike, such as `locals`, are met again in their old order. This many that were edited or
/// removed are looked past.
const LOOKAHEAD: usize = 32;

/// By what precedes their opening brace, the last in the text first.
#[derive(Debug, Default)]
pub struct Cache(FxHashMap<u64, Vec<Arc<Chunk>>>);

fn key(text: &str) -> u64 {
    let head = &text.as_bytes()[..text.len().min(256)];
    FxBuildHasher.hash_one(&head[..memchr::memchr(b'{', head).unwrap_or(head.len())])
}

impl Cache {
    /// Keeps a workspace's blocks for the next one.
    pub fn of(parsed: &Parsed) -> Self {
        let mut cache = Self::default();
        for chunk in parsed.units.iter().flat_map(|unit| &unit.chunks).rev() {
            if let Some((_, text)) = &chunk.source {
                cache.0.entry(key(text)).or_default().push(Arc::clone(chunk));
            }
        }
        cache
    }

    /// The tree of exactly this text.
    pub(super) fn take(&mut self, text: &str, form: Form) -> Option<Arc<Chunk>> {
        self.take_if(text, |_, own_form, own| own_form == form && own == text)
    }

    /// The block that a text starts with, and whether it is wide. One that parsed ends where it did, whatever follows.
    pub(super) fn take_leading(&mut self, text: &str) -> Option<(Arc<Chunk>, bool)> {
        let chunk = self.take_if(text, |chunk, form, own| {
            matches!(form, Form::Block { .. })
                && chunk.error.is_none()
                && chunk.elisions.is_empty()
                && text.starts_with(own)
        })?;
        let wide = matches!(chunk.source, Some((Form::Block { wide: true }, _)));
        Some((chunk, wide))
    }

    fn take_if(&mut self, text: &str, fits: impl Fn(&Chunk, Form, &str) -> bool) -> Option<Arc<Chunk>> {
        let alike = self.0.get_mut(&key(text))?;
        let fits = |chunk: &Arc<Chunk>| chunk.source.as_ref().is_some_and(|(form, own)| fits(chunk, *form, own));
        let back = alike.iter().rev().take(LOOKAHEAD).position(fits)?;
        Some(alike.remove(alike.len() - 1 - back))
    }
}
