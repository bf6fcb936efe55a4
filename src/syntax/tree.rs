//! HCL without its trivia. Template directives are lowered to conditionals and `join` of a `for`.

use compact_str::CompactString;
use hcl_edit::expr::{BinaryOperator, UnaryOperator};

use crate::source::Span;

pub type Name = CompactString;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Body {
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<Block>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Attribute {
    pub name: Name,
    pub value: Expr,
    /// From the name to the end of the value.
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Block {
    pub kind: Name,
    pub labels: Vec<Label>,
    pub body: Body,
    /// From the type to the closing brace.
    pub span: Span,
    /// Part of it did not parse, so what the body lacks may still have been written.
    pub broken: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Label {
    pub text: Name,
    /// With its quotes, if it has any.
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ExprKind {
    Null,
    Bool(bool),
    Number(f64),
    String(Name),
    /// Parts to be joined as strings.
    Template(Vec<Expr>),
    /// `"${x}"`, which is `x`, whatever its type.
    Wrapped(Box<Expr>),
    Paren(Box<Expr>),
    Tuple(Vec<Expr>),
    /// A bare key is a string.
    Object(Vec<(Expr, Expr)>),
    Name(Name),
    Traversal(Box<Expr>, Vec<Step>),
    Call(Box<Call>),
    Unary(UnaryOperator, Box<Expr>),
    Binary(BinaryOperator, Box<[Expr; 2]>),
    Conditional(Box<[Expr; 3]>),
    For(Box<For>),
    /// A value that the author left out, as in `name = ...`.
    Elided,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    pub kind: StepKind,
    /// Where the traversal up to and including this step ends.
    pub end: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub enum StepKind {
    Attribute(Name),
    Index(Box<Expr>),
    /// `[*]`, or with `full` false the old `.*`, which covers only the attributes after it.
    Splat {
        full: bool,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct Call {
    pub name: Name,
    pub arguments: Vec<Expr>,
    /// The last argument is followed by `...`.
    pub spread: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct For {
    pub key_name: Option<Name>,
    pub value_name: Name,
    pub collection: Expr,
    /// Present where the result is an object.
    pub key: Option<Expr>,
    pub value: Expr,
    pub condition: Option<Expr>,
    pub grouped: bool,
}

impl Body {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    pub fn get(&self, name: &str) -> Option<&Expr> {
        self.attribute(name).map(|attribute| &attribute.value)
    }

    /// The nested blocks of a type, `dynamic` ones included.
    pub fn nested<'a>(&'a self, kind: &str) -> impl Iterator<Item = &'a Block> {
        self.blocks.iter().filter(move |block| block.generates() == kind)
    }

    /// Calls `visit` on every attribute at any depth, with the block that holds it unless that is this body's.
    pub fn walk<'a>(&'a self, holder: Option<&'a Block>, visit: &mut impl FnMut(Option<&'a Block>, &'a Attribute)) {
        self.attributes.iter().for_each(|attribute| visit(holder, attribute));
        self.blocks.iter().for_each(|block| block.body.walk(Some(block), visit));
    }

    pub(super) fn shift(&mut self, to: Shift) {
        for attribute in &mut self.attributes {
            to.apply(&mut attribute.span);
            attribute.value.shift(to);
        }
        for block in &mut self.blocks {
            to.apply(&mut block.span);
            block.labels.iter_mut().for_each(|label| to.apply(&mut label.span));
            block.body.shift(to);
        }
    }
}

impl Block {
    pub fn label(&self, index: usize) -> &str {
        self.labels.get(index).map_or("", |label| &label.text)
    }

    pub fn is_dynamic(&self) -> bool {
        self.kind == "dynamic"
    }

    /// The type of block that this one is or, if `dynamic`, makes.
    pub fn generates(&self) -> &str {
        if self.is_dynamic() { self.label(0) } else { &self.kind }
    }

    /// The block that holds the arguments: this one, or a `dynamic` block's `content`.
    pub fn content(&self) -> &Self {
        self.body.blocks.iter().find(|block| self.is_dynamic() && block.kind == "content").unwrap_or(self)
    }

    /// The name by which a `dynamic` block's content knows the current element.
    pub fn iterator(&self) -> &str {
        self.body.get("iterator").and_then(Expr::as_name).unwrap_or(self.label(0))
    }

    /// The type and the labels.
    pub fn header(&self) -> Span {
        let keyword = self.span.end.min(self.span.start + self.kind.len() as u32);
        self.span.until(self.labels.last().map_or(keyword, |label| label.span.end.max(self.span.start)))
    }
}

impl Expr {
    /// Without the parentheses or `"${ }"` around it.
    pub fn bare(&self) -> &Self {
        match &self.kind {
            ExprKind::Wrapped(inner) | ExprKind::Paren(inner) => inner.bare(),
            _ => self,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let ExprKind::String(text) = &self.kind { Some(text) } else { None }
    }

    pub fn as_name(&self) -> Option<&str> {
        if let ExprKind::Name(name) = &self.kind { Some(name) } else { None }
    }

    /// The elements of a literal list; nothing for any other expression.
    pub fn items(&self) -> &[Self] {
        if let ExprKind::Tuple(items) = &self.kind { items } else { &[] }
    }

    /// The value of a literal object's key.
    pub fn field(&self, name: &str) -> Option<&Self> {
        let ExprKind::Object(fields) = &self.kind else { return None };
        fields.iter().rev().find(|(key, _)| key.as_str() == Some(name)).map(|(_, value)| value)
    }

    /// The root name and the steps after it, if this is a name or a traversal from one.
    pub fn traversal(&self) -> Option<(&str, &[Step])> {
        match &self.kind {
            ExprKind::Name(name) => Some((name, &[])),
            ExprKind::Traversal(base, steps) => Some((base.as_name()?, steps)),
            _ => None,
        }
    }

    /// The names in an address such as `azurerm.hub` or `module.a["x"].b.c`, quoted or not, without its keys.
    pub fn names(&self) -> Vec<&str> {
        match (self.as_str(), self.bare().traversal()) {
            (Some(text), _) => text.split('.').map(|part| part.split('[').next().unwrap_or(part)).collect(),
            (_, Some((root, steps))) => std::iter::once(root).chain(steps.iter().filter_map(Step::name)).collect(),
            _ => Vec::new(),
        }
    }

    /// Calls `visit` on each expression directly inside this one.
    pub fn children<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        match &self.kind {
            ExprKind::Template(parts) | ExprKind::Tuple(parts) => parts.iter().for_each(visit),
            ExprKind::Wrapped(inner) | ExprKind::Paren(inner) | ExprKind::Unary(_, inner) => visit(inner),
            ExprKind::Object(fields) => fields.iter().flat_map(|(key, value)| [key, value]).for_each(visit),
            ExprKind::Traversal(base, steps) => {
                visit(base);
                for step in steps {
                    if let StepKind::Index(index) = &step.kind {
                        visit(index);
                    }
                }
            }
            ExprKind::Call(call) => call.arguments.iter().for_each(visit),
            ExprKind::Binary(_, operands) => operands.iter().for_each(visit),
            ExprKind::Conditional(parts) => parts.iter().for_each(visit),
            ExprKind::For(each) => {
                [Some(&each.collection), each.key.as_ref(), Some(&each.value), each.condition.as_ref()]
                    .into_iter()
                    .flatten()
                    .for_each(visit);
            }
            _ => {}
        }
    }

    /// Calls `visit` on this expression and on all within it, outermost first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.children(&mut |child| child.walk(visit));
    }

    fn shift(&mut self, to: Shift) {
        to.apply(&mut self.span);
        let shift = |expr: &mut Self| expr.shift(to);
        match &mut self.kind {
            ExprKind::Template(parts) | ExprKind::Tuple(parts) => parts.iter_mut().for_each(shift),
            ExprKind::Wrapped(inner) | ExprKind::Paren(inner) | ExprKind::Unary(_, inner) => shift(inner),
            ExprKind::Object(fields) => fields.iter_mut().flat_map(|(key, value)| [key, value]).for_each(shift),
            ExprKind::Traversal(base, steps) => {
                shift(base);
                for step in steps {
                    step.end = step.end.wrapping_add(to.by);
                    if let StepKind::Index(index) = &mut step.kind {
                        shift(index);
                    }
                }
            }
            ExprKind::Call(call) => call.arguments.iter_mut().for_each(shift),
            ExprKind::Binary(_, operands) => operands.iter_mut().for_each(shift),
            ExprKind::Conditional(parts) => parts.iter_mut().for_each(shift),
            ExprKind::For(each) => {
                let For { collection, key, value, condition, .. } = &mut **each;
                [Some(collection), key.as_mut(), Some(value), condition.as_mut()].into_iter().flatten().for_each(shift);
            }
            _ => {}
        }
    }
}

impl Step {
    /// Whether it is written after a dot: an attribute, or an index in the old form `.0`.
    pub fn is_dotted(&self) -> bool {
        self.name().is_some() || matches!(&self.kind, StepKind::Index(index) if index.span.end == self.end)
    }

    pub fn name(&self) -> Option<&str> {
        if let StepKind::Attribute(name) = &self.kind { Some(name) } else { None }
    }
}

/// Moves the spans of a cached tree to where its text now stands.
#[derive(Clone, Copy)]
pub(super) struct Shift {
    pub file: u32,
    /// Wraps around, to move backwards.
    pub by: u32,
}

impl Shift {
    pub fn apply(self, span: &mut Span) {
        *span = Span { file: self.file, start: span.start.wrapping_add(self.by), end: span.end.wrapping_add(self.by) };
    }
}
