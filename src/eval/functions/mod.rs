//! Terraform's pure functions.
//!
//! A function that is not written here, or whose arguments are not known well enough, yields a symbol:
//! the same call is then equal to itself, and to nothing else.

mod collections;
mod encoding;
mod format;
mod numbers;
mod strings;

use std::rc::Rc;

use super::Value;
use super::value::Fields;

/// Why a function has no known result.
enum Stuck {
    Unknown,
    Invalid,
}

type Outcome<T = Value> = Result<T, Stuck>;

/// Elements that a function may make.
const MOST_ITEMS: usize = 100_000;

pub(super) fn call(name: &str, arguments: Vec<Value>) -> Value {
    if arguments.iter().any(|argument| argument.measure().invalid) {
        return Value::Invalid;
    }
    if matches!(name, "uuid" | "timestamp" | "bcrypt") {
        return Value::unknown();
    }
    let families = [strings::call, collections::call, numbers::call, encoding::call];
    match families.iter().map(|family| family(name, &arguments)).find(|outcome| !matches!(outcome, Err(Stuck::Unknown)))
    {
        Some(Ok(value)) => value,
        Some(Err(_)) => Value::Invalid,
        None => Value::apply(name, arguments),
    }
}

/// The steps of work that a call may take.
pub(super) fn cost(name: &str, arguments: &[Value]) -> usize {
    let size: usize = arguments.iter().map(|argument| argument.measure().size).sum();
    let pattern = match (name, arguments) {
        ("regex" | "regexall", [pattern, _]) => pattern.as_str(),
        ("replace", [_, pattern, _]) => {
            pattern.as_str().filter(|pattern| pattern.len() > 1 && pattern.starts_with('/'))
        }
        _ => None,
    };
    let repeats = |pattern: &str| pattern.split(['{', ',', '}']).filter_map(|count| count.parse::<u16>().ok()).max();
    let states = pattern.map(|pattern| pattern.len() + 4 * usize::from(repeats(pattern).unwrap_or(0)));
    states.map_or(size / 16, |states| 16 + size.saturating_mul(states) / 32)
}

/// The reason why a value is not of the type wanted.
fn stuck(value: &Value) -> Stuck {
    if matches!(value, Value::Symbol(_) | Value::Template(_) | Value::Instance(_)) {
        Stuck::Unknown
    } else {
        Stuck::Invalid
    }
}

fn text(value: &Value) -> Outcome<Rc<str>> {
    value.to_text().ok_or_else(|| stuck(value))
}

/// Terraform counts grapheme clusters, which only in plain ASCII are bytes.
fn ascii(value: &Value) -> Outcome<Rc<str>> {
    text(value).and_then(|text| if text.is_ascii() && !text.contains("\r\n") { Ok(text) } else { Err(Stuck::Unknown) })
}

fn number(value: &Value) -> Outcome<f64> {
    value.as_number().ok_or_else(|| stuck(value))
}

fn integer(value: &Value) -> Outcome<i64> {
    number(value).and_then(|number| if number.fract() == 0.0 { Ok(number as i64) } else { Err(Stuck::Invalid) })
}

fn natural(value: &Value) -> Outcome<usize> {
    usize::try_from(integer(value)?).map_err(|_| Stuck::Invalid)
}

fn items(value: &Value) -> Outcome<&[Value]> {
    value.items().ok_or_else(|| stuck(value))
}

fn fields(value: &Value) -> Outcome<&Fields> {
    value.fields().ok_or_else(|| stuck(value))
}

fn known(value: &Value) -> Outcome<&Value> {
    if value.is_known() { Ok(value) } else { Err(Stuck::Unknown) }
}

fn all<T, U>(items: impl IntoIterator<Item = T>, each: impl FnMut(T) -> Outcome<U>) -> Outcome<Vec<U>> {
    items.into_iter().map(each).collect()
}
