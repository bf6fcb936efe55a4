//! `format` and `formatlist`.

use super::{Outcome, Stuck, all, ascii, encoding, integer, known, number, text};
use crate::eval::Value;

/// What stands between `%` and the verb.
#[derive(Default)]
struct Spec<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
}

pub(super) fn format(pattern: &str, arguments: &[Value]) -> Outcome {
    let mut parts = Vec::new();
    let (mut rest, mut next, mut used) = (pattern, 0, 0);
    while let Some((before, after)) = rest.split_once('%') {
        parts.push(Value::string(before));
        if let Some(after) = after.strip_prefix('%') {
            parts.push(Value::string("%"));
            rest = after;
            continue;
        }
        let (written, after) = after.split_at(after.find(|c: char| c.is_ascii_alphabetic()).ok_or(Stuck::Invalid)?);
        let (written, position) = written.split_once('[').unwrap_or((written, ""));
        if !position.is_empty() {
            next = position
                .trim_end_matches(']')
                .parse::<usize>()
                .ok()
                .and_then(|at| at.checked_sub(1))
                .ok_or(Stuck::Invalid)?;
        }
        let argument = arguments.get(next).ok_or(Stuck::Invalid)?;
        parts.push(match (&after[..1], written, argument) {
            ("s" | "v" | "d", "", Value::Symbol(_)) | ("s" | "v", "", Value::Template(_)) => argument.clone(),
            (verb, _, Value::Symbol(_) | Value::Template(_)) => {
                Value::apply("format", vec![Value::string(format!("%{written}{verb}")), argument.clone()])
            }
            (verb, ..) => Value::string(one(verb, &spec(written)?, argument)?),
        });
        next += 1;
        used = next.max(used);
        rest = &after[1..];
    }
    parts.push(Value::string(rest));
    if used < arguments.len() { Err(Stuck::Invalid) } else { Ok(Value::concat(parts)) }
}

pub(super) fn format_list(pattern: &str, arguments: &[Value]) -> Outcome {
    let lengths: Vec<usize> = arguments.iter().filter_map(Value::items).map(<[Value]>::len).collect();
    let length = lengths.first().copied().unwrap_or(1);
    if arguments.iter().any(|argument| argument.term().is_some())
        || length.saturating_mul(pattern.len()) > super::MOST_ITEMS
    {
        return Err(Stuck::Unknown);
    } else if lengths.iter().any(|&other| other != length) {
        return Err(Stuck::Invalid);
    }
    let row = |index: usize| {
        arguments.iter().map(|it| it.items().map_or(it, |items| &items[index]).clone()).collect::<Vec<_>>()
    };
    let mut size = 0;
    let mut bounded = |value: Value| {
        size += value.measure().size;
        if size > crate::eval::value::MOST_SIZE { Err(Stuck::Unknown) } else { Ok(value) }
    };
    Ok(Value::list(all(0..length, |index| bounded(format(pattern, &row(index))?))?))
}

fn spec(written: &str) -> Outcome<Spec<'_>> {
    let sizes = written.trim_start_matches(['0', '#', '-', '+', ' ']);
    let size = |digits: &str| {
        if digits.is_empty() { Ok(0) } else { digits.parse().ok().filter(|size| *size < 1000).ok_or(Stuck::Unknown) }
    };
    let (width, precision) = sizes.split_once('.').map_or((sizes, None), |(width, precision)| (width, Some(precision)));
    Ok(Spec {
        flags: &written[..written.len() - sizes.len()],
        width: size(width)?,
        precision: precision.map(size).transpose()?,
    })
}

fn one(verb: &str, spec: &Spec<'_>, argument: &Value) -> Outcome<String> {
    let flag = |flag| spec.flags.contains(flag);
    let signed = |negative, digits| {
        Ok((
            if negative {
                "-"
            } else if flag('+') {
                "+"
            } else if flag(' ') {
                " "
            } else {
                ""
            },
            digits,
        ))
    };
    let (sign, body): (&str, String) = match (verb, spec.precision) {
        ("v", None) if flag('#') || argument.to_text().is_none() => Ok(("", encoding::json(known(argument)?))),
        ("v", None) if argument.as_str().is_none() && text(argument)?.len() > 6 => Err(Stuck::Unknown),
        ("s" | "v", None) if spec.width == 0 => Ok(("", text(argument)?.to_string())),
        ("s" | "v", most) => {
            Ok(("", ascii(argument)?.chars().take(most.filter(|most| *most > 0).unwrap_or(usize::MAX)).collect()))
        }
        ("q", None) => Ok(("", encoding::json(&Value::String(text(argument)?)))),
        ("t", None) => argument.as_bool().map(|value| ("", value.to_string())).ok_or(Stuck::Invalid),
        ("f", precision) => signed(
            number(argument)? < 0.0,
            format!(
                "{:.*}",
                precision.filter(|it| *it < 10).or(precision.is_none().then_some(6)).ok_or(Stuck::Unknown)?,
                number(argument)?.abs()
            ),
        ),
        ("d" | "x" | "X" | "o" | "b", None) if !flag('#') => {
            let size = integer(argument)?.unsigned_abs();
            let digits = match verb {
                "x" => format!("{size:x}"),
                "X" => format!("{size:X}"),
                "o" => format!("{size:o}"),
                "b" => format!("{size:b}"),
                _ => size.to_string(),
            };
            signed(integer(argument)? < 0, digits)
        }
        _ => Err(Stuck::Unknown),
    }?;
    let fill = |with: &str| with.repeat(spec.width.saturating_sub(sign.len() + body.len()));
    Ok(match (flag('-'), flag('0')) {
        (true, _) => format!("{sign}{body}{}", fill(" ")),
        (_, true) => format!("{sign}{}{body}", fill("0")),
        _ => format!("{}{sign}{body}", fill(" ")),
    })
}
