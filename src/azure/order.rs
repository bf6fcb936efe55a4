//! Terraform's ordering, as it bears on instances: what waits, what is read late, and what goes out of view.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::answers::Answers;
use super::estate::Estate;
use crate::config::{DeclKind, NodeId};
use crate::eval::{InstanceId, Term, Value};
use crate::graph::Cause;

#[derive(Default)]
pub(super) struct Memory {
    handed_out: OnceCell<FxHashSet<NodeId>>,
    deferred: Answers<InstanceId, Option<bool>>,
}

impl Estate<'_> {
    /// Whether one instance cannot start until another is done.
    pub fn waits(&self, user: InstanceId, target: InstanceId) -> bool {
        self.graph.waits_for_instance(self.node(user), self.node(target), self.key(target).as_deref())
    }

    /// The same for any of many, given in the order of their nodes.
    pub fn waits_for_any(&self, user: InstanceId, targets: &[InstanceId]) -> bool {
        self.graph.waits_by(self.node(user), |edge| {
            self.instances_among(edge.to, targets).any(|target| edge.takes_in(self.key(target).as_deref()))
        })
    }

    fn key(&self, id: InstanceId) -> Option<Rc<str>> {
        self.eval.instance(id).key?.to_text()
    }

    /// Whether a resource is given to a module out of view, which may do anything with it.
    pub fn is_handed_out(&self, id: InstanceId) -> bool {
        let all = self.order.handed_out.get_or_init(|| {
            let mut pending: Vec<NodeId> =
                self.graph.edges().filter(|edge| edge.cause == Cause::Possible).map(|edge| edge.to).collect();
            let mut reached = FxHashSet::default();
            while let Some(node) = pending.pop() {
                if reached.insert(node) {
                    pending.extend(self.graph.edges_from(node).map(|edge| edge.to));
                }
            }
            reached
        });
        all.contains(&self.node(id))
    }

    /// Whether an `import` block adopts a resource, which therefore exists before any run.
    pub fn is_imported(&self, id: InstanceId) -> bool {
        self.graph.edges_from(self.node(id)).any(|edge| self.config.decl(edge.to).kind == DeclKind::Import)
    }

    /// The resources that read a node, directly or through locals, variables and outputs.
    pub fn readers(&self, node: NodeId) -> Vec<NodeId> {
        let (mut pending, mut seen, mut found) = (vec![node], FxHashSet::default(), Vec::new());
        while let Some(node) = pending.pop() {
            for edge in
                self.graph.edges_to(node).filter(|edge| edge.cause == Cause::Reference && seen.insert(edge.from))
            {
                if self.config.decl(edge.from).kind.is_resource() { &mut found } else { &mut pending }.push(edge.from);
            }
        }
        found
    }

    /// Whether a data source's read waits for the apply, on a run in which everything is new.
    ///
    /// `None` where an argument comes from out of view, and so may or may not be known during the plan.
    pub fn is_deferred(&self, data: InstanceId) -> Option<bool> {
        self.order.deferred.ask(data, None, || self.reads_anything_late(data))
    }

    fn reads_anything_late(&self, data: InstanceId) -> Option<bool> {
        let watched = self.graph.watched(self.config, self.node(data));
        let mut deferred = watched.into_iter().any(|node| self.eval.count(node) != Some(0));
        let mut doubtful = false;
        let written = self
            .decl(data)
            .body()
            .attributes
            .iter()
            .filter(|it| !matches!(it.name.as_str(), "depends_on" | "provider"));
        for value in written.map(|it| self.get(data, &it.name).value).chain([self.name(data).value]) {
            deferred |= value.is_late();
            value.walk(&mut |part: &Value| match part.term() {
                Some(Term::Attribute(source, _)) if !deferred => {
                    let theirs = self.is_deferred(*source);
                    (deferred, doubtful) = (theirs == Some(true), doubtful || theirs.is_none());
                }
                Some(Term::Input(_, node)) => doubtful |= self.config.decl(*node).kind != DeclKind::Variable,
                _ => {}
            });
        }
        (deferred || !doubtful).then_some(deferred)
    }
}
