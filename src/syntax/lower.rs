//! hcl-edit's tree into ours.

use std::ops::Range;

use hcl_edit::expr::{Expression, ForExpr, ObjectKey, TraversalOperator};
use hcl_edit::structure::{self, Structure};
use hcl_edit::template::{Directive, Element, Strip, Template};
use hcl_edit::{Decorated, Ident, Span as _};
use rustc_hash::FxHashMap;

use super::mask::ELIDED;
use super::tree::{Attribute, Block, Body, Call, Expr, ExprKind, For, Label, Name, Step, StepKind};
use crate::source::Span;

pub(super) struct Lowering<'a> {
    /// The user's text, which a masked copy may have stood in for.
    pub original: &'a str,
    /// Where `original` stands in its file.
    pub origin: Span,
    /// Where the parsed text stands in `original`; `None` gives everything the span of the whole.
    pub offset: Option<usize>,
    /// Objects whose items were parsed apart, by the offset of their opening brace in the parsed text.
    pub objects: FxHashMap<usize, Vec<(Expr, Expr)>>,
}

impl<'a> Lowering<'a> {
    pub fn new(original: &'a str, origin: Span, offset: Option<usize>) -> Self {
        Self { original, origin, offset, objects: FxHashMap::default() }
    }

    pub fn span(&self, range: Option<Range<usize>>) -> Span {
        let (Some(range), Some(offset)) = (range, self.offset) else { return self.origin };
        // A mask can put a token's edge inside one of the original's characters.
        let start = self.original.floor_char_boundary(offset + range.start) as u32;
        let end = self.original.ceil_char_boundary(offset + range.end) as u32;
        Span { file: self.origin.file, start: self.origin.start + start, end: self.origin.start + end }
    }

    pub fn body(&mut self, body: &structure::Body) -> Body {
        let blocks = body.blocks().count();
        let mut lowered =
            Body { attributes: Vec::with_capacity(body.len() - blocks), blocks: Vec::with_capacity(blocks) };
        for structure in body {
            match structure {
                Structure::Attribute(attribute) => {
                    let value = self.expr(&attribute.value);
                    let span = self.span(attribute.key.span()).until(value.span.end);
                    lowered.attributes.push(Attribute { name: name(&attribute.key), value, span });
                }
                Structure::Block(block) => {
                    let label = |label: &structure::BlockLabel| Label {
                        text: label.as_str().into(),
                        span: self.span(label.span()),
                    };
                    let labels = block.labels.iter().map(label).collect();
                    let (span, body) = (self.span(block.span()), self.body(&block.body));
                    lowered.blocks.push(Block { kind: name(&block.ident), labels, body, span, broken: false });
                }
            }
        }
        lowered
    }

    pub fn expr(&mut self, expr: &Expression) -> Expr {
        let span = self.span(expr.span());
        let kind = match expr {
            Expression::Null(_) => ExprKind::Null,
            Expression::Bool(value) => ExprKind::Bool(**value),
            Expression::Number(number) => number.as_f64().map_or(ExprKind::Elided, ExprKind::Number),
            Expression::String(text) => ExprKind::String(text.as_str().into()),
            Expression::Array(items) => ExprKind::Tuple(items.iter().map(|item| self.expr(item)).collect()),
            Expression::Object(object) => {
                let apart = expr.span().and_then(|range| self.objects.remove(&range.start));
                let field =
                    |(key, value): (&ObjectKey, &hcl_edit::expr::ObjectValue)| (self.key(key), self.expr(value.expr()));
                ExprKind::Object(apart.unwrap_or_else(|| object.iter().map(field).collect()))
            }
            Expression::StringTemplate(template) => self.template(template, span),
            // hcl-edit does not take the indentation off the text inside a directive, so the value is left unknown.
            Expression::HeredocTemplate(heredoc)
                if heredoc.indent().is_some()
                    && heredoc.template.iter().any(|it| matches!(it, Element::Directive(_))) =>
            {
                let arguments = vec![Expr { kind: self.template(&heredoc.template, span), span }];
                ExprKind::Call(Box::new(Call { name: "<<-".into(), arguments, spread: false }))
            }
            Expression::HeredocTemplate(heredoc) => self.template(&heredoc.template, span),
            Expression::Parenthesis(inner) => ExprKind::Paren(Box::new(self.expr(inner.inner()))),
            Expression::Variable(variable) if variable.as_str() == ELIDED => ExprKind::Elided,
            Expression::Variable(variable) => ExprKind::Name(name(variable)),
            Expression::Conditional(it) => ExprKind::Conditional(Box::new(
                [&it.cond_expr, &it.true_expr, &it.false_expr].map(|part| self.expr(part)),
            )),
            Expression::FuncCall(call) => {
                let namespace = call.name.namespace.iter().filter(|part| part.as_str() != "core");
                let name = namespace.flat_map(|part| [part.as_str(), "::"]).chain([call.name.name.as_str()]).collect();
                let arguments = call.args.iter().map(|argument| self.expr(argument)).collect();
                ExprKind::Call(Box::new(Call { name, arguments, spread: call.args.expand_final() }))
            }
            Expression::Traversal(it) => {
                let steps = it.operators.iter().map(|operator| self.step(operator)).collect();
                ExprKind::Traversal(Box::new(self.expr(&it.expr)), steps)
            }
            Expression::UnaryOp(it) => ExprKind::Unary(*it.operator, Box::new(self.expr(&it.expr))),
            Expression::BinaryOp(it) => {
                ExprKind::Binary(*it.operator, Box::new([&it.lhs_expr, &it.rhs_expr].map(|part| self.expr(part))))
            }
            Expression::ForExpr(each) => self.each(each),
        };
        Expr { kind, span }
    }

    fn key(&mut self, key: &ObjectKey) -> Expr {
        match key {
            ObjectKey::Ident(ident) => Expr { kind: ExprKind::String(name(ident)), span: self.span(ident.span()) },
            ObjectKey::Expression(Expression::Null(null)) => {
                Expr { kind: ExprKind::String("null".into()), span: self.span(null.span()) }
            }
            ObjectKey::Expression(expr) => self.expr(expr),
        }
    }

    fn step(&mut self, operator: &Decorated<TraversalOperator>) -> Step {
        let span = self.span(operator.span());
        let kind = match operator.value() {
            TraversalOperator::AttrSplat(_) => StepKind::Splat { full: false },
            TraversalOperator::FullSplat(_) => StepKind::Splat { full: true },
            TraversalOperator::GetAttr(ident) => StepKind::Attribute(name(ident)),
            TraversalOperator::Index(index) => StepKind::Index(Box::new(self.expr(index))),
            TraversalOperator::LegacyIndex(index) => {
                StepKind::Index(Box::new(Expr { kind: ExprKind::Number(**index as f64), span }))
            }
        };
        Step { kind, end: span.end }
    }

    fn each(&mut self, each: &ForExpr) -> ExprKind {
        ExprKind::For(Box::new(For {
            key_name: each.intro.key_var.as_ref().map(name),
            value_name: name(&each.intro.value_var),
            collection: self.expr(&each.intro.collection_expr),
            key: each.key_expr.as_ref().map(|key| self.expr(key)),
            value: self.expr(&each.value_expr),
            condition: each.cond.as_ref().map(|condition| self.expr(&condition.expr)),
            grouped: each.grouping,
        }))
    }

    pub fn template(&mut self, template: &Template, span: Span) -> ExprKind {
        match template.as_single_element() {
            Some(Element::Interpolation(only)) => ExprKind::Wrapped(Box::new(self.expr(&only.expr))),
            Some(Element::Literal(only)) => ExprKind::String(only.as_str().into()),
            _ => self.parts(template, Strip::None, Strip::None, span).kind,
        }
    }

    /// `before` and `after` are the `~` marks of the directives on either side.
    fn parts(&mut self, template: &Template, before: Strip, after: Strip, span: Span) -> Expr {
        let marks = |element: &Element| match element {
            Element::Literal(_) => (Strip::None, Strip::None),
            Element::Interpolation(it) => (it.strip, it.strip),
            Element::Directive(directive) => match &**directive {
                Directive::If(it) => (it.if_expr.strip, it.endif_expr.strip),
                Directive::For(it) => (it.for_expr.strip, it.endfor_expr.strip),
            },
        };
        let part = |(index, element): (usize, &Element)| match element {
            Element::Literal(literal) => {
                let before = index.checked_sub(1).and_then(|at| template.get(at)).map_or(before, |it| marks(it).1);
                let after = template.get(index + 1).map_or(after, |it| marks(it).0);
                let text = strip(literal, before.strip_end(), after.strip_start());
                Expr { kind: ExprKind::String(text.into()), span: self.span(literal.span()) }
            }
            Element::Interpolation(it) => self.expr(&it.expr),
            Element::Directive(directive) => self.directive(directive, span),
        };
        Expr { kind: ExprKind::Template(template.iter().enumerate().map(part).collect()), span }
    }

    fn directive(&mut self, directive: &Directive, span: Span) -> Expr {
        let empty = Expr { kind: ExprKind::String(Name::default()), span };
        let kind = match directive {
            Directive::If(it) => {
                let end = it.endif_expr.strip;
                let middle = it.else_expr.as_ref().map_or(end, |other| other.strip);
                ExprKind::Conditional(Box::new([
                    self.expr(&it.if_expr.cond_expr),
                    self.parts(&it.if_expr.template, it.if_expr.strip, middle, span),
                    it.else_expr.as_ref().map_or(empty, |other| self.parts(&other.template, middle, end, span)),
                ]))
            }
            Directive::For(it) => {
                let each = For {
                    key_name: it.for_expr.key_var.as_ref().map(name),
                    value_name: name(&it.for_expr.value_var),
                    collection: self.expr(&it.for_expr.collection_expr),
                    key: None,
                    value: self.parts(&it.for_expr.template, it.for_expr.strip, it.endfor_expr.strip, span),
                    condition: None,
                    grouped: false,
                };
                let arguments = vec![empty, Expr { kind: ExprKind::For(Box::new(each)), span }];
                ExprKind::Call(Box::new(Call { name: "join".into(), arguments, spread: false }))
            }
        };
        Expr { kind, span }
    }
}

fn name(ident: &Decorated<Ident>) -> Name {
    ident.as_str().into()
}

/// HCL reads a literal a line at a time, so `~` strips white space from the nearest line only.
fn strip(mut text: &str, start: bool, end: bool) -> &str {
    if start {
        let line = text.split_inclusive('\n').next().unwrap_or_default();
        text = &text[line.len() - line.trim_start().len()..];
    }
    if end {
        let line = text.split_inclusive('\n').next_back().unwrap_or_default();
        text = &text[..text.len() - (line.len() - line.trim_end().len())];
    }
    text
}
