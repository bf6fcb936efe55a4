//! Where an argument's value can come from, and which resources hold a data source's read back.

use super::reach::Next;
use super::{Cause, Graph};
use crate::config::{Config, DeclKind, NodeId};
use crate::source::Span;

impl Graph {
    /// The resources and data sources that a stretch of a block reads, directly or through locals,
    /// variables and outputs. `each` and `dynamic` iterators count as reading their collections.
    pub fn sources(&self, config: &Config<'_>, node: NodeId, within: Span) -> Vec<NodeId> {
        let decl = config.decl(node);
        let mut spans = vec![within];
        spans.extend(decl.body().get("for_each").map(|collection| collection.span));
        decl.body().walk(None, &mut |holder, attribute| {
            if attribute.name == "for_each" && holder.is_some_and(|block| block.span.contains(within)) {
                spans.push(attribute.span);
            }
        });
        let mut found = Vec::new();
        self.explore([node], |edge| {
            let carries = match edge.cause {
                _ if edge.from == node => {
                    edge.cause == Cause::Reference && spans.iter().any(|span| span.contains(edge.span))
                }
                Cause::Reference | Cause::Possible => true,
                Cause::End => config.decl(edge.to).kind == DeclKind::Output,
                // An input may be `each.value`, which is the call's collection.
                Cause::Start => config.decl(edge.from).kind == DeclKind::Variable,
                Cause::DependsOn | Cause::Provider => false,
            };
            if carries && config.decl(edge.to).kind.is_resource() {
                found.push(edge.to);
                return Next::Skip;
            }
            if carries { Next::Follow } else { Next::Skip }
        });
        found
    }

    /// The managed resources whose pending changes defer a data source's read to the apply.
    pub fn watched(&self, config: &Config<'_>, data: NodeId) -> Vec<NodeId> {
        let decl = config.decl(data);
        if decl.kind != DeclKind::Data {
            return Vec::new();
        }
        let managed = |node: NodeId| config.decl(node).kind == DeclKind::Resource;
        let conditions = decl.body().nested("lifecycle").any(|lifecycle| !lifecycle.body.blocks.is_empty());
        let calls = config.ancestry(config.scope_of(data)).filter_map(|scope| config.scope(scope).call);
        let starts: Vec<NodeId> = calls.chain([data]).collect();
        let mut found = Vec::new();
        self.explore(starts.iter().copied(), |edge| {
            let first = starts.contains(&edge.from);
            let counts = conditions
                || !first
                || edge.cause == Cause::DependsOn
                || edge.from == data && edge.cause == Cause::Reference && managed(edge.to);
            if counts && (managed(edge.to) || config.is_placeholder(edge.to)) {
                found.push(edge.to);
            }
            let passes = conditions || !(managed(edge.to) || first && config.decl(edge.to).kind.is_resource());
            if counts && passes { Next::Follow } else { Next::Skip }
        });
        found
    }
}
