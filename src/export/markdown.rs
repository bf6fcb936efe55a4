//! Findings as Markdown, for a pull request or a ticket.
//!
//! It quotes no line of the configuration, since a line can hold a secret. Whatever a finding names is
//! escaped or set as code, so that it can make no link, image, tag or mention.

use std::fmt::Write;

use super::text;
use crate::report::{Finding, Report, Safety};
use crate::source::Workspace;

/// The verdict, then a section for each finding.
pub fn render(workspace: &Workspace, report: &Report) -> String {
    let verdict = [Some(text::verdict(report)), text::provider(report)].into_iter().flatten();
    let mut page = format!("## Unknot\n\n{}\n", prose(&verdict.collect::<Vec<_>>().join(" ")));
    for finding in &report.findings {
        section(&mut page, workspace, finding);
    }
    page
}

fn section(page: &mut String, workspace: &Workspace, finding: &Finding) {
    let (severity, rule) = (text::severity(finding.severity), code(&finding.rule));
    let _ = writeln!(page, "\n### {severity}: {rule}\n\n{}\n", prose(&finding.message));
    if !finding.story.is_empty() {
        let story: Vec<String> = finding.story.iter().map(|sentence| prose(sentence)).collect();
        let _ = writeln!(page, "{}\n", story.join(" "));
    }
    let evidence = finding.evidence.iter().map(|evidence| {
        let path = &workspace.files[evidence.place.file as usize].path;
        (code(&format!("{path}:{}", evidence.place.line)), evidence.label.clone())
    });
    let assumptions = finding.assumptions.iter().map(|words| ("**Assumed:**".to_owned(), words.clone()));
    let advice = finding.advice.iter().map(|words| ("**Advice:**".to_owned(), words.clone()));
    let fixes = finding.fixes.iter().map(|fix| {
        let kind = if fix.safety == Safety::Safe { "**Fix (safe):**" } else { "**Fix (review):**" };
        (kind.to_owned(), text::fix(fix))
    });
    for (lead, words) in evidence.chain(assumptions).chain(advice).chain(fixes) {
        let _ = writeln!(page, "{}", format!("- {lead} {}", prose(&words)).trim_end());
    }
}

/// A sentence in which pairs of backticks mark code, and nothing else is markup.
fn prose(sentence: &str) -> String {
    let sentence = text::clipped(sentence.trim(), text::SENTENCE);
    let sentence = text::visible(&sentence);
    let (mut written, mut rest) = (String::new(), &*sentence);
    while let Some((words, (marked, after))) =
        rest.split_once('`').and_then(|(words, after)| Some((words, after.split_once('`')?)))
    {
        escape(&mut written, words);
        // Two spans with nothing between them would run their backticks together.
        if written.ends_with('`') {
            written.push(' ');
        }
        written += &code(marked);
        rest = after;
    }
    escape(&mut written, rest);
    written
}

fn escape(written: &mut String, words: &str) {
    let mut previous = ' ';
    for (at, character) in words.char_indices() {
        let next = words[at + character.len_utf8()..].chars().next().unwrap_or(' ');
        let starts_a_list = written.bytes().all(|byte| byte.is_ascii_digit()) && next == ' ';
        let is_markup = match character {
            '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '&' | '|' | '~' | '#' | '$' | '@' => true,
            '_' => !(previous.is_alphanumeric() && next.is_alphanumeric()),
            '-' | '+' | '=' => written.is_empty(),
            '.' | ')' => starts_a_list,
            _ => false,
        };
        if is_markup {
            written.push('\\');
        }
        written.push(character);
        // GitHub finds mentions and addresses after it has removed escapes, but not across a word joiner.
        if character == '@' || (character == ':' && next == '/') || (character == '.' && written.ends_with("www.")) {
            written.push_str("&#8288;");
        }
        previous = character;
    }
}

fn code(content: &str) -> String {
    let content = text::visible(content);
    let longest = content.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let (fence, space) = ("`".repeat(longest + 1), if longest > 0 || content.is_empty() { " " } else { "" });
    format!("{fence}{space}{content}{space}{fence}")
}
