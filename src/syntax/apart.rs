//! Parses objects an item at a time.
//!
//! hcl-edit refuses a repeated key, which Terraform accepts, and takes quadratic time in an object's
//! keys. Here it only ever sees objects that are empty or hold one item.

use std::ops::Range;

use hcl_edit::parser::parse_expr;

use super::lower::Lowering;
use super::mask::blank;
use super::parse::Failure;
use super::tree::{Expr, ExprKind};
use crate::source::lexer::{Lexer, Token};
use crate::source::limits;

struct Object {
    open: usize,
    depth: usize,
    items: Vec<Range<usize>>,
    /// Where the item being read starts.
    item: Option<usize>,
}

/// The text with its outermost objects emptied. Their items go to `lowering`, which puts them back.
///
/// `nesting` counts the objects around `text`; inside one, the text is `{item\n}`.
pub(super) fn hollow(text: &str, lowering: &mut Lowering<'_>, nesting: usize) -> Result<String, Failure> {
    if nesting > limits::NESTING {
        return Err(Failure::TooDeep);
    }
    let mut copy = text.to_owned();
    for (open, close, items) in outermost(text, nesting > 0, true) {
        let mut fields = Vec::with_capacity(items.len());
        for item in items {
            fields.extend(parse_item(text, item, lowering, nesting)?);
        }
        lowering.objects.insert(open, fields);
        blank(&mut copy, open + 1..close);
    }
    Ok(copy)
}

fn parse_item(
    text: &str,
    item: Range<usize>,
    outer: &Lowering<'_>,
    nesting: usize,
) -> Result<Vec<(Expr, Expr)>, Failure> {
    let offset = item.start - 1;
    let mut lowering = Lowering::new(outer.original, outer.origin, outer.offset.map(|outer| outer + offset));
    let parsed = hollow(&format!("{{{}\n}}", &text[item.clone()]), &mut lowering, nesting + 1)
        .and_then(|copy| parse_expr(&copy).map_err(Failure::from))
        .map_err(|failure| failure.moved(|at| (offset + at).min(item.end)))?;
    Ok(if let ExprKind::Object(fields) = lowering.expr(&parsed).kind { fields } else { Vec::new() })
}

/// An object's braces and items.
type Found = (usize, usize, Vec<Range<usize>>);

/// The objects in a heredoc's interpolations.
fn in_heredoc(text: &str, heredoc: Range<usize>, found: &mut Vec<Found>) {
    let mut at = heredoc.start;
    while let Some(skip) = text[at..heredoc.end].find("${") {
        let open = at + skip + 1;
        at = open;
        if text[..open].ends_with("$$") {
            continue;
        }
        let mut lexer = Lexer::new(&text[open..heredoc.end]);
        while let Some((_, range)) = lexer.next() {
            at = open + range.end;
            if lexer.depth() == 0 {
                break;
            }
        }
        for (start, end, items) in outermost(&text[open..at], true, false) {
            found.push((open + start, open + end, items.iter().map(|it| open + it.start..open + it.end).collect()));
        }
    }
}

/// The objects that no other holds. Heredocs are entered one level deep, which bounds the stack.
fn outermost(text: &str, wrapped: bool, heredocs: bool) -> Vec<Found> {
    let mut found = Vec::new();
    let mut lexer = Lexer::new(text);
    let mut object: Option<Object> = None;
    let mut previous = Token::Newline;
    // Open blocks. Any deeper bracket belongs to an expression.
    let mut blocks = 0;
    while let Some((token, range)) = lexer.next() {
        let depth = lexer.depth();
        blocks = depth.min(blocks);
        match (&mut object, token) {
            (_, Token::Comment) => continue,
            (Some(it), _) if depth < it.depth => {
                it.items.extend(it.item.map(|start| start..range.start));
                found.push((it.open, range.start, std::mem::take(&mut it.items)));
                object = None;
            }
            (Some(it), Token::Newline | Token::Symbol(b',')) if depth == it.depth => {
                it.items.extend(it.item.take().map(|start| start..range.start));
            }
            (Some(it), Token::Word) if it.items.is_empty() && it.item.is_none() && &text[range.clone()] == "for" => {
                object = None
            }
            (Some(it), _) => it.item = it.item.or(Some(range.start)),
            (None, Token::Open(b'{'))
                if !wrapped && depth == blocks + 1 && matches!(previous, Token::Word | Token::Text) =>
            {
                blocks = depth
            }
            (None, Token::Open(b'{')) if range.start > 0 => {
                object = Some(Object { open: range.start, depth, items: Vec::new(), item: None })
            }
            (None, Token::Heredoc) if heredocs => in_heredoc(text, range, &mut found),
            (None, _) => {}
        }
        previous = token;
    }
    found
}
