//! `# unknot:ignore RULE reason`, above a block or an argument, or at the end of its first line.

use rustc_hash::FxHashMap;

use super::Finding;
use crate::config::Config;
use crate::source::{Span, line_around};
use crate::syntax::Body;

const MARK: &str = "unknot:ignore";

pub(super) fn apply(config: &Config<'_>, findings: &mut Vec<Finding>) {
    // By the start of the code that each comment is about.
    let mut marks: FxHashMap<(u32, u32), Vec<&str>> = FxHashMap::default();
    for (file, text) in config.workspace.files.iter().map(|file| file.text.as_str()).enumerate() {
        let mut code = 0;
        for at in memchr::memmem::find_iter(text.as_bytes(), MARK) {
            let lead = text[..at].trim_end_matches([' ', '\t']);
            let Some(rule) = text[at + MARK.len()..]
                .split_whitespace()
                .next()
                .filter(|_| lead.ends_with('#') || lead.ends_with("//"))
            else {
                continue;
            };
            let line = line_around(text, at);
            let start = line.start + text[line.clone()].len() - text[line.clone()].trim_start().len();
            let trails = !text[start..].starts_with(['#', '/']);
            if !trails && code < at {
                code = next_code(text, line.end);
            }
            let rules = rule.trim_end_matches(':').split(',');
            marks.entry((file as u32, if trails { start } else { code } as u32)).or_default().extend(rules);
        }
    }
    if marks.is_empty() {
        return;
    }
    let mut silenced: Vec<(&str, Span)> = Vec::new();
    for chunk in config.parsed.units.iter().flat_map(|unit| &unit.chunks) {
        structures(&chunk.body, &mut |span| {
            silenced.extend(marks.get(&(span.file, span.start)).into_iter().flatten().map(|&rule| (rule, span)))
        });
    }
    findings.retain(|finding| {
        let subject = finding.subject().map(|node| config.decl(node).span);
        !silenced
            .iter()
            .any(|&(rule, span)| rule == finding.rule && (span.contains(finding.span()) || Some(span) == subject))
    });
}

fn next_code(text: &str, mut at: usize) -> usize {
    loop {
        at = text.len() - text[at..].trim_start().len();
        if !text[at..].starts_with('#') && !text[at..].starts_with("//") {
            return at;
        }
        at = line_around(text, at).end;
    }
}

fn structures(body: &Body, visit: &mut impl FnMut(Span)) {
    body.attributes.iter().for_each(|attribute| visit(attribute.span));
    for block in &body.blocks {
        visit(block.span);
        structures(&block.body, visit);
    }
}
