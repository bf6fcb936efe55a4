//! Terraform 0.11 spelling, noted once for each file.

use super::{Context, Finding, Intent, Remedy};
use crate::report::Severity;
use crate::source::Span;
use crate::source::lexer::is_word;
use crate::syntax::{Block, Expr, ExprKind, Unit};

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let units = cx.config.modules.iter().filter(|module| !module.is_downloaded()).flat_map(|module| &module.units);
    let finding = |unit: &&Unit| {
        let old = legacy_spellings(unit, &cx.config.workspace.files[unit.span.file as usize].text);
        let places = if old.len() == 1 { "one place".to_owned() } else { format!("{} places", old.len()) };
        let finding = Finding::new(
            Severity::Note,
            format!("This file has Terraform 0.11 spelling in {places}"),
            old.first()?.0,
            "the quotes are no longer needed",
        );
        let cost = "The file then needs Terraform 0.12 or later.";
        Some(finding.mended_by([Remedy::review(
            "Use the modern spelling",
            cost,
            old.into_iter().map(|(at, text)| Intent::Replace { at, text }),
        )]))
    };
    units.filter_map(finding).collect()
}

/// Each expression of a file that is spelled the old way, with its modern spelling.
fn legacy_spellings(unit: &Unit, text: &str) -> Vec<(Span, String)> {
    let mut found = Vec::new();
    for block in unit.chunks.iter().flat_map(|chunk| &chunk.body.blocks).filter(|block| !block.broken) {
        // JSON has no other way to write an expression.
        if !text[block.span.range()].starts_with('"') {
            block.body.walk(None, &mut |holder, attribute| {
                let values = std::iter::once(&attribute.value)
                    .chain(attribute.value.items())
                    .filter(|value| value.span.file == unit.span.file);
                found.extend(values.filter_map(|value| {
                    Some((value.span, modern(holder.unwrap_or(block), &attribute.name, value, text)?))
                }));
            });
        }
    }
    found
}

fn modern(holder: &Block, argument: &str, value: &Expr, text: &str) -> Option<String> {
    if let ExprKind::Wrapped(inner) = &value.kind {
        let inner = &text[inner.span.range()];
        return (text[value.span.range()].starts_with('"') && !inner.contains('\n')).then(|| inner.to_owned());
    }
    let quoted = value.as_str()?;
    let is_address = || !quoted.is_empty() && quoted.chars().all(|c| is_word(c) || c == '.');
    match (holder.kind.as_str(), argument, quoted) {
        ("variable", "type", "list" | "map") => Some(format!("{quoted}(any)")),
        ("variable", "type", "string") => Some(quoted.to_owned()),
        ("resource" | "data", "provider", _)
        | ("resource" | "data" | "output" | "module", "depends_on", _)
        | ("lifecycle", "ignore_changes", _) => is_address().then(|| quoted.to_owned()),
        _ => None,
    }
}
