//! A block as its provider would see it, whether its nested blocks are written out, `dynamic`, or objects.

use super::instances::Elements;
use super::{Assumed, Env, Evaluator, InstanceId, Value};
use crate::source::Span;
use crate::syntax::{Block, Expr, ExprKind};

/// An instance's block, or a block nested in it.
#[derive(Clone)]
pub struct Object<'a> {
    evaluator: &'a Evaluator<'a>,
    content: Content<'a>,
    pub span: Span,
    /// False for the typical element of a `dynamic` block over an unknown collection.
    pub certain: bool,
    /// What its presence rests on.
    pub assumed: Assumed,
}

#[derive(Clone)]
enum Content<'a> {
    /// With the instance, where this is the instance's own block.
    Block(&'a Block, Env, Option<InstanceId>),
    Value(Value),
}

/// One argument. Its value is null where it is not set, and unknown where it is in error.
#[derive(Debug, Clone)]
pub struct Arg<'a> {
    pub value: Value,
    /// Absent where the argument is not written as such.
    pub expr: Option<&'a Expr>,
    /// The expression, else the block.
    pub span: Span,
    pub assumed: Assumed,
}

impl Arg<'_> {
    pub fn is_set(&self) -> bool {
        !self.value.is_null()
    }

    /// The boolean that it is, `default` where it is not set, or `None` where it is unknown.
    pub fn bool_or(&self, default: bool) -> Option<bool> {
        if self.is_set() { self.value.as_bool() } else { Some(default) }
    }

    /// Whether it is this word, in any case.
    pub fn is(&self, word: &str) -> bool {
        self.value.as_str().is_some_and(|text| text.eq_ignore_ascii_case(word))
    }

    /// A list's elements, each with its own text where the list is written out. Any other value is its
    /// own single element, and null has none.
    pub fn elements(&self) -> Vec<Self> {
        let typical = if let Some(super::Term::Many { item, .. }) = self.value.term() { item } else { &self.value };
        let items = self.value.items().unwrap_or(std::slice::from_ref(typical));
        let written = self.expr.map(|expr| expr.bare().items()).filter(|written| written.len() == items.len());
        let element = |(index, item): (usize, &Value)| {
            let expr = written.map(|written| &written[index]).or(self.expr.filter(|_| std::ptr::eq(item, &self.value)));
            Self { value: item.clone(), expr, span: expr.map_or(self.span, |expr| expr.span), assumed: self.assumed }
        };
        // Terraform 0.11 flattened `["${list}"]`.
        let nested =
            |arg: Self| if arg.value.items().is_some() { Self { expr: None, ..arg }.elements() } else { vec![arg] };
        items.iter().enumerate().map(element).filter(Self::is_set).flat_map(nested).collect()
    }
}

impl<'a> Evaluator<'a> {
    /// An instance's own block.
    pub fn object(&'a self, id: InstanceId) -> Object<'a> {
        let decl = self.config.decl(self.node_of(id));
        let content = decl
            .block
            .map_or_else(|| Content::Value(Value::unknown()), |block| Content::Block(block, self.env(id), Some(id)));
        Object { evaluator: self, content, span: decl.header(), certain: true, assumed: Assumed::default() }
    }
}

impl<'a> Object<'a> {
    /// The block that holds its arguments, unless it was given as a value.
    pub fn block(&self) -> Option<&'a Block> {
        if let Content::Block(block, ..) = self.content { Some(block) } else { None }
    }

    pub fn env(&self) -> Option<&Env> {
        if let Content::Block(_, env, _) = &self.content { Some(env) } else { None }
    }

    /// An argument by name, or by a dotted path through the first block of each type.
    pub fn get(&self, path: &str) -> Arg<'a> {
        let absent = |value| Arg { value, expr: None, span: self.span, assumed: self.assumed };
        if let Some((first, rest)) = path.split_once('.') {
            return self.blocks(first).first().map_or_else(|| absent(Value::Null), |nested| nested.get(rest));
        }
        match &self.content {
            Content::Value(value @ Value::Symbol(_)) => absent(self.evaluator.index(value, &Value::string(path))),
            Content::Value(value) => {
                absent(value.fields().and_then(|fields| fields.get(path)).cloned().map_or(Value::Null, sound))
            }
            Content::Block(block, env, own) => {
                let Some(attribute) = block.body.attribute(path) else {
                    return absent(if block.broken { Value::unknown() } else { Value::Null });
                };
                let eval = || {
                    own.map_or_else(
                        || self.evaluator.eval(&attribute.value, env),
                        |id| self.evaluator.written(id, attribute),
                    )
                };
                let (value, assumed) = self.evaluator.tracked(eval);
                Arg {
                    value: sound(value),
                    expr: Some(&attribute.value),
                    span: attribute.value.span,
                    assumed: assumed | self.assumed,
                }
            }
        }
    }

    /// The first of several spellings that is set.
    pub fn first_of(&self, paths: &[&str]) -> Option<Arg<'a>> {
        paths.iter().map(|path| self.get(path)).find(Arg::is_set)
    }

    /// The nested blocks of a type, or at a dotted path.
    pub fn blocks(&self, path: &str) -> Vec<Self> {
        if let Some((first, rest)) = path.split_once('.') {
            return self.blocks(first).iter().flat_map(|nested| nested.blocks(rest)).collect();
        }
        let Content::Block(block, env, _) = &self.content else { return self.objects(&self.get(path)) };
        match block.body.get(path).map(|expr| (expr, &expr.kind)) {
            // Older azapi takes its body as JSON.
            Some((expr, ExprKind::Call(call))) if call.name == "jsonencode" && call.arguments.len() == 1 => {
                let (value, assumed) = self.evaluator.evaluate(&call.arguments[0], env);
                self.objects(&Arg { value: sound(value), expr: None, span: expr.span, assumed })
            }
            Some(_) => self.objects(&self.get(path)),
            None => block.body.nested(path).flat_map(|nested| self.expand(nested, env)).collect(),
        }
    }

    fn objects(&self, arg: &Arg<'a>) -> Vec<Self> {
        let certain = self.certain && arg.value.term().is_none();
        let object = |item: Arg<'a>| Self {
            content: Content::Value(item.value),
            span: item.span,
            certain,
            assumed: item.assumed,
            ..*self
        };
        arg.elements().into_iter().map(object).collect()
    }

    /// The blocks that one nested block stands for.
    pub fn expand(&self, nested: &'a Block, env: &Env) -> Vec<Self> {
        let object = |env, certain, assumed| Self {
            content: Content::Block(nested.content(), env, None),
            span: nested.header(),
            certain: self.certain && certain,
            assumed: self.assumed | assumed,
            ..*self
        };
        let Some(collection) = nested.body.get("for_each").filter(|_| nested.is_dynamic()) else {
            return vec![object(env.clone(), true, Assumed::default())];
        };
        let (collection, assumed) = self.evaluator.evaluate(collection, env);
        let bind = |(key, item)| env.with(nested.iterator(), Value::map([("key".into(), key), ("value".into(), item)]));
        match sound(collection).elements() {
            Some(Elements::Known(elements)) if self.evaluator.spend(4 * elements.len()) => {
                elements.into_iter().map(|element| object(bind(element), true, assumed)).collect()
            }
            Some(Elements::Known(_)) => vec![object(bind((Value::unknown(), Value::unknown())), false, assumed)],
            Some(Elements::Typical(key, item)) => vec![object(bind((key, item)), false, assumed)],
            None => Vec::new(),
        }
    }
}

fn sound(value: Value) -> Value {
    if value == Value::Invalid { Value::unknown() } else { value }
}
