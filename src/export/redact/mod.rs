//! A workspace without its literal secrets, for sharing.
//!
//! A secret is known by where it stands or goes (`flow`), by the word before it or its shape
//! (`patterns`), or by being the same text as another. Only text inside strings, comments, logs and
//! prose is replaced, equal secrets get equal placeholders, and references are left alone, so the
//! result parses and has the same graph.

mod flow;
mod outline;
mod patterns;
mod tokens;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use self::outline::Outline;
use self::tokens::Comments;
use crate::sorting::{Arrange, gather};
use crate::source::Workspace;

const PLACEHOLDER: &str = "REDACTED";
/// A shorter secret is replaced only where it is known to be one: elsewhere the same text is chance.
const ECHO_BYTES: usize = 6;

/// One secret that was taken out. It never holds the secret.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Replacement {
    /// `main.tf:12`, or `variable db_password` for a value that the user chose.
    pub place: String,
    /// What it was: the name it stood under, or words such as "a private key".
    pub name: String,
    /// What stands there now.
    pub placeholder: String,
}

struct Secret<'a> {
    span: Range<usize>,
    name: &'a str,
}

/// The workspace with a placeholder for each literal secret, and the list of those.
pub fn redact(workspace: &Workspace) -> (Workspace, Vec<Replacement>) {
    let chosen: Vec<_> = workspace.settings.variables.iter().map(|(name, value)| as_tfvars(name, value)).collect();
    let files = workspace.files.iter().map(|file| file.text.as_str());
    let texts: Vec<&str> = files.chain(chosen.iter().map(|(text, _)| text.as_str())).collect();
    let secrets = find(&texts);

    let mut redacted = workspace.clone();
    let mut writer = Writer::default();
    for (index, file) in redacted.files.iter_mut().enumerate() {
        let text = texts[index];
        file.text = writer.write(text, 0..text.len(), &secrets[index], |line| format!("{}:{line}", file.path));
    }
    for ((index, (name, value)), (_, span)) in
        (workspace.files.len()..).zip(&mut redacted.settings.variables).zip(&chosen)
    {
        *value = writer.write(texts[index], span.clone(), &secrets[index], |_| format!("variable {name}"));
    }
    (redacted, writer.replacements)
}

/// A `-var` as a line of a tfvars file, and where in that line the value is.
fn as_tfvars(name: &str, value: &str) -> (String, Range<usize>) {
    let is_code = value.starts_with(['{', '[']);
    let (before, after) = if is_code { ("", "") } else { ("<<END-OF-VALUE\n", "\nEND-OF-VALUE") };
    let head = format!("{name} = {before}");
    (format!("{head}{value}{after}\n"), head.len()..head.len() + value.len())
}

/// The secrets of each text, in order and apart from each other.
fn find<'a>(texts: &[&'a str]) -> Vec<Vec<Secret<'a>>> {
    let outlines: Vec<Outline<'a>> = [Comments::Skip, Comments::Read]
        .into_iter()
        .flat_map(|comments| texts.iter().map(move |text| outline::read(text, comments)))
        .collect();
    let live = &outlines[..texts.len()];
    let (mut secrets, mut variables) = flow::secrets(texts, live);
    let (commented, more_variables) = flow::secrets(texts, &outlines[texts.len()..]);
    variables.extend(more_variables);
    let names: BTreeSet<&str> = gather(live.iter().flat_map(|outline| &outline.nodes).map(|node| node.name));

    for (((found, commented), outline), text) in secrets.iter_mut().zip(commented).zip(live).zip(texts) {
        found.extend(commented.iter().flat_map(|secret| parts_within(&outline.comments, secret)));
        let named = patterns::named(text, &variables).into_iter().filter(|(name, _)| !outline.is_code(*name));
        let loose = named.map(|(_, secret)| secret).chain(patterns::shaped(text));
        found.extend(loose.flat_map(|secret| outline.outside_code(secret)));
        found.retain_mut(|secret| {
            let value = &text[secret.span.clone()];
            secret.span.start += value.len() - value.trim_start().len();
            secret.span.end = secret.span.start + value.trim().len();
            let is_worded = ["%s", "%d", "%v"]
                .iter()
                .fold(value.to_owned(), |rest, verb| rest.replace(verb, ""))
                .contains(char::is_alphanumeric);
            // `storage_account_key = "logs"` picks an entry of a map.
            let is_lookup = secret.name.ends_with("_key") && names.contains(value);
            is_worded && !value.trim().starts_with(PLACEHOLDER) && !is_lookup
        });
    }

    let values = (secrets.iter().zip(texts))
        .flat_map(|(found, text)| found.iter().map(|secret| (&text[secret.span.clone()], secret.name)))
        .filter(|(value, _)| value.len() >= ECHO_BYTES && !names.contains(value))
        .map(|(value, name)| (value.as_bytes(), name));
    let known: BTreeMap<&[u8], &str> = gather(values);
    for ((found, outline), text) in secrets.iter_mut().zip(live).zip(texts) {
        found.extend(echoes(text.as_bytes(), &known).into_iter().flat_map(|echo| outline.outside_code(echo)));
        found.arrange_by_key(|secret| secret.span.start);
        found.dedup_by(|next, kept| {
            let overlaps = next.span.start < kept.span.end;
            if overlaps {
                kept.span.end = kept.span.end.max(next.span.end);
            }
            overlaps
        });
    }
    secrets
}

/// Every place at which a known secret stands. One that could be part of a name must stand alone.
fn echoes<'a>(text: &[u8], known: &BTreeMap<&[u8], &'a str>) -> Vec<Secret<'a>> {
    let openings: rustc_hash::FxHashSet<&[u8]> = known.keys().map(|value| &value[..ECHO_BYTES]).collect();
    let joins =
        |at: Option<usize>| at.and_then(|at| text.get(at)).is_some_and(|&byte| tokens::is_word(byte) && byte != b'.');
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(opening) = text.get(at..at + ECHO_BYTES) {
        let echo = openings.contains(opening).then(|| longest_prefix(known, &text[at..])).flatten();
        let echo = echo.filter(|(value, _)| {
            let is_distinct =
                value.len() >= 10 && !value.iter().all(|byte| byte.is_ascii_lowercase() || b"-_".contains(byte));
            is_distinct || !(joins(at.checked_sub(1)) || joins(Some(at + value.len())))
        });
        found.extend(echo.map(|(value, name)| Secret { span: at..at + value.len(), name }));
        at += echo.map_or(1, |(value, _)| value.len());
    }
    found
}

fn longest_prefix<'t, 'a>(known: &BTreeMap<&[u8], &'a str>, mut text: &'t [u8]) -> Option<(&'t [u8], &'a str)> {
    use std::ops::Bound::{Included, Unbounded};
    loop {
        let (nearest, name) = known.range::<[u8], _>((Unbounded, Included(text))).next_back()?;
        text = &text[..nearest.iter().zip(text).take_while(|(ours, theirs)| ours == theirs).count()];
        if text.len() == nearest.len() {
            return Some((text, name));
        }
    }
}

impl Outline<'_> {
    fn is_code(&self, at: usize) -> bool {
        contains(&self.blocks, at) && !contains(&self.strings, at) && !contains(&self.comments, at)
    }

    /// The parts of a secret that can be replaced without touching code.
    fn outside_code<'a>(&self, secret: Secret<'a>) -> Vec<Secret<'a>> {
        if [&self.blocks, &self.strings, &self.comments].iter().any(|spans| contains(spans, secret.span.start)) {
            parts_within(&self.strings, &secret).chain(parts_within(&self.comments, &secret)).collect()
        } else {
            vec![secret]
        }
    }
}

fn contains(spans: &[Range<usize>], at: usize) -> bool {
    spans.get(spans.partition_point(|span| span.end <= at)).is_some_and(|span| span.contains(&at))
}

fn parts_within<'a>(spans: &[Range<usize>], secret: &Secret<'a>) -> impl Iterator<Item = Secret<'a>> {
    let Range { start, end } = secret.span;
    let overlapping =
        spans[spans.partition_point(|span| span.end <= start)..].iter().take_while(move |span| span.start < end);
    overlapping.map(move |span| Secret { span: span.start.max(start)..span.end.min(end), name: secret.name })
}

#[derive(Default)]
struct Writer<'a> {
    numbers: BTreeMap<&'a str, usize>,
    replacements: Vec<Replacement>,
}

impl<'a> Writer<'a> {
    /// One part of a text, with its secrets replaced.
    fn write(
        &mut self,
        text: &'a str,
        part: Range<usize>,
        secrets: &[Secret],
        place: impl Fn(usize) -> String,
    ) -> String {
        let (mut written, mut at, mut line) = (String::new(), part.start, 1);
        for Secret { span, name } in secrets.iter().flat_map(|secret| parts_within(std::slice::from_ref(&part), secret))
        {
            let (kept, value) = (&text[at..span.start], &text[span.clone()]);
            let next = self.numbers.len() + 1;
            let number = *self.numbers.entry(value).or_insert(next);
            // A number may stand without quotes, where only a number parses.
            let is_number = value.bytes().all(|byte| byte.is_ascii_digit()) && !kept.ends_with('"');
            let placeholder = if is_number { "0".to_owned() } else { format!("{PLACEHOLDER}-{number}") };
            written.extend([kept, &placeholder]);
            line += kept.matches('\n').count();
            let name = super::text::clipped(name, 80).into_owned();
            self.replacements.push(Replacement { place: place(line), name, placeholder });
            line += value.matches('\n').count();
            at = span.end;
        }
        written + &text[at..part.end]
    }
}
