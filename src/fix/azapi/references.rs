//! Points everything that read the azurerm resource at the `azapi_resource`.

use super::mapping::{Shape, Target};
use crate::config::{Decl, DeclKind, NodeId, Reference};
use crate::fix::Refused;
use crate::fix::ops::Op;
use crate::fix::plan::Plan;
use crate::sorting::Arrange;
use crate::source::Span;
use crate::syntax::{Expr, ExprKind, Step};

/// Attributes that both resources have, with the same meaning.
const KEPT: [&str; 5] = ["id", "name", "location", "tags", "identity"];

/// The expressions of a declaration, outermost first.
fn walk<'a>(decl: &Decl<'a>, visit: &mut impl FnMut(&'a Expr)) {
    decl.expr.into_iter().for_each(|expr| expr.walk(visit));
    decl.body().walk(None, &mut |_, attribute| attribute.value.walk(visit));
}

impl Plan<'_, '_> {
    /// Gives the paths that must be exported from Azure's answer.
    pub(super) fn redirect(
        &mut self,
        host: NodeId,
        target: &Target,
        address: &str,
    ) -> Result<Vec<&'static str>, Refused> {
        let (config, scope) = (self.config, self.config.scope_of(host));
        let mut exports = Vec::new();
        for decl in &config.module(scope).decls {
            for reference in decl.references.iter().filter(|it| config.node(scope, it.target) == host) {
                let quoted = self.texts.at(reference.address).starts_with('"');
                self.push(Op::Replace {
                    at: reference.address,
                    text: if quoted { format!("\"{address}\"") } else { address.to_owned() },
                });
                if !reference.is_depends_on() {
                    exports.extend(self.redirect_attribute(config.decl(host), decl, reference, target)?);
                }
            }
        }
        for edge in self.graph.edges_from(host).filter(|edge| config.decl(edge.to).kind == DeclKind::Import) {
            let to = config.decl(edge.to).body().get("to").ok_or("An `import` block has no `to`.")?;
            self.push(Op::Replace {
                at: to.span,
                text: self.texts.at(to.span).replacen(&config.decl(host).address(), address, 1),
            });
        }
        exports.arrange();
        exports.dedup();
        Ok(exports)
    }

    fn redirect_attribute(
        &mut self,
        host: &Decl<'_>,
        decl: &Decl<'_>,
        reference: &Reference<'_>,
        target: &Target,
    ) -> Result<Option<&'static str>, Refused> {
        let mut steps: &[Step] = &[];
        walk(decl, &mut |expr| {
            steps = expr.traversal().filter(|_| expr.span == reference.span).map_or(steps, |(_, steps)| steps)
        });
        let unmapped = |what: &str| format!("`{}` reads {what}, which has no azapi counterpart.", decl.address());
        let Some((step, name)) =
            steps.iter().filter(|step| step.end > reference.address.end).find_map(|step| Some((step, step.name()?)))
        else {
            return if only_counts_or_keeps(decl, reference) { Ok(None) } else { Err(unmapped("the whole resource")) };
        };
        let at = Span { start: step.end - name.len() as u32, end: step.end, ..reference.span };
        let exported = target.exports.iter().find(|(own, _)| *own == name).map(|(_, path)| *path);
        let plain = target
            .fields
            .iter()
            .find(|field| field.argument == name && matches!(field.shape, Shape::Same | Shape::Bool));
        match (exported, plain.filter(|field| !field.defaults.is_empty() || host.body().get(name).is_some())) {
            _ if KEPT.contains(&name) => {}
            _ if name == "resource_group_name"
                && step.end == reference.span.end
                && !self.texts.at(reference.span).contains('*') =>
            {
                self.push(Op::Replace { at: reference.span.until(reference.span.start), text: "basename(".into() });
                self.push(Op::Replace { at, text: "parent_id)".into() });
            }
            (Some(path), _) => self.push(Op::Replace { at, text: format!("output.{path}") }),
            (_, Some(field)) => self.push(Op::Replace { at, text: format!("body.{}", field.path) }),
            _ => return Err(unmapped(&format!("`{name}`"))),
        }
        Ok(exported)
    }
}

/// Whether a reference to the whole resource only counts it, or repeats a block that reads what is kept.
fn only_counts_or_keeps(decl: &Decl<'_>, reference: &Reference<'_>) -> bool {
    let (mut counted, mut reads_other) = (false, false);
    walk(decl, &mut |expr| match (&expr.kind, expr.traversal()) {
        (ExprKind::Call(call), _) => {
            counted |= matches!(call.name.as_str(), "length" | "keys")
                && call.arguments.first().is_some_and(|it| it.span == reference.span)
        }
        (_, Some(("each", [value, rest @ ..]))) if value.name() == Some("value") => {
            reads_other |= rest.first().and_then(Step::name).is_none_or(|name| !KEPT.contains(&name))
        }
        _ => {}
    });
    counted
        || reference.argument == "lifecycle"
        || decl.body().get("for_each").is_some_and(|over| over.span == reference.span) && !reads_other
}
