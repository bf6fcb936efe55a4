//! The `moved` block that carries a renamed object's state over.
//!
//! Earlier moves stay as they are, and the new one continues their chain: Terraform refuses two moves
//! to one address, and a state that has not seen the earlier move still needs it.

use crate::config::{Config, Decl, ScopeId, Version};
use crate::source::lexer::is_blank;
use crate::source::{Span, line_around};
use crate::syntax::{Block, Expr};

/// The first Terraform with `moved` blocks.
const FIRST: Version = Version(1, 1, 0);

/// The edits that record the new name of a declaration of the root scope.
pub(super) fn record(config: &Config<'_>, decl: &Decl<'_>, name: &str) -> Result<Vec<(Span, String)>, String> {
    let (old, new) = (decl.address(), format!("{}.{name}", decl.type_name));
    let end = |block: &Block, side, wanted: &str| {
        let text = |expr: &Expr| &config.workspace.files[expr.span.file as usize].text[expr.span.range()];
        block.body.get(side).filter(|expr| text(expr) == wanted).map(|expr| expr.span)
    };
    let names_new = |block: &&Block| {
        let mut ends = ["from", "to"].into_iter().filter_map(|side| block.body.get(side));
        matches!(block.kind.as_str(), "moved" | "removed" | "import")
            && ends.any(|expr| expr.names().starts_with(&[decl.type_name, name]))
    };
    let earlier: Vec<&Block> = config.module(ScopeId::ROOT).blocks().filter(names_new).collect();
    if let [only] = earlier[..]
        && let Some((from, to)) = end(only, "from", &new).zip(end(only, "to", &old))
    {
        // Back to its former name: a second move would make a loop, so the first is turned round.
        return Ok(vec![(from, old), (to, new)]);
    } else if let Some(block) = earlier.first() {
        return Err(format!("A `{}` block names `{new}`, so the state may hold another object there.", block.kind));
    }
    Ok(vec![after(config, decl.span, &["moved {", &format!("  from = {old}"), &format!("  to   = {new}"), "}"])])
}

/// Refuses a configuration that is held to a Terraform without `moved` blocks.
pub(super) fn check_version(config: &Config<'_>) -> Result<(), String> {
    let too_old = config.core_requirements().iter().any(|requirement| {
        let near = requirement.constraint.bounds().flat_map(|it| [it, Version(it.0, it.1, it.2.saturating_add(1))]);
        !near.chain([FIRST]).any(|version| version >= FIRST && requirement.constraint.allows(version))
    });
    if too_old {
        return Err("`required_version` allows no Terraform with `moved` blocks, which came in 1.1. \
                    Without one, the renamed object would be destroyed and made anew."
            .into());
    }
    Ok(())
}

/// Inserts lines after a block, with its indentation and its line endings.
fn after(config: &Config<'_>, block: Span, lines: &[&str]) -> (Span, String) {
    let text = &config.workspace.files[block.file as usize].text;
    let (start, end) = (block.start as usize, block.end as usize);
    let lead = text[line_around(text, start).start..start].trim_start_matches('\u{feff}');
    let indent = if lead.chars().all(|c| c == '>' || is_blank(c)) { lead } else { "" };
    let rest = text[end..line_around(text, end).end].trim_end_matches('\r');
    let remark = rest.trim().is_empty() || rest.trim().starts_with('#') || rest.trim().starts_with("//");
    let at = if remark { end + rest.len() } else { end };
    let feed = text[start..].find('\n').map(|at| start + at).or_else(|| text.rfind('\n'));
    let newline = if feed.is_some_and(|at| text[..at].ends_with('\r')) { "\r\n" } else { "\n" };
    let body: String = lines.iter().flat_map(|line| [newline, indent, line]).collect();
    (Span::new(block.file, at..at), format!("{newline}{}{body}", indent.trim_end()))
}
