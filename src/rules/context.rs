//! What every rule is given, and the questions and remedies that several share.

use std::cell::OnceCell;
use std::ops::Deref;

use super::referral::Trials;
use super::{Intent, Referent, Remedy};
use crate::azure::facts::renames::Spelling;
use crate::azure::{Choice, Estate, NetworkNeed};
use crate::config::{DeclKind, NodeId, Version};
use crate::eval::{Env, Evaluator, InstanceId, Origin, Value, quote};
use crate::graph::{Cause, Graph};
use crate::source::Span;
use crate::syntax::{Expr, ExprKind};

pub(super) struct Context<'a> {
    estate: Estate<'a>,
    pub choice: &'a Choice,
    /// Tells whether two values are the same for any input.
    pub bare: &'a Evaluator<'a>,
    pub network_needs: Vec<NetworkNeed<'a>>,
    oldest: OnceCell<Version>,
    pub trials: Trials,
}

impl<'a> Deref for Context<'a> {
    type Target = Estate<'a>;

    fn deref(&self) -> &Estate<'a> {
        &self.estate
    }
}

/// `a`, `a and b`, `a, b and c`.
pub(super) fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// The user's text as code in a sentence.
pub(super) fn code(text: &str) -> String {
    format!("`{}`", text[..text.floor_char_boundary(120)].replace('`', "'"))
}

impl<'a> Context<'a> {
    pub fn new(eval: &'a Evaluator<'a>, bare: &'a Evaluator<'a>, graph: &'a Graph, choice: &'a Choice) -> Self {
        let estate = Estate::new(eval, graph, choice.version);
        Self {
            network_needs: estate.network_needs(),
            estate,
            choice,
            bare,
            oldest: OnceCell::new(),
            trials: Trials::default(),
        }
    }

    /// A node's address, as code in a sentence.
    pub fn say(&self, node: NodeId) -> String {
        format!("`{}`", self.config.address(node).replace('`', "'"))
    }

    pub fn tell(&self, id: InstanceId) -> String {
        self.say(self.node(id))
    }

    pub fn header(&self, id: InstanceId) -> Span {
        self.decl(id).header()
    }

    pub fn text(&self, span: Span) -> &'a str {
        &self.config.workspace.files[span.file as usize].text[span.range()]
    }

    /// Says which version was taken, where that was only a guess.
    pub fn version_caveat(&self) -> Option<String> {
        self.choice.is_guess.then(|| format!("azurerm is {}, {}", self.version, self.choice.reason))
    }

    /// Says that an instance may not exist, where its `count` or `for_each` is unknown.
    pub fn existence_caveat(&self, id: InstanceId) -> Option<String> {
        self.eval.instance(id).when.map(|_| format!("{} has at least one instance", self.tell(id)))
    }

    /// Whether `target` is sure to exist whenever `user` does.
    pub fn accompanies(&self, user: InstanceId, target: InstanceId) -> bool {
        let when = self.eval.instance(target).when;
        when.is_none() || when == self.eval.instance(user).when
    }

    /// Whether a resource is told to wait for something undeclared, which may itself wait for anything.
    pub fn waits_out_of_view(&self, user: InstanceId) -> bool {
        self.graph
            .edges_from(self.node(user))
            .any(|edge| edge.cause == Cause::DependsOn && !self.config.decl(edge.to).is_declared())
    }

    /// Whether `user` can start before `target` is done. A data source is then also read too early if it is read during plan.
    pub fn may_precede(&self, user: InstanceId, target: InstanceId) -> bool {
        self.node(user) != self.node(target) && (!self.waits(user, target) || self.is_read_in_plan(user))
    }

    pub fn is_read_in_plan(&self, id: InstanceId) -> bool {
        self.decl(id).kind == DeclKind::Data && self.is_deferred(id) == Some(false)
    }

    /// Makes one node wait for others, unless that would close a cycle.
    pub fn wait_for(&self, user: NodeId, targets: &[NodeId]) -> Option<Remedy> {
        if targets.iter().any(|&target| target == user || self.graph.waits_for(target, user)) {
            return None;
        }
        let names = listed(targets.iter().map(|&target| self.say(target)));
        let intents = targets.iter().map(|&target| Intent::WaitFor { user, target });
        Some(match self.config.decl(user).kind {
            DeclKind::Data => Remedy::review(
                format!("Defer the read until after {names}"),
                "Whenever what it waits for has a change pending, the data source is read during the apply. Its attributes are then unknown in the plan, which can force whatever uses them to be replaced, and cannot be used in `count` or `for_each`.",
                intents,
            ),
            _ => Remedy::safe(format!("Make {} wait for {names}", self.say(user)), intents),
        })
    }

    /// The oldest azurerm version that can be in use: the lock's, else the lowest that the constraints allow.
    pub fn oldest_version(&self) -> Version {
        *self.oldest.get_or_init(|| {
            let floors = self.config.requirements("azurerm").into_iter().map(|it| it.constraint.floor());
            floors.chain(self.config.locked_version("azurerm").map(|(locked, _)| locked)).max().unwrap_or_default()
        })
    }

    /// The spellings in use that a version lacks.
    pub fn blocking(&self, version: Version) -> Vec<&'static Spelling> {
        self.choice.spellings.iter().copied().filter(|row| !row.versions.has(version)).collect()
    }

    /// Whether the configuration could move to a version, as far as the known renames tell.
    pub fn can_upgrade(&self, to: Version) -> bool {
        self.blocking(to).is_empty()
    }

    pub fn upgrade_cost(&self, to: Version) -> String {
        let major = match to.0 {
            major if major == self.version.0 => String::new(),
            4 => " It is a new major version, which also needs `subscription_id` or `ARM_SUBSCRIPTION_ID`: read its upgrade guide.".into(),
            _ => " It is a new major version: read its upgrade guide.".into(),
        };
        format!(
            "The provider changes from {} to {to} for every resource; run `terraform init -upgrade` and read the plan.{major}",
            self.version
        )
    }

    pub fn upgrade(&self, to: Version) -> Option<Remedy> {
        self.can_upgrade(to).then(|| {
            Remedy::review(format!("Upgrade azurerm to {to}"), self.upgrade_cost(to), [Intent::Upgrade { to }])
        })
    }

    /// How `user`'s block can name the instance that `pick` gives for each of its own instances.
    pub fn referent(
        &self,
        user: NodeId,
        attribute: &str,
        pick: impl Fn(InstanceId) -> Option<InstanceId>,
    ) -> Option<Referent> {
        let pairs: Vec<_> = self
            .eval
            .instances(user)
            .into_iter()
            .map(|own| Some((self.eval.instance(own), self.eval.instance(pick(own)?))))
            .collect::<Option<_>>()?;
        let first = &pairs.first()?.1;
        let index = match &first.key {
            _ if pairs
                .iter()
                .any(|(own, target)| target.node != first.node || target.when.is_some() && target.when != own.when) =>
            {
                return None;
            }
            None => String::new(),
            Some(key) if key.is_known() && pairs.iter().all(|(_, target)| target.key == first.key) => index(key)?,
            Some(_) if pairs.iter().all(|(own, target)| own.key == target.key) => {
                if self.config.decl(user).repetition()?.name == "count" { "[count.index]" } else { "[each.key]" }
                    .to_owned()
            }
            Some(_) => return None,
        };
        Some(Referent { node: first.node, index, attribute: attribute.to_owned() })
    }

    /// The literal that an expression's value comes from, through locals, variables and `toset`.
    ///
    /// With `shared` false it stops before a name that anything else reads too.
    pub fn literal(&self, mut expr: &'a Expr, mut env: Env, shared: bool) -> &'a Expr {
        for _ in 0..crate::source::limits::NESTING {
            let module = self.config.module(env.scope);
            let named = expr
                .bare()
                .traversal()
                .and_then(|(root, steps)| module.resolve(root, steps))
                .filter(|(_, rest)| rest.is_empty());
            let read_once =
                |&node: &NodeId| self.config.references_to(node).filter(|it| !it.may_be_own).take(2).count() == 1;
            let node =
                named.map(|(decl, _)| self.config.node(env.scope, decl)).filter(|node| shared || read_once(node));
            let next = match (&expr.bare().kind, node.map(|node| (node, self.config.decl(node))), env.frame) {
                (ExprKind::Call(call), ..) if call.name == "toset" => call.arguments.first(),
                (_, Some((_, local)), _) if local.kind == DeclKind::Local => local.expr,
                (_, Some((node, variable)), None) if variable.kind == DeclKind::Variable => {
                    match self.eval.origin(node) {
                        Origin::File(_, given) | Origin::Default(given) => Some(given),
                        _ => None,
                    }
                }
                (_, Some((_, variable)), Some(frame)) if variable.kind == DeclKind::Variable => {
                    env = self.eval.env(frame);
                    self.decl(frame).body().get(variable.name).or(variable.body().get("default"))
                }
                _ => None,
            };
            let Some(next) = next else { break };
            expr = next;
        }
        expr
    }
}

/// `[0]` or `["blob"]`.
pub fn index(key: &Value) -> Option<String> {
    Some(format!("[{}]", key.as_str().map(quote).or_else(|| key.to_text().map(|text| text.to_string()))?))
}
