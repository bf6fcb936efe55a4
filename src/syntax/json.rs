//! `.tf.json` and `.tfvars.json`, lowered to the same tree as native syntax.
//!
//! Only a provider's schema tells a nested block from an object, so all but Terraform's own nested
//! blocks stay objects. The evaluator reads either as a block.

use std::fmt;

use hcl_edit::parser::parse_template;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::lower::Lowering;
use super::parse::{Failure, parse_expression};
use super::tree::{Attribute, Block, Body, Expr, ExprKind, Label, Name};
use crate::source::{Span, limits};

/// The number of labels of the block that a key opens, or `None` where the key is an argument.
fn labels(parent: &str, key: &str) -> Option<usize> {
    match (parent, key) {
        ("", "resource" | "data" | "ephemeral" | "action") | ("check", "data") => Some(2),
        ("", "variable" | "output" | "module" | "provider" | "check") | ("resource", "provisioner") => Some(1),
        ("", _) | ("terraform", "required_providers") | ("variable", "validation") | ("check", "assert") => Some(0),
        ("locals" | "module" | "variable" | "required_providers", _) => None,
        (_, "dynamic") => Some(1),
        (_, "lifecycle" | "connection" | "precondition" | "postcondition") | ("dynamic", "content") => Some(0),
        _ => None,
    }
}

/// An object's members, in order and with any repeats.
struct Members<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

pub(super) fn parse(text: &str, origin: Span, variables: bool) -> Result<Body, Failure> {
    let reader = Reader { text, origin };
    let root: &RawValue = reader.read(text.trim_start_matches('\u{feff}'))?;
    reader.body(root, if variables { "tfvars" } else { "" }, 0)
}

struct Reader<'a> {
    text: &'a str,
    origin: Span,
}

impl<'a> Reader<'a> {
    /// `part` is always a slice of the whole text.
    fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    fn span(&self, raw: &RawValue) -> Span {
        let start = self.origin.start as usize + self.offset(raw.get());
        Span::new(self.origin.file, start..start + raw.get().len())
    }

    fn read<T: Deserialize<'a>>(&self, part: &'a str) -> Result<T, Failure> {
        serde_json::from_str(part).map_err(|error| {
            let line: usize = part.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let message = error.to_string();
            let message = message.split(" at line ").next().unwrap_or_default();
            Failure::At(self.offset(part) + line + error.column().saturating_sub(1), format!("bad JSON: {message}"))
        })
    }

    fn body(&self, raw: &'a RawValue, kind: &str, depth: usize) -> Result<Body, Failure> {
        let mut body = Body::default();
        for (key, value) in self.read::<Members<'a>>(raw.get())?.0 {
            let name = Name::from(self.read::<String>(key.get())?);
            if name == "//" {
                continue;
            }
            let count = labels(kind, &name).filter(|_| kind != "tfvars" && value.get().starts_with(['{', '[']));
            if let Some(count) = count {
                let block = Block {
                    kind: name,
                    labels: Vec::new(),
                    body: Body::default(),
                    span: self.span(key),
                    broken: false,
                };
                self.blocks(block, count, value, depth + 1, &mut body.blocks)?;
                continue;
            }
            let literal = matches!(kind, "tfvars" | "variable" | "terraform" | "required_providers");
            let mut value = self.expr(value, literal, depth + 1)?;
            if let ("variable", "type") | ("import", "to") | ("dynamic", "iterator") = (kind, name.as_str()) {
                value = value.as_str().and_then(|text| parse_expression(text, value.span)).unwrap_or(value);
            }
            body.attributes.push(Attribute { name, span: self.span(key).until(value.span.end), value });
        }
        Ok(body)
    }

    fn blocks(
        &self,
        mut block: Block,
        count: usize,
        raw: &'a RawValue,
        depth: usize,
        into: &mut Vec<Block>,
    ) -> Result<(), Failure> {
        if depth > limits::NESTING {
            return Err(Failure::TooDeep);
        }
        if raw.get().starts_with('[') {
            for item in self.read::<Vec<&RawValue>>(raw.get())? {
                self.blocks(block.clone(), count, item, depth + 1, into)?;
            }
        } else if block.labels.len() < count {
            for (key, value) in self.read::<Members<'a>>(raw.get())?.0 {
                let mut block = Block { span: self.span(key), ..block.clone() };
                block.labels.push(Label { text: self.read::<String>(key.get())?.into(), span: block.span });
                if key.get() != "\"//\"" {
                    self.blocks(block, count, value, depth + 1, into)?;
                }
            }
        } else {
            block.body = self.body(raw, &block.kind, depth)?;
            block.span.end = self.span(raw).end;
            into.push(block);
        }
        Ok(())
    }

    fn expr(&self, raw: &'a RawValue, literal: bool, depth: usize) -> Result<Expr, Failure> {
        if depth > limits::NESTING {
            return Err(Failure::TooDeep);
        }
        let (text, span) = (raw.get(), self.span(raw));
        let inner = |raw| self.expr(raw, literal, depth + 1);
        let kind = match text.as_bytes()[0] {
            b'n' => ExprKind::Null,
            b't' | b'f' => ExprKind::Bool(text == "true"),
            b'[' => {
                ExprKind::Tuple(self.read::<Vec<&RawValue>>(text)?.into_iter().map(inner).collect::<Result<_, _>>()?)
            }
            b'{' => {
                let members = self.read::<Members<'a>>(text)?.0.into_iter();
                ExprKind::Object(
                    members.map(|(key, value)| Ok((inner(key)?, inner(value)?))).collect::<Result<_, Failure>>()?,
                )
            }
            b'"' => {
                let string: String = self.read(text)?;
                if literal || !string.contains('{') {
                    ExprKind::String(string.into())
                } else {
                    let template =
                        parse_template(&string).map_err(|error| Failure::from(error).moved(|_| self.offset(text)))?;
                    // Escapes move everything after them, so then only the whole string's span is right.
                    Lowering::new(text, span, (!text.contains('\\')).then_some(1)).template(&template, span)
                }
            }
            _ => ExprKind::Number(self.read(text)?),
        };
        Ok(Expr { kind, span })
    }
}
