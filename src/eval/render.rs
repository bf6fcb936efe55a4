//! Values as HCL, for people to read.

use std::fmt::Write;

use super::{Evaluator, Term, Value};
use crate::source::lexer::is_word;

/// A string literal that means exactly this text.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", escape(text))
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => escaped.extend(c.escape_default()),
            _ if c.is_control() => _ = write!(escaped, "\\u{:04x}", c as u32),
            _ => escaped.push(c),
        }
    }
    escaped.replace("${", "$${").replace("%{", "%%{")
}

impl Evaluator<'_> {
    /// A value in about `room` bytes. An unknown part is shown as the expression that it stands for.
    pub fn render(&self, value: &Value, room: usize) -> String {
        let mut text = String::new();
        self.write(value, &mut text, room);
        if text.len() > room {
            text.truncate(text.floor_char_boundary(room));
            text.push('…');
        }
        text
    }

    fn write_all<'v>(
        &self,
        items: impl IntoIterator<Item = (Option<&'v str>, &'v Value)>,
        out: &mut String,
        room: usize,
    ) {
        for (index, (key, item)) in items.into_iter().enumerate() {
            if out.len() > room {
                break;
            }
            out.push_str(if index > 0 { ", " } else { "" });
            match key {
                Some(key) if is_name(key) => _ = write!(out, "{key} = "),
                Some(key) => _ = write!(out, "{} = ", quote(key)),
                None => {}
            }
            self.write(item, out, room);
        }
    }

    fn write(&self, value: &Value, out: &mut String, room: usize) {
        match value {
            _ if out.len() > room => {}
            Value::Null => out.push_str("null"),
            Value::Invalid => out.push_str("(error)"),
            Value::Bool(_) | Value::Number(_) => out.push_str(&value.to_text().unwrap_or_default()),
            Value::String(_) | Value::Template(_) => {
                out.push('"');
                for piece in value.pieces() {
                    if let Some(text) = piece.as_str() {
                        out.push_str(&escape(&text[..text.ceil_char_boundary(room)]));
                    } else {
                        out.push_str("${");
                        self.write(piece, out, room);
                        out.push('}');
                    }
                }
                out.push('"');
            }
            Value::List(items) | Value::Set(items) => {
                out.push('[');
                self.write_all(items.iter().map(|item| (None, item)), out, room);
                out.push(']');
            }
            Value::Map(fields) if fields.is_empty() => out.push_str("{}"),
            Value::Map(fields) => {
                out.push_str("{ ");
                self.write_all(fields.iter().map(|(key, item)| (Some(&**key), item)), out, room);
                out.push_str(" }");
            }
            Value::Instance(id) => {
                let instance = self.instance(*id);
                out.push_str(&self.config.address(instance.node));
                if let Some(key) = instance.key.filter(Value::is_known) {
                    self.write(&Value::list([key]), out, room);
                }
            }
            Value::Symbol(term) => self.write_term(term, out, room),
        }
    }

    fn write_term(&self, term: &Term, out: &mut String, room: usize) {
        match term {
            Term::Attribute(id, name) => {
                self.write(&Value::Instance(*id), out, room);
                _ = write!(out, ".{name}");
            }
            Term::Input(_, node) => out.push_str(&self.config.address(*node)),
            Term::Get(base, key) => {
                match base.term() {
                    // A data source without arguments.
                    Some(Term::Apply(name, _)) if name.contains('_') && !name.contains(':') => out.push_str(name),
                    _ => self.write(base, out, room),
                }
                match key.as_str().filter(|name| is_name(name)) {
                    Some(name) => _ = write!(out, ".{name}"),
                    None => self.write(&Value::list([key.clone()]), out, room),
                }
            }
            Term::Apply(name, _) if name.contains('.') => out.push_str(name),
            Term::Apply(name, arguments) if name.starts_with(char::is_alphabetic) && name != "for" => {
                _ = write!(out, "{name}(");
                self.write_all(arguments.iter().map(|argument| (None, argument)), out, room);
                out.push(')');
            }
            _ => out.push_str("(unknown)"),
        }
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_') && text.chars().all(is_word)
}
