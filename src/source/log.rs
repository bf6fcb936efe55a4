//! Terraform's errors and version lines, as they are pasted from a terminal or a pipeline.

use std::ops::Range;

use super::Span;
use super::lexer::{is_blank, is_word};

/// Lines of an error that are read, at most, and bytes of each.
const MOST_LINES: usize = 60;
const LONGEST_LINE: usize = 8000;

/// One error, freed of timestamps, colours, frames and line breaks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LoggedError {
    /// Its first line.
    pub span: Span,
    pub text: String,
    /// The resource that Terraform named, without instance keys.
    pub address: Option<String>,
}

/// What the prose and logs of a workspace say.
#[derive(Debug, Default)]
pub struct Log {
    pub errors: Vec<LoggedError>,
    /// The first azurerm version named.
    pub version: Option<(String, Span)>,
}

impl Log {
    /// Reads a stretch of text that is not code.
    pub fn read(&mut self, file: u32, text: &str, range: Range<usize>) {
        let mut at = range.start;
        let mut lines_left = 0_usize;
        let mut blanks = 0;
        let mut after_version_heading = false;
        let first = self.errors.len();
        for raw in text[range].split_inclusive('\n') {
            let raw_line = raw[..raw.floor_char_boundary(LONGEST_LINE)].trim_end();
            let span = Span::new(file, at..at + raw_line.len());
            at += raw.len();
            if let Some(error) = diagnostic(raw, span) {
                self.errors.push(error);
                lines_left = 0;
                continue;
            }
            let line = clean(raw_line);
            if self.version.is_none() && !line.is_empty() {
                self.version = named_version(&line, after_version_heading).map(|version| (version, span));
                after_version_heading =
                    line.to_lowercase().trim_matches(['#', '*', ':', ' ']) == "azurerm provider version";
            }
            // Terraform follows a blank line with the source or the detail; a second paragraph of prose is not its own.
            let framed = raw_line.contains('│') || past_stamp(raw_line).is_some();
            blanks += usize::from(line.is_empty() && !framed);
            if let Some(start) = error_start(&line) {
                let address = old_style_address(&line);
                self.errors.push(LoggedError { span, text: line[start..].to_owned(), address });
                (lines_left, blanks) = (MOST_LINES, 0);
            } else if raw_line.contains('╵')
                || raw_line.starts_with("```")
                || line.starts_with("Warning: ")
                || blanks > 3
            {
                lines_left = 0;
            } else if let Some(error) = self.errors.last_mut().filter(|_| lines_left > 0 && !line.is_empty()) {
                lines_left -= 1;
                error.text.push(' ');
                error.text.push_str(&line);
            }
        }
        for error in &mut self.errors[first..] {
            error.text = error.text.replace('│', " ").split_whitespace().collect::<Vec<_>>().join(" ");
            error.address = error.address.take().or_else(|| named_address(&error.text));
        }
    }
}

/// An error in one line of `-json` output, which is also HCP Terraform's raw log.
fn diagnostic(line: &str, span: Span) -> Option<LoggedError> {
    let entry: serde_json::Value = serde_json::from_str(&line[line.find(r#"{"@level":"error""#)?..]).ok()?;
    let field = |name: &str| entry.get("diagnostic")?.get(name)?.as_str();
    let text = format!("Error: {} {}", field("summary")?, field("detail").unwrap_or_default());
    Some(LoggedError { span, text, address: field("address").and_then(address) })
}

/// A line without its colour codes, timestamp and frame.
fn clean(line: &str) -> String {
    let mut plain = String::with_capacity(line.len());
    let mut rest = line;
    // The escape character is often lost in copying, which leaves the rest of the code.
    while let Some((before, after)) = rest.split_once('[') {
        let code = after.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        match code.strip_prefix(['m', 'K']).filter(|_| code.len() < after.len() || before.ends_with('\u{1b}')) {
            Some(tail) => {
                plain.push_str(before.strip_suffix(['\u{1b}', '\u{fffd}', '←', '␛']).unwrap_or(before));
                rest = tail;
            }
            None => {
                plain.push_str(&rest[..=before.len()]);
                rest = after;
            }
        }
    }
    plain.push_str(rest);
    let line = plain.trim_start_matches(is_blank);
    let line = past_stamp(line).unwrap_or(line).trim_start();
    // Whatever a runner puts before Terraform's frame is the runner's.
    let framed = line.split_once(['│', '╷', '╵']).filter(|(before, _)| before.len() < 200 && !before.contains("Error"));
    let line = framed.map_or(line, |(_, rest)| rest).trim_start();
    let line = ["##[error]", "::error::"].iter().find_map(|mark| line.strip_prefix(mark)).unwrap_or(line);
    line.trim_matches(|c| is_blank(c) || "│╷╵|>•*`".contains(c)).to_owned()
}

/// What follows a timestamp, and the words that GitLab and Terragrunt put after theirs.
fn past_stamp(line: &str) -> Option<&str> {
    let stamp = |word: &&str| {
        word.len() > 7 && word.contains(':') && word.chars().all(|c| c.is_ascii_digit() || "-:.TZ+/[]".contains(c))
    };
    // GitHub's command puts the job and the step first, each before a tab.
    let columns = line.splitn(3, '\t').nth(2).and_then(|rest| rest.split_whitespace().next());
    let word = line.split_whitespace().take(2).chain(columns).find(stamp)?;
    let rest = line.split_once(word)?.1.trim_start();
    Some(match rest.as_bytes() {
        [b'0'..=b'9', b'0'..=b'9', b'O' | b'E'] => "",
        [b'0'..=b'9', b'0'..=b'9', b'O' | b'E', b' ' | b'+', ..] => &rest[4..],
        _ if rest.starts_with("STDOUT ") || rest.starts_with("STDERR ") => rest.split_once(':').map_or(rest, |it| it.1),
        _ => rest,
    })
}

fn error_start(line: &str) -> Option<usize> {
    if line.starts_with("Error: ") || line.starts_with("Cycle: ") {
        Some(0)
    } else if old_style_address(line).is_some() {
        line.find(": ").map(|at| at + 2)
    } else {
        // An error that a mail or a web page has run into one line.
        line.find("│ Error: ").map(|at| at + "│ ".len())
    }
}

/// Terraform 0.11 wrote `* azurerm_subnet.a: Error creating…`.
fn old_style_address(line: &str) -> Option<String> {
    let (word, rest) = line.split_once(": ")?;
    (rest.starts_with("Error ") || rest.contains("StatusCode=")).then(|| address(word)).flatten()
}

fn named_address(text: &str) -> Option<String> {
    let after = |lead: &'static str| text.match_indices(lead).map(move |(at, _)| &text[at + lead.len()..]);
    let named = after(" with ").chain(after("applying changes to ")).find_map(|rest| address(rest.split_once(',')?.0));
    named.or_else(|| {
        let (prefix, rest) = after(", in resource \"")
            .map(|rest| ("", rest))
            .chain(after(", in data \"").map(|rest| ("data.", rest)))
            .next()?;
        let (type_name, rest) = rest.split_once("\" \"")?;
        address(&format!("{prefix}{type_name}.{}", rest.split_once('"')?.0))
    })
}

/// A resource's address without its instance keys, if the word is one.
pub fn address(word: &str) -> Option<String> {
    let mut plain = String::new();
    let mut rest = word;
    while let Some((before, key)) = rest.split_once('[') {
        plain.push_str(before);
        rest = key.split_once(if key.starts_with('"') { "\"]" } else { "]" })?.1;
    }
    plain.push_str(rest);
    let parts: Vec<&str> = plain.split('.').filter(|part| part.parse::<u32>().is_err()).collect();
    let mut own = parts.as_slice();
    while let ["module", _, rest @ ..] = own {
        own = rest;
    }
    let shaped = matches!(own, [type_name, _] | ["data" | "ephemeral", type_name, _] if type_name.contains('_'));
    (shaped && parts.iter().all(|part| !part.is_empty() && part.chars().all(is_word))).then(|| parts.join("."))
}

/// The version in `hashicorp/azurerm v3.73.0`, `provider.azurerm v1.17.0`, `AzureRM Provider v1.18` and the like.
fn named_version(line: &str, after_heading: bool) -> Option<String> {
    let line = line.to_lowercase();
    let rests = line.match_indices("azurerm").map(|(at, word)| &line[at + word.len()..]);
    rests.chain(after_heading.then_some(line.as_str())).find_map(|mut rest| {
        for filler in ["provider", "version", "v"] {
            rest = rest.trim_start_matches([' ', ':', '_', '/', '"', '*', '`', '(', ')', '=']);
            rest = rest.strip_prefix(filler).unwrap_or(rest);
        }
        let version =
            rest[..rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(rest.len())].trim_end_matches('.');
        let numbers = version.split('.').filter(|part| part.parse::<u16>().is_ok()).count();
        (matches!(numbers, 2 | 3) && numbers == version.split('.').count()).then(|| version.to_owned())
    })
}
