//! One address, declared twice. A pasted thread often has the question and then an answer.

use std::collections::BTreeMap;

use super::context::code;
use super::{Context, Finding};
use crate::report::Severity;
use crate::source::{Kind, Span, line_around};

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let project = cx.config.workspace.kind == Kind::Project;
    let first_line =
        |span: Span| span.until(span.start + cx.text(span)[line_around(cx.text(span), 0)].trim_end().len() as u32);
    let mut findings = Vec::new();
    for (index, module) in cx.config.modules.iter().enumerate().filter(|(_, module)| !module.repeats.is_empty()) {
        let Some(scope) = cx.config.scope_ids().find(|&scope| cx.config.scope(scope).module == index) else { continue };
        let mut repeats: BTreeMap<u32, Vec<Span>> = BTreeMap::new();
        module.repeats.iter().for_each(|&(decl, span)| repeats.entry(decl).or_default().push(span));
        for (decl, spans) in repeats {
            let node = cx.config.node(scope, decl);
            let first = cx.config.decl(node);
            let message = format!("{} is declared more than once; only the first is analysed", code(&first.address()));
            let finding = Finding::new(
                if project { Severity::Error } else { Severity::Note },
                message,
                first_line(spans[0]),
                "declared again here",
            );
            let finding = spans
                .iter()
                .skip(1)
                .take(4)
                .fold(finding, |finding, &span| finding.showing(first_line(span), "and here"));
            let finding = finding
                .showing(first_line(first.span), "this one counts")
                .about(first.kind.is_resource().then_some(node));
            findings.push(
                finding.advising("Terraform refuses a module that declares an address twice. Remove or rename one."),
            );
        }
    }
    findings
}
