//! Secrets in text that has no structure to go by: logs, prose, scripts and connection strings.
//!
//! One is known by the name before it, as in `Password=...`, or by its own shape.

use std::collections::BTreeSet;
use std::ops::Range;

use super::Secret;
use super::tokens::{colour_code, is_word};
use crate::source::secrets::{self, Hint, among};

/// How the tokens that well-known services issue begin.
const PREFIXES: [&str; 16] = [
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "AKIA",
    "ASIA",
    "AIza",
    "sk_live_",
    "sk-",
    "hvs.",
    "npm_",
    "eyJ",
];
/// How far a PEM key is followed where its last line is missing.
const KEY_BYTES: usize = 8_192;

/// Values that follow a secret's name, each with the offset of that name. `variables` are secret whatever their names.
pub fn named<'a>(text: &'a str, variables: &BTreeSet<&str>) -> Vec<(usize, Secret<'a>)> {
    let mut found = Vec::new();
    let mut resume = 0;
    for word in runs(text, is_word) {
        let name = text[word.clone()].trim_start_matches("var.");
        let Some((sign, start)) = sign_after(text, &word).filter(|_| word.start >= resume) else { continue };
        let hint =
            if variables.contains(name.trim_start_matches("TF_VAR_")) { Hint::Secret } else { secrets::hint(name) };
        // `azurerm_key_vault_secret.password: Creating...` is Terraform's progress.
        let is_address = sign != Sign::Equals && name.contains('.') && name.contains('_');
        if matches!(hint, Hint::Secret | Hint::Key)
            && !is_address
            && let Some(span) = value(text, sign, start)
        {
            resume = span.end;
            if hint == Hint::Secret || secrets::is_opaque(&text[span.clone()]) {
                found.push((word.start, Secret { span, name: name.trim_start_matches('-') }));
            }
        }
    }
    found
}

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    /// `name=value`, `--name value` or `<name>value`.
    Equals,
    /// `name: value`, which sentences have too.
    Colon,
    /// `name is value`.
    Is,
}

/// What joins a word to a value, and where that value starts.
fn sign_after(text: &str, word: &Range<usize>) -> Option<(Sign, usize)> {
    const SPACES: [char; 3] = [' ', '\t', '\u{a0}'];
    let after = &text[word.end..];
    let after = &after[colour_code(after.as_bytes())..];
    let unquoted = ["\\\"", "\"", "'"].iter().find_map(|quote| after.strip_prefix(quote)).unwrap_or(after);
    let spaced = unquoted.trim_start_matches(SPACES);
    let (sign, rest) = if let Some(rest) = spaced.strip_prefix('=').filter(|rest| !rest.starts_with(['=', '>'])) {
        (Sign::Equals, rest)
    } else if let Some(rest) = unquoted.strip_prefix(':').filter(|rest| !rest.starts_with([':', '/'])) {
        (Sign::Colon, rest)
    } else if let Some(rest) = [" is ", " is: ", " was "].iter().find_map(|verb| after.strip_prefix(verb)) {
        (Sign::Is, rest)
    } else if text[word.clone()].starts_with('-') && after.starts_with(' ') && !spaced.starts_with('-') {
        (Sign::Equals, after)
    } else {
        (Sign::Equals, after.strip_prefix('>').filter(|_| text[..word.start].ends_with('<'))?)
    };
    let rest = rest.trim_start_matches(SPACES);
    let rest = ["Bearer ", "Basic ", "SharedKey "].iter().find_map(|scheme| rest.strip_prefix(scheme)).unwrap_or(rest);
    Some((sign, text.len() - rest.len() + colour_code(rest.as_bytes())))
}

fn value(text: &str, sign: Sign, start: usize) -> Option<Range<usize>> {
    let rest = &text[start..];
    for (opening, closing) in [("\\\"", "\\\""), ("\"", "\""), ("'", "'"), ("`", "`"), ("“", "”")] {
        if let Some(content) = rest.strip_prefix(opening) {
            let is_quote = |at: usize, quote| content[at..].starts_with(quote) && !content[..at].ends_with('\\');
            let mut characters = content.char_indices();
            let (length, _) =
                characters.find(|&(at, end)| end == '\n' || is_quote(at, closing) || is_quote(at, opening))?;
            let start = start + opening.len();
            // The quote that ends `"Password="` opens nothing.
            let is_value =
                is_quote(length, closing) && !content.starts_with([',', ' ', ')']) && !content.starts_with("${");
            return is_value.then_some(start..start + length);
        }
    }
    if is_expression(rest) || (sign == Sign::Colon && rest.starts_with("Status")) {
        return None;
    }
    let is_end = |&(at, end): &(usize, char)| match end {
        // In a URL's query an ampersand ends a value. Elsewhere it is as good as any character in a password.
        '&' => rest[at + 1..].trim_start_matches(char::is_alphanumeric).starts_with('='),
        _ => end.is_whitespace() || end.is_control() || "\"'`;\\<".contains(end),
    };
    let word = &rest[..rest.char_indices().find(is_end).map_or(rest.len(), |(at, _)| at)];
    let word = word.trim_end_matches(['.', ',', ')', ']', '}', ':']);
    let after = rest[word.len()..].trim_start_matches(['.', ' ', '\r']);
    let is_plain = word.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-');
    let is_prose = match sign {
        Sign::Equals => false,
        Sign::Colon => is_plain && !(after.is_empty() || after.starts_with('\n')),
        Sign::Is => is_plain,
    };
    let is_value = word.len() > 3 && !is_prose && !among("null true false string number bool", word);
    is_value.then_some(start..start + word.len())
}

/// Whether some text starts with code, or with a stand-in, rather than with a value.
fn is_expression(text: &str) -> bool {
    let name = text.bytes().take_while(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || *byte == b'_');
    let (name, rest) = text.split_at(name.count());
    let is_scope = name.contains('_') || among("var local each module data self count keyvault autorest azure", name);
    let attribute = rest.strip_prefix('.').filter(|attribute| attribute.starts_with(char::is_alphabetic));
    text.starts_with(['$', '(', '[', '{', '*', '|']) || (is_scope && attribute.is_some()) || rest.starts_with('(')
}

/// Values that are secret by their shape alone.
pub fn shaped(text: &str) -> Vec<Secret<'static>> {
    let mut found = Vec::new();
    let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/');
    for run in runs(text, is_base64).filter(|run| run.len() > 40) {
        let padding = text[run.end..].bytes().take(2).take_while(|&byte| byte == b'=').count();
        let is_checksum = text[..run.start].ends_with("h1:");
        // Keys of 256 and 512 bits, as Azure issues them, and certificates with their keys.
        if (matches!((run.len(), padding), (43, 1) | (86, 2)) && !is_checksum) || text[run.clone()].starts_with("MII") {
            found.push(Secret { span: run.start..run.end + padding, name: "a key" });
        }
    }
    for run in runs(text, |byte| is_word(byte) || byte == b'~').filter(|run| run.len() >= 20) {
        let word = text[run.clone()].trim_end_matches('.');
        let is_random = word.bytes().any(|byte| byte.is_ascii_uppercase());
        let is_client_secret = word.get(4..6) == Some("Q~") || word.contains("JQQJ99") || word.contains(".atlasv1.");
        if is_client_secret || (is_random && PREFIXES.iter().any(|prefix| word.starts_with(prefix))) {
            found.push(Secret { span: run.start..run.start + word.len(), name: "a token" });
        }
    }
    found.extend(text.match_indices("://").filter_map(|(at, _)| password_in_url(text, at + 3)));
    found.extend(
        text.match_indices("Bearer ").filter_map(|(at, scheme)| {
            Some(Secret { span: value(text, Sign::Is, at + scheme.len())?, name: "a token" })
        }),
    );
    private_keys(text, &mut found);
    found
}

fn password_in_url(text: &str, start: usize) -> Option<Secret<'static>> {
    let authority = text[start..].split(|end: char| end.is_whitespace() || "/\"'\\".contains(end)).next()?;
    let (user, _) = authority.rsplit_once('@')?;
    // A token may stand alone in place of the user.
    let from = user.find(':').map(|colon| colon + 1).or((user.len() >= 32).then_some(0))?;
    (!user[from..].starts_with('$'))
        .then_some(Secret { span: start + from..start + user.len(), name: "a URL's password" })
}

/// The body of each PEM key, a line at a time, since a log's prefix or a list's quotes may stand between lines.
fn private_keys(text: &str, found: &mut Vec<Secret<'static>>) {
    for (at, marker) in text.match_indices("PRIVATE KEY-----") {
        if !text[text.floor_char_boundary(at.saturating_sub(20))..at].contains("BEGIN") {
            continue;
        }
        let start = at + marker.len();
        let body = text[start..text.floor_char_boundary(start + KEY_BYTES)].split("-----").next().unwrap_or_default();
        let mut previous_end = None;
        for line in runs(body, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')) {
            let gap = previous_end.map(|end| &body[end..line.start]);
            let continues = gap.is_some_and(|gap| gap.trim().is_empty() || gap == "\\n");
            match found.last_mut() {
                Some(key) if continues => key.span.end = start + line.end,
                _ if line.len() >= 16 => {
                    found.push(Secret { span: start + line.start..start + line.end, name: "a private key" });
                }
                _ => continue,
            }
            previous_end = Some(line.end);
        }
    }
}

/// The longest stretches of ASCII bytes that pass a test. Colour codes, `\n` and `\t` part them.
fn runs(text: &str, test: impl Fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        while !test(*bytes.get(at)?) {
            at += if let [b'\\', b'n' | b'r' | b't', ..] = bytes[at..] { 2 } else { colour_code(&bytes[at..]).max(1) };
        }
        let start = at;
        at += bytes[at..].iter().take_while(|&&byte| test(byte)).count();
        Some(start..at)
    })
}
