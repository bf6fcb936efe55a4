//! JSON, Base64, CSV and URL encoding.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value as Json;

use super::{Outcome, Stuck, all, known, text};
use crate::eval::Value;

const ESCAPED_IN_QUERY: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

pub(super) fn call(name: &str, arguments: &[Value]) -> Outcome {
    let [value] = arguments else { return Err(Stuck::Unknown) };
    Ok(match name {
        "jsonencode" => Value::string(json(known(value)?)),
        "jsondecode" => from_json(serde_json::from_str(&text(value)?).map_err(|_| Stuck::Invalid)?),
        "base64encode" => Value::string(STANDARD.encode(text(value)?.as_bytes())),
        "base64decode" => {
            let bytes = STANDARD.decode(text(value)?.replace(['\r', '\n'], "")).map_err(|_| Stuck::Invalid)?;
            Value::string(String::from_utf8(bytes).map_err(|_| Stuck::Invalid)?)
        }
        "urlencode" => {
            Value::string(utf8_percent_encode(&text(value)?, ESCAPED_IN_QUERY).to_string().replace("%20", "+"))
        }
        "csvdecode" => csv(&text(value)?)?,
        _ => return Err(Stuck::Unknown),
    })
}

/// A known value as Go writes JSON, which escapes HTML's characters.
pub(super) fn json(value: &Value) -> String {
    let joined = |parts: Vec<String>| parts.join(",");
    match value {
        Value::String(text) => ['<', '>', '&', '\u{2028}', '\u{2029}']
            .iter()
            .fold(Json::from(&**text).to_string(), |text, &c| text.replace(c, &format!("\\u{:04x}", c as u32))),
        Value::List(items) | Value::Set(items) => format!("[{}]", joined(items.iter().map(json).collect())),
        Value::Map(fields) => format!(
            "{{{}}}",
            joined(
                fields
                    .iter()
                    .map(|(key, item)| format!("{}:{}", json(&Value::String(key.clone())), json(item)))
                    .collect()
            )
        ),
        _ => value.to_text().map_or_else(|| "null".into(), |text| text.to_string()),
    }
}

fn from_json(json: Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(value) => Value::Bool(value),
        Json::Number(number) => number.as_f64().map_or_else(Value::unknown, Value::number),
        Json::String(text) => Value::string(text),
        Json::Array(items) => Value::list(items.into_iter().map(from_json)),
        Json::Object(fields) => Value::map(fields.into_iter().map(|(key, item)| (key.into(), from_json(item)))),
    }
}

/// A table with quoted fields stays unknown.
fn csv(text: &str) -> Outcome {
    if text.contains('"') {
        return Err(Stuck::Unknown);
    }
    let mut rows = text.lines().filter(|line| !line.is_empty()).map(|line| line.split(',').collect::<Vec<_>>());
    let names: Vec<std::rc::Rc<str>> = rows.next().ok_or(Stuck::Invalid)?.into_iter().map(Into::into).collect();
    let row = |cells: Vec<&str>| {
        (cells.len() == names.len())
            .then(|| Value::map(names.iter().cloned().zip(cells.into_iter().map(Value::string))))
            .ok_or(Stuck::Invalid)
    };
    Ok(Value::list(all(rows, row)?))
}
