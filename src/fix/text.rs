//! The user's files as an editor sees them: blocks by position, indentation, line breaks, spelling.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Refused, format};
use crate::config::Config;
use crate::source::lexer::{Lexer, Token, is_blank};
use crate::source::{Span, line_around, path};
use crate::syntax::{Block, Chunk, ExprKind};

/// How a file is written.
#[derive(Clone, Copy)]
struct Style<'a> {
    unit: &'a str,
    newline: &'static str,
    legacy: bool,
}

pub(super) struct Texts<'a> {
    config: &'a Config<'a>,
    styles: RefCell<FxHashMap<u32, Style<'a>>>,
}

impl<'a> Texts<'a> {
    pub fn new(config: &'a Config<'a>) -> Self {
        Self { config, styles: RefCell::default() }
    }

    pub fn file(&self, file: u32) -> &'a str {
        &self.config.workspace.files[file as usize].text
    }

    pub fn at(&self, span: Span) -> &'a str {
        &self.file(span.file)[span.range()]
    }

    pub fn chunk(&self, span: Span) -> Option<&'a Chunk> {
        self.config.parsed.chunk_at(span)
    }

    /// The block that starts where a span does.
    pub fn block(&self, span: Span) -> Result<&'a Block, Refused> {
        let mut body = self.chunk(span).map(|chunk| &chunk.body);
        while let Some(block) =
            body.and_then(|body| body.blocks.iter().find(|block| block.span.touches(span.file, span.start)))
        {
            match block.span.start == span.start {
                true if block.broken => return Err("The block has a syntax error.".into()),
                true => return Ok(block),
                false => body = Some(&block.body),
            }
        }
        Err("The block is merged from an override file, so there is no one place to edit.".into())
    }

    /// Refuses a place whose edits would be lost, or that is not HCL.
    pub fn check_editable(&self, span: Span) -> Result<(), Refused> {
        let Some(unit) = self.config.parsed.unit_at(span) else { return Ok(()) };
        if path::is_downloaded(path::folder(&unit.path)) {
            Err(format!("{} was downloaded by `terraform init`, and is never edited.", unit.path))
        } else if self.config.is_json(span) {
            Err(format!("{} is JSON, which is usually generated, and is never edited.", unit.path))
        } else {
            Ok(())
        }
    }

    pub fn line(&self, file: u32, offset: u32) -> Range<usize> {
        let text = self.file(file);
        let line = line_around(text, offset as usize);
        line.start..line.start + text[line].trim_end_matches('\r').len()
    }

    /// What stands before the code on a position's line.
    pub fn indentation(&self, file: u32, offset: u32) -> &'a str {
        let line = self.file(file)[self.line(file, offset)].trim_start_matches('\u{feff}');
        &line[..line.len() - line.trim_start_matches(|c| is_blank(c) || c == '>').len()]
    }

    /// Past any comment that trails what ends here: where a new line can follow it.
    pub fn line_end(&self, file: u32, offset: u32) -> u32 {
        let rest = &self.file(file)[offset as usize..];
        let mut end = 0;
        for (token, range) in Lexer::new(rest) {
            match token {
                Token::Comment | Token::OddSpace => end = range.end,
                Token::Newline => return offset + rest[..range.start].trim_end_matches('\r').len() as u32,
                _ => break,
            }
        }
        offset + end as u32
    }

    /// The offsets of a block's opening and closing braces.
    pub fn braces(&self, block: &Block) -> (u32, u32) {
        let open = Lexer::new(self.at(block.span)).find(|(token, _)| *token == Token::Open(b'{'));
        (block.span.start + open.map_or(0, |(_, range)| range.start as u32), block.span.end - 1)
    }

    /// The comments in a stretch of code.
    pub fn comments(&self, span: Span) -> Vec<Span> {
        let comments = Lexer::new(self.at(span)).filter(|(token, _)| *token == Token::Comment);
        comments
            .map(|(_, range)| Span::new(span.file, span.start as usize + range.start..span.start as usize + range.end))
            .collect()
    }

    /// Generated HCL as it should stand on a line with this indentation.
    pub fn fit(&self, file: u32, text: &str, base: &str) -> String {
        let style = self.style(file);
        format::indent(text, base, style.unit, style.newline)
    }

    pub fn unit_of_indentation(&self, file: u32) -> &'a str {
        self.style(file).unit
    }

    /// Whether a file is written for Terraform 0.11, which has no bare expressions.
    pub fn is_legacy(&self, file: u32) -> bool {
        self.style(file).legacy
    }

    fn style(&self, file: u32) -> Style<'a> {
        *self.styles.borrow_mut().entry(file).or_insert_with(|| {
            let units = self.config.parsed.units.iter().filter(|unit| unit.span.file == file);
            let blocks = || units.clone().flat_map(|unit| &unit.chunks).flat_map(|chunk| &chunk.body.blocks);
            let unit = blocks().find_map(|block| {
                let first = block.body.attributes.iter().find(|it| {
                    block.span.contains(it.span) && self.line(file, it.span.start).start > block.span.start as usize
                })?;
                self.indentation(file, first.span.start).strip_prefix(self.indentation(file, block.span.start))
            });
            let (mut wrapped, mut bare) = (false, false);
            for attribute in blocks().flat_map(|block| &block.body.attributes) {
                wrapped |= matches!(attribute.value.kind, ExprKind::Wrapped(_));
                bare |= matches!(
                    attribute.value.kind,
                    ExprKind::Traversal(..) | ExprKind::Call(_) | ExprKind::Conditional(_)
                );
            }
            let text = self.file(file);
            let newline = if text[line_around(text, 0)].ends_with('\r') { "\r\n" } else { "\n" };
            Style { unit: unit.unwrap_or("  "), newline, legacy: wrapped && !bare }
        })
    }
}
