//! String functions. Several work on the known parts of a string with holes.

use regex_lite::{Captures, Regex, RegexBuilder};

use super::{MOST_ITEMS, Outcome, Stuck, all, ascii, format, integer, items, natural, text};
use crate::eval::value::MOST_SIZE;
use crate::eval::{Term, Value};

pub(super) fn call(name: &str, arguments: &[Value]) -> Outcome {
    Ok(match (name, arguments) {
        ("lower", [value]) => {
            piecewise(name, value, &[], |text| text.chars().flat_map(|c| c.to_lowercase().take(1)).collect())?
        }
        ("upper", [value]) => piecewise(name, value, &[], |text| text.chars().map(upper).collect())?,
        ("title", [value]) => {
            let mut inside = false;
            let capital =
                |c: char| if std::mem::replace(&mut inside, c.is_alphanumeric() || c == '_') { c } else { upper(c) };
            Value::string(ascii(value)?.chars().map(capital).collect::<String>())
        }
        ("replace", [value, from, to]) => replace(value, &text(from)?, &text(to)?)?,
        ("format", [pattern, rest @ ..]) => format::format(&text(pattern)?, rest)?,
        ("formatlist", [pattern, rest @ ..]) => format::format_list(&text(pattern)?, rest)?,
        ("join", [separator, lists @ ..]) => {
            // `join("", x[*].id)` is the old way to read a resource whose count is 0 or 1.
            if let [list] = lists
                && let Some(Term::Many { item, .. }) = list.term()
                && item.is_id()
                && separator.as_str() == Some("")
            {
                return Ok(item.clone());
            }
            let parts = all(lists, items)?.into_iter().flatten();
            Value::concat(parts.flat_map(|part| [separator.clone(), part.clone()]).skip(1))
        }
        ("split", [separator, value]) => {
            let (separator, text) = (text(separator)?, text(value)?);
            let parts: Vec<_> = text
                .split(&*separator)
                .filter(|part| !separator.is_empty() || !part.is_empty())
                .take(MOST_ITEMS)
                .collect();
            if parts.len() == MOST_ITEMS { Value::unknown() } else { Value::list(parts.into_iter().map(Value::string)) }
        }
        ("substr", [value, offset, length]) => {
            let text = ascii(value)?;
            let (size, offset, length) = (text.len() as i64, integer(offset)?, integer(length)?);
            let start = if offset < 0 { size.saturating_add(offset) } else { offset }.clamp(0, size);
            let end = if length < 0 { size } else { start.saturating_add(length).min(size) };
            Value::string(&text[start as usize..end as usize])
        }
        ("strrev", [value]) => Value::string(ascii(value)?.chars().rev().collect::<String>()),
        ("chomp", [value]) => Value::string(text(value)?.trim_end_matches(['\n', '\r'])),
        ("trimspace", [value]) => Value::string(text(value)?.trim()),
        ("indent", [width, value]) if natural(width)? < 1000 => {
            replace(value, "\n", &format!("\n{}", " ".repeat(natural(width)?)))?
        }
        ("trim" | "trimprefix" | "trimsuffix" | "startswith" | "endswith" | "strcontains", [value, part]) => {
            let (text, part) = (text(value)?, text(part)?);
            match name {
                "trim" => Value::string(text.trim_matches(|c| part.contains(c))),
                "trimprefix" => Value::string(text.strip_prefix(&*part).unwrap_or(&text)),
                "trimsuffix" => Value::string(text.strip_suffix(&*part).unwrap_or(&text)),
                "startswith" => Value::Bool(text.starts_with(&*part)),
                "endswith" => Value::Bool(text.ends_with(&*part)),
                _ => Value::Bool(text.contains(&*part)),
            }
        }
        ("basename", [path]) if !text(path)?.trim_matches('/').is_empty() => {
            Value::string(text(path)?.trim_end_matches('/').rsplit('/').next().unwrap_or_default())
        }
        ("dirname", [path])
            if !["//", "./", "/.", "\\"].iter().any(|odd| path.as_str().is_none_or(|it| it.contains(odd))) =>
        {
            Value::string(
                text(path)?.rsplit_once('/').map_or(".", |(folder, _)| if folder.is_empty() { "/" } else { folder }),
            )
        }
        ("regex" | "regexall", [pattern, value]) => {
            let text = text(value)?;
            let regex = regex(&self::text(pattern)?, &text)?;
            let mut matches = regex.captures_iter(&text).map(|found| groups(&regex, &found));
            if name == "regex" { matches.next().ok_or(Stuck::Invalid)? } else { Value::list(matches) }
        }
        _ => return Err(Stuck::Unknown),
    })
}

/// Go maps one character to one, so `ß` stays.
fn upper(c: char) -> char {
    let mut upper = c.to_uppercase();
    upper.next().filter(|_| upper.next().is_none()).unwrap_or(c)
}

/// Applies a function that treats each character alone to the known pieces, and wraps the unknown ones.
fn piecewise(name: &str, value: &Value, rest: &[Value], each: impl Fn(&str) -> String) -> Outcome {
    Ok(Value::concat(all(value.pieces(), |piece| match piece.term() {
        Some(Term::Apply(inner, _)) if inner == name && rest.is_empty() => Ok(piece.clone()),
        Some(_) => Ok(Value::apply(name, [piece].into_iter().chain(rest).cloned().collect())),
        None => Ok(Value::string(each(&text(piece)?))),
    })?))
}

fn replace(value: &Value, from: &str, to: &str) -> Outcome {
    if value.measure().size.saturating_mul(to.len()) / from.len().max(1) > 4 * MOST_SIZE {
        return Err(Stuck::Unknown);
    }
    match from.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
        Some(pattern) => {
            let text = text(value)?;
            Ok(Value::string(regex(pattern, &text)?.replace_all(&text, to)))
        }
        None if from.len() == 1 => {
            piecewise("replace", value, &[Value::string(from), Value::string(to)], |text| text.replace(from, to))
        }
        None => Ok(Value::string(text(value)?.replace(from, to))),
    }
}

/// Matching takes time in the pattern's size times the text's, so both are bounded.
fn regex(pattern: &str, text: &str) -> Outcome<Regex> {
    RegexBuilder::new(pattern).size_limit(1 << 16).build().ok().filter(|_| text.len() < 2048).ok_or(Stuck::Unknown)
}

fn groups(regex: &Regex, found: &Captures<'_>) -> Value {
    let group = |group: Option<regex_lite::Match<'_>>| group.map_or(Value::Null, |group| Value::string(group.as_str()));
    match regex.capture_names().flatten().collect::<Vec<_>>() {
        _ if found.len() == 1 => group(found.get(0)),
        names if names.is_empty() => Value::list(found.iter().skip(1).map(group)),
        names => Value::map(names.into_iter().map(|name| (name.into(), group(found.name(name))))),
    }
}
