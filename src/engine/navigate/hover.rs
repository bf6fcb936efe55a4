//! The value of the expression at a position.

use rustc_hash::FxHashSet;

use super::{Cursor, mentions};
use crate::config::{Decl, DeclKind};
use crate::engine::{Session, report};
use crate::eval::{Assumed, Evaluator};
use crate::report::Hover;
use crate::source::Span;
use crate::syntax::{Block, Expr, ExprKind};

/// Distinct values that are shown, and bytes of each.
const MOST_VALUES: usize = 20;
const ROOM: usize = 1000;

impl Session {
    /// What the expression or the name at a position is worth. Nothing marked sensitive is ever read.
    pub fn hover(&self, file: u32, offset: u32) -> Option<Hover> {
        self.at(file, offset, |cursor| {
            let config = cursor.config;
            let subject = |node| Some((node, cursor.subject(config.decl(node))?));
            let (node, (span, expr)) = config.nodes_in(cursor.scope).find_map(subject)?;
            let evaluator = Evaluator::discreet(config);
            let (mut values, mut seen, mut assumed) = (Vec::new(), FxHashSet::default(), Assumed::default());
            for twin in config.twins(node) {
                let (found, rests_on) = evaluator.probe(twin, expr);
                assumed |= rests_on;
                let shown = found.iter().map(|value| evaluator.render(value, ROOM));
                values.extend(shown.filter(|value| seen.insert(value.clone())));
                if values.len() > MOST_VALUES {
                    values.truncate(MOST_VALUES);
                    values.push("…".into());
                    break;
                }
            }
            if config.decl(node).is_sensitive() {
                (values, assumed) = (vec!["(sensitive)".into()], Assumed::default());
            }
            let assumptions = report::assumptions(&evaluator, assumed);
            (!values.is_empty()).then(|| Hover { place: self.place(span), values, assumptions })
        })
    }
}

impl Cursor<'_> {
    /// The text of a declaration that is asked about, and its expression unless it is the declaration's name.
    fn subject<'d>(&self, decl: &Decl<'d>) -> Option<(Span, Option<&'d Expr>)> {
        if let Some(expr) = decl.expr {
            let name = mentions::start(decl.span, decl.name);
            return self.innermost(expr).map(whole).or(self.touches(name).then_some((name, None)));
        }
        let block = decl.block.filter(|_| decl.kind != DeclKind::CallEnd)?;
        if self.touches(block.header()) {
            let valued = matches!(decl.kind, DeclKind::Variable | DeclKind::Output)
                || decl.repetition().is_some() && (decl.kind.is_resource() || decl.kind == DeclKind::Call);
            return valued.then_some((block.header(), None));
        }
        let mut found = None;
        block.body.walk(None, &mut |holder, attribute| {
            if self.touches(attribute.span) && has_value(holder.unwrap_or(block), &attribute.name) {
                let on_name = self.offset < attribute.value.span.start;
                found =
                    if on_name { Some(&attribute.value).filter(says_more) } else { self.innermost(&attribute.value) };
            }
        });
        found.map(whole)
    }

    /// The narrowest expression here whose value is not plain from its text.
    fn innermost<'e>(&self, expr: &'e Expr) -> Option<&'e Expr> {
        if !self.touches(expr.span) {
            return None;
        }
        let mut inner = None;
        expr.children(&mut |child| {
            let is_root = expr.traversal().is_some() && child.span.start == expr.span.start;
            inner = inner.or_else(|| self.innermost(child).filter(|_| !is_root));
        });
        inner.or(Some(expr).filter(says_more))
    }
}

fn whole(expr: &Expr) -> (Span, Option<&Expr>) {
    (expr.span, Some(expr))
}

fn says_more(expr: &&Expr) -> bool {
    use ExprKind::{Bool, Elided, Null, Number, Object, String, Tuple};
    let mut literal = true;
    expr.walk(&mut |part| {
        literal &= matches!(part.kind, Null | Bool(_) | Number(_) | String(_) | Tuple(_) | Object(_) | Elided);
    });
    !literal
}

/// False for the arguments that hold types, keywords and addresses.
fn has_value(block: &Block, argument: &str) -> bool {
    !matches!(
        (block.kind.as_str(), argument),
        (_, "depends_on")
            | ("resource" | "data" | "ephemeral" | "import", "provider")
            | ("module", "providers")
            | ("variable", "type")
            | ("import", "to")
            | ("dynamic", "iterator")
            | ("lifecycle", "ignore_changes" | "replace_triggered_by")
            | ("provisioner", "when" | "on_failure")
    )
}
