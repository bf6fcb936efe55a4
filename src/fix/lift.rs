//! Lifts a nested block out of its resource, as the body of a resource of its own.

use super::ops::Op;
use super::plan::Plan;
use super::text::Texts;
use super::{Refused, writer};
use crate::config::NodeId;
use crate::eval::Value;
use crate::source::Span;
use crate::syntax::{Block, Expr, ExprKind};

/// How a new resource is repeated, and how it then names its parent.
pub(super) struct Repeat {
    /// `for_each` or `count`, with its expression.
    pub meta: Option<(&'static str, String)>,
    /// The parent's address, with the instance's key.
    pub parent: String,
    /// The edits that turn a `dynamic` block's iterator into `each`.
    pub renames: Vec<Op>,
}

impl Repeat {
    /// The first lines of the new resource.
    pub fn lines(&self) -> String {
        self.meta.as_ref().map(|(name, over)| format!("{name} = {over}\n\n")).unwrap_or_default()
    }
}

/// A stretch of code, from the comment lines directly above it.
pub(super) fn with_comments_above(texts: &Texts<'_>, mut span: Span) -> Span {
    while let Some(above) =
        texts.line(span.file, span.start).start.checked_sub(1).map(|end| texts.line(span.file, end as u32))
    {
        let line = texts.file(span.file)[above.clone()].trim_start();
        // A comment that names a file heads a part of a paste, and stays where it is.
        if !line.starts_with('#') && !line.starts_with("//") || line.contains(".tf") {
            break;
        }
        span.start = (above.end - line.len()) as u32;
    }
    span
}

impl Plan<'_, '_> {
    /// A stretch of text with some operations made in it. Those that lie elsewhere are passed over.
    pub fn copy(&self, span: Span, ops: &[Op]) -> Result<String, Refused> {
        let mut edits = writer::edits(&self.texts, ops)?;
        edits.retain(|edit| span.contains(edit.at));
        Ok(writer::splice(&self.texts, span, &edits))
    }

    /// The text between a block's braces.
    pub fn inside_of(&self, block: &Block, ops: &[Op]) -> Result<String, Refused> {
        let whole = self.copy(block.span, ops)?;
        let (open, _) = self.texts.braces(block);
        Ok(whole[(open - block.span.start) as usize + 1..whole.len() - 1].trim().to_owned())
    }

    /// Removes a nested block. Gives the comments around and in it, apart from those within `kept`, each as a line.
    pub fn take_out(&mut self, nested: &Block, kept: Span) -> String {
        let at =
            with_comments_above(&self.texts, nested.span).until(self.texts.line_end(nested.span.file, nested.span.end));
        self.push(Op::Remove { at, keep: Vec::new() });
        self.texts
            .comments(at)
            .into_iter()
            .filter(|&comment| !kept.contains(comment))
            .flat_map(|comment| [self.texts.at(comment), "\n"])
            .collect()
    }

    /// One instance for each instance of the parent.
    pub fn repeat_with(&self, parent: NodeId) -> Repeat {
        let decl = self.decl(parent);
        let (meta, index) = match decl.repetition() {
            None => (None, ""),
            Some(it) if it.name == "count" => {
                (Some(("count", self.texts.at(it.value.span).to_owned())), "[count.index]")
            }
            Some(it) => (Some(("for_each", self.texts.at(it.value.span).to_owned())), "[each.key]"),
        };
        Repeat { meta, parent: decl.address() + index, renames: Vec::new() }
    }

    /// One instance for each block that a nested block stands for.
    pub fn repeat(&self, parent: NodeId, nested: &Block) -> Result<Repeat, Refused> {
        let Some(over) = nested.body.get("for_each").filter(|_| nested.is_dynamic()) else {
            return Ok(self.repeat_with(parent));
        };
        // Where the iterator is named, and each `each.key`, `each.value` and `count.index` of the parent's.
        let (mut iterators, mut outer, mut uses_key) = (Vec::new(), Vec::new(), false);
        nested.body.walk(None, &mut |_, attribute| {
            attribute.value.walk(&mut |expr| match expr.traversal() {
                Some((root, [])) if root == nested.iterator() && nested.content().span.contains(expr.span) => {
                    iterators.push(expr.span)
                }
                Some(("each" | "count", [step, ..])) => outer.push((
                    expr.span.until(step.end),
                    if step.name() == Some("value") { "parent_value" } else { "parent_key" },
                )),
                Some((root, [step, ..])) => uses_key |= root == nested.iterator() && step.name() == Some("key"),
                _ => {}
            });
        });
        let renamed = |to: &str| iterators.iter().map(|&at| Op::Replace { at, text: to.into() }).collect::<Vec<_>>();
        let (decl, text) = (self.decl(parent), self.texts.at(over.span));
        let values: Vec<Value> =
            self.eval.instances(parent).into_iter().map(|id| self.eval.evaluate(over, &self.eval.env(id)).0).collect();
        let all = |test: &dyn Fn(&Value) -> bool| !values.is_empty() && values.iter().all(test);
        let strings = |value: &Value| {
            value.items().is_some_and(|items| !items.is_empty() && items.iter().all(|item| item.as_str().is_some()))
        };
        // A set's elements are its keys, and a resource takes only known strings as keys.
        let listed = if all(&|value| matches!(value, Value::Set(_)) && !strings(value)) && !uses_key {
            format!("tolist({text})")
        } else {
            text.to_owned()
        };
        let keyed = |condition: &str| format!("{{ for key, item in {listed} : key => item{condition} }}");
        let (over, index) = match decl.repetition() {
            None if all(&|value| value.fields().is_some() || matches!(value, Value::Set(_)) && strings(value)) => {
                (text.to_owned(), "")
            }
            None if all(&strings) && !uses_key => (format!("toset({text})"), ""),
            None => (keyed(""), ""),
            Some(it) if it.name == "count" && is_switch(&it.value) && outer.is_empty() => {
                (keyed(&format!(" if length({}) > 0", decl.address())), "[0]")
            }
            Some(it) => {
                let outer_as = |prefix: &str| {
                    outer
                        .iter()
                        .map(|&(at, name)| Op::Replace { at, text: format!("{prefix}{name}") })
                        .collect::<Vec<_>>()
                };
                let parents = self.texts.at(it.value.span);
                let parents = if it.name == "count" { format!("range({parents})") } else { parents.to_owned() };
                let inner = self.copy(over.span, &outer_as(""))?;
                let pair = "{ parent_key = parent_key, parent_value = parent_value, key = key, value = value }";
                let pairs = format!(
                    "flatten([\nfor parent_key, parent_value in {parents} : [\nfor key, value in {inner} : {pair}\n]\n])"
                );
                return Ok(Repeat {
                    meta: Some((
                        "for_each",
                        format!("{{\nfor pair in {pairs} : \"${{pair.parent_key}}-${{pair.key}}\" => pair\n}}"),
                    )),
                    parent: format!("{}[each.value.parent_key]", decl.address()),
                    renames: [renamed("each.value"), outer_as("each.value.")].concat(),
                });
            }
        };
        Ok(Repeat { meta: Some(("for_each", over)), parent: decl.address() + index, renames: renamed("each") })
    }
}

/// Whether a `count` can only be 0 or 1.
fn is_switch(count: &Expr) -> bool {
    match &count.bare().kind {
        ExprKind::Number(number) => *number <= 1.0,
        ExprKind::Conditional(parts) => parts[1..].iter().all(is_switch),
        _ => false,
    }
}
