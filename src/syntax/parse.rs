//! Parses one top-level block, or one whole file of variables or JSON, and saves what it can of a bad one.

use hcl_edit::parser::{self, parse_body};

use super::lower::Lowering;
use super::tree::{Block, Body, Expr, Label, Shift};
use super::{apart, json, mask};
use crate::source::{self, Span, line_around};

/// Bad items dropped from a block before the rest of it is given up.
const REPAIRS: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Block { wide: bool },
    Variables,
    Json,
    JsonVariables,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
}

/// A stretch of text that is parsed, and cached, as one.
#[derive(Debug, Clone)]
pub struct Chunk {
    pub span: Span,
    pub body: Body,
    /// The first, if any. Later ones are often its echoes.
    pub error: Option<SyntaxError>,
    pub elisions: Vec<Span>,
    pub is_json: bool,
    /// What it was parsed from; `None` once the tree has been changed.
    pub(super) source: Option<(Form, Box<str>)>,
}

/// Why hcl-edit refused a text.
pub(super) enum Failure {
    TooDeep,
    RepeatedKey(usize),
    At(usize, String),
}

impl From<parser::Error> for Failure {
    fn from(error: parser::Error) -> Self {
        let (message, offset) = (error.message(), error.location().offset());
        if message.contains("nesting depth") {
            Self::TooDeep
        } else if message.contains("redefined object key") {
            Self::RepeatedKey(offset)
        } else {
            Self::At(offset, plainly(message))
        }
    }
}

impl Failure {
    pub fn moved(self, to: impl Fn(usize) -> usize) -> Self {
        match self {
            Self::TooDeep => self,
            Self::RepeatedKey(at) => Self::RepeatedKey(to(at)),
            Self::At(at, message) => Self::At(to(at), message),
        }
    }
}

fn plainly(message: &str) -> String {
    let known = [
        ("redefined attribute", "this argument is already set in the block"),
        ("operator depth", "this expression has more than 128 operators, which is Unknot's limit"),
        ("invalid expression", "a value is expected here"),
        ("invalid structure", "`=` or `{` is expected after a name"),
        ("invalid block body", "an argument, a block or `}` is expected here"),
        ("expected newline", "the line should end here"),
        ("unexpected token", "this is not expected here"),
    ];
    known
        .iter()
        .find(|(cue, _)| message.contains(cue))
        .map_or_else(|| message.replace("`\n`", "a new line"), |(_, plain)| (*plain).to_owned())
}

/// The text is nested past the limit.
pub(super) struct TooDeep(pub Span);

impl Chunk {
    pub(super) fn parse(text: &str, span: Span, form: Form) -> Result<Self, TooDeep> {
        let mut chunk = Self {
            span,
            body: Body::default(),
            error: None,
            elisions: Vec::new(),
            is_json: matches!(form, Form::Json | Form::JsonVariables),
            source: Some((form, text.into())),
        };
        match form {
            Form::Json | Form::JsonVariables => match json::parse(text, span, form == Form::JsonVariables) {
                Ok(body) => chunk.body = body,
                Err(failure) => chunk.note(text, failure).map(drop)?,
            },
            _ => match chunk.attempt(text, text, form) {
                Ok(body) => chunk.body = body,
                Err(_) => chunk.salvage(text, form)?,
            },
        }
        Ok(chunk)
    }

    fn attempt(&self, original: &str, text: &str, form: Form) -> Result<Body, Failure> {
        let mut lowering = Lowering::new(original, self.span, Some(0));
        if form == (Form::Block { wide: false }) {
            match parse_body(text).map_err(Failure::from) {
                Err(Failure::RepeatedKey(_)) => {}
                parsed => return Ok(lowering.body(&parsed?)),
            }
        }
        let parsed = parse_body(&apart::hollow(text, &mut lowering, 0)?)?;
        Ok(lowering.body(&parsed))
    }

    fn salvage(&mut self, text: &str, form: Form) -> Result<(), TooDeep> {
        let (mut copy, elisions) = mask::as_typed(text);
        let lowering = Lowering::new(text, self.span, Some(0));
        self.elisions = elisions.into_iter().map(|range| lowering.span(Some(range))).collect();
        // Each try reads the whole text again, so a huge one gets few.
        for _ in 0..=REPAIRS.min(2_000_000 / text.len().max(1)) {
            match self.attempt(text, &copy, form) {
                Ok(body) => {
                    self.body = body;
                    break;
                }
                Err(failure) => {
                    let offset = copy.floor_char_boundary(self.note(text, failure)?);
                    if !mask::drop_item(&mut copy, offset, usize::from(form != Form::Variables)) {
                        break;
                    }
                }
            }
        }
        if self.error.is_some() && form != Form::Variables {
            let body = self.body.blocks.pop().map(|block| block.body).unwrap_or_default();
            self.body.blocks = Vec::from_iter(source::header(text).map(|header| {
                Block {
                    kind: header.keyword.into(),
                    labels: header
                        .labels
                        .into_iter()
                        .map(|at| Label { text: text[at.clone()].into(), span: lowering.span(Some(at)) })
                        .collect(),
                    body,
                    span: self.span,
                    broken: true,
                }
            }));
        }
        Ok(())
    }

    /// Records a failure, and gives its offset.
    fn note(&mut self, text: &str, failure: Failure) -> Result<usize, TooDeep> {
        let (offset, mut message) = match failure {
            Failure::TooDeep => return Err(TooDeep(self.span)),
            Failure::RepeatedKey(offset) => {
                (offset, "this key is repeated inside a template, where Unknot cannot read it".into())
            }
            Failure::At(offset, message) => (offset, message),
        };
        let mut lexer = source::lexer::Lexer::new(text);
        let at_end = offset + 1 >= text.len() && lexer.by_ref().count() > 0 && lexer.depth() > 0;
        let start = text.floor_char_boundary(offset.min(text.len().saturating_sub(1)));
        let line = line_around(text, if at_end { 0 } else { start });
        let rest = text[start.min(line.end)..line.end].trim_end();
        let range = if at_end || rest.is_empty() {
            line.start..line.start + text[line].trim_end().len()
        } else {
            start..start + rest.len()
        };
        if at_end {
            message = "this block is never closed".into();
        }
        let span = Lowering::new(text, self.span, Some(0)).span(Some(range));
        self.error.get_or_insert(SyntaxError { span, message });
        Ok(if at_end { text.len() } else { offset })
    }

    pub(super) fn move_to(&mut self, span: Span) {
        let to = Shift { file: span.file, by: span.start.wrapping_sub(self.span.start) };
        self.span = span;
        self.body.shift(to);
        self.elisions
            .iter_mut()
            .chain(self.error.as_mut().map(|error| &mut error.span))
            .for_each(|span| to.apply(span));
    }

    /// The tree, to be changed. The chunk is no longer cached.
    pub fn body_mut(&mut self) -> &mut Body {
        self.source = None;
        &mut self.body
    }
}

/// Parses an expression that stands in no file, or inside a string. Every part of it gets the one span.
pub fn parse_expression(text: &str, span: Span) -> Option<Expr> {
    Some(Lowering::new(text, span, None).expr(&parser::parse_expr(text).ok()?))
}
