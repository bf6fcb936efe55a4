//! Carries an ordering or a value from one module to another.
//!
//! It prefers what is there already, then a new output or variable. `depends_on` on a call comes last,
//! since it defers every data source inside.

use super::Refused;
use super::ops::Op;
use super::plan::Plan;
use crate::config::{DeclKind, NodeId, ScopeId};
use crate::eval::{Value, quote};
use crate::graph::Cause;
use crate::rules::Referent;
use crate::sorting::Arrange;
use crate::source::Span;

/// `private_endpoint_blob` for `azurerm_private_endpoint.blob`, and `key_vault` for `azurerm_key_vault.this`.
fn label(address: &str) -> String {
    let short = address.split_once('_').map_or(address, |(_, rest)| rest);
    [".this", ".main", ".default"].iter().find_map(|name| short.strip_suffix(name)).unwrap_or(short).replace('.', "_")
}

impl Plan<'_, '_> {
    /// The calls that lead from one scope down to another, outermost first.
    pub fn calls_between(&self, outer: ScopeId, inner: ScopeId) -> Vec<NodeId> {
        let mut calls: Vec<NodeId> = self
            .config
            .ancestry(inner)
            .take_while(|&scope| scope != outer)
            .filter_map(|scope| self.config.scope(scope).call)
            .collect();
        calls.reverse();
        calls
    }

    fn inside(&self, call: NodeId) -> ScopeId {
        self.config.callee(call).unwrap_or(ScopeId::ROOT)
    }

    fn is_downloaded(&self, call: NodeId) -> bool {
        self.config.module(self.inside(call)).is_downloaded()
    }

    /// The declarations of a kind in a scope that wait for every instance of `target`, the nearest to it first.
    fn carriers(&self, scope: ScopeId, kind: DeclKind, target: NodeId) -> Vec<NodeId> {
        let own = |&node: &NodeId| {
            self.decl(node).kind == kind
                && self.decl(node).is_declared()
                && self.graph.waits_for_instance(node, target, Some("\0"))
        };
        let mut found: Vec<_> = self
            .config
            .nodes_in(scope)
            .filter(own)
            .filter_map(|node| Some((self.graph.chain(node, target)?, node)))
            .collect();
        found.retain(|(chain, _)| chain[0].cause != Cause::Start);
        found.arrange_by_key(|(chain, _)| chain.len());
        found.into_iter().map(|(_, node)| node).collect()
    }

    pub fn wait_for(&mut self, user: NodeId, target: NodeId) -> Result<(), Refused> {
        self.wait(user, target, None)
    }

    /// With `new`, it is not `target` that is waited for but a resource of that address being written beside it.
    pub fn wait(&mut self, user: NodeId, target: NodeId, new: Option<&str>) -> Result<(), Refused> {
        let scope = self.config.scope_of(user);
        if self.decl(user).kind == DeclKind::Data {
            self.check_deferral(user)?;
        }
        let common = self.config.common_scope(scope, self.config.scope_of(target));
        let calls = self.calls_between(common, scope);
        // What cannot be edited is held back as a whole.
        let (calls, holder) = match calls.iter().position(|&call| self.is_downloaded(call)) {
            Some(at) => (&calls[..at], calls[at]),
            None => (&calls[..], user),
        };
        if self.decl(holder).kind == DeclKind::Call {
            self.hold_back_module(holder, target)?;
        }
        let existing = calls
            .last()
            .filter(|_| new.is_none())
            .and_then(|&call| self.carriers(self.inside(call), DeclKind::Variable, target).first().copied());
        let awaited = match existing {
            Some(variable) => self.decl(variable).address(),
            None => {
                let mut awaited = self.awaitable(common, target, new, user)?;
                for &call in calls {
                    awaited = self.pass_wait(call, self.decl(holder).name, awaited)?;
                }
                awaited
            }
        };
        let block = self.decl(holder).header();
        self.push(Op::Append { block, path: "depends_on".into(), item: self.address_in_list(block, &awaited) });
        Ok(())
    }

    /// `depends_on` on a call defers every data source inside.
    fn hold_back_module(&mut self, call: NodeId, target: NodeId) -> Result<(), Refused> {
        let (config, module, target) = (self.config, self.say(call), self.say(target));
        self.steps.costs.push(format!(
            "All of {module} waits, and its data sources are read only during the apply whenever {target} has a change pending."
        ));
        let inside =
            config.scope_ids().filter(|&scope| config.ancestry(scope).any(|it| config.scope(it).call == Some(call)));
        let mut reads =
            inside.flat_map(|scope| config.nodes_in(scope)).filter(|&node| config.decl(node).kind == DeclKind::Data);
        reads.try_for_each(|data| self.check_deferral(data))
    }

    /// Something that a scope can name, and that is done only when `target`, in it or below it, is.
    fn awaitable(
        &mut self,
        scope: ScopeId,
        target: NodeId,
        new: Option<&str>,
        user: NodeId,
    ) -> Result<String, Refused> {
        let Some(&call) = self.calls_between(scope, self.config.scope_of(target)).first() else {
            return Ok(new.map_or_else(|| self.decl(target).address(), str::to_owned));
        };
        let (module, inside) = (self.decl(call).address(), self.inside(call));
        // Neither `depends_on` on a repeated call nor Terraform 0.11 can name one output.
        if self.decl(call).repetition().is_some() || self.texts.is_legacy(self.decl(call).span.file) {
            return Ok(module);
        }
        if let Some(output) = self
            .carriers(inside, DeclKind::Output, target)
            .into_iter()
            .find(|&output| new.is_none() && !self.graph.waits_for(output, user))
        {
            return Ok(format!("{module}.{}", self.decl(output).name));
        }
        if self.is_downloaded(call) {
            return Ok(module);
        }
        let awaited = self.awaitable(inside, target, new, user)?;
        let name = self.unused(
            inside,
            DeclKind::Output,
            format!("{}_ready", label(&new.map_or_else(|| self.decl(target).address(), str::to_owned))),
        );
        let description = quote(&format!("Lets a caller wait for {awaited}."));
        self.declare(
            inside,
            "output",
            format!("output \"{name}\" {{\ndescription = {description}\nvalue = true\n\ndepends_on = [{awaited}]\n}}"),
        )?;
        Ok(format!("{module}.{name}"))
    }

    /// Hands a module something to wait for. The variable has a default, so other callers are not affected.
    fn pass_wait(&mut self, call: NodeId, waiter: &str, awaited: String) -> Result<String, Refused> {
        let (inside, name) = (self.inside(call), format!("{waiter}_depends_on"));
        if self.config.find(inside, (DeclKind::Variable, "var", &name)).is_none() {
            let description =
                quote(&format!("What {waiter} must wait for. Only the ordering is used, never the values."));
            self.declare(
                inside,
                "variable",
                format!("variable \"{name}\" {{\ndescription = {description}\ntype = any\ndefault = []\n}}"),
            )?;
        }
        self.push(Op::Append { block: self.decl(call).header(), path: name.clone(), item: awaited });
        Ok(format!("var.{name}"))
    }

    /// The same name each time that it is asked for, so that two remedies that need one output share it.
    pub fn unused(&self, scope: ScopeId, kind: DeclKind, mut name: String) -> String {
        let type_name = if kind == DeclKind::Output { "output" } else { "var" };
        while self.config.find(scope, (kind, type_name, &name)).is_some() {
            name.push('_');
        }
        name
    }

    /// An input that serves only this one place is mended where the caller gives it, which leaves other callers alone.
    pub fn refer_across(&mut self, mut user: NodeId, mut at: Span, to: &Referent) -> Result<(), Refused> {
        let config = self.config;
        let common = config.common_scope(config.scope_of(user), config.scope_of(to.node));
        for call in self.calls_between(common, config.scope_of(user)).into_iter().rev() {
            let Some(read) = config.decl(user).references.iter().find(|it| it.span == at && it.address == at) else {
                break;
            };
            let node = config.node(config.scope_of(user), read.target);
            let (variable, readers) = (config.decl(node), self.config.references_to(node).filter(|it| !it.may_be_own));
            let given = config
                .decl(call)
                .body()
                .get(variable.name)
                .filter(|_| variable.kind == DeclKind::Variable && readers.count() == 1);
            let Some(given) = given else { break };
            (user, at) = (call, given.span);
        }
        let text = self.express(config.scope_of(user), to)?;
        self.push(Op::Replace { at, text: self.expression(at, &text) });
        Ok(())
    }

    /// Whether the module that a call opens has other callers.
    pub fn is_shared(&self, call: NodeId) -> bool {
        self.config.twins(self.config.node(self.inside(call), 0)).nth(1).is_some()
    }

    /// An expression, good in `scope`, for a resource's attribute.
    pub fn express(&mut self, scope: ScopeId, to: &Referent) -> Result<String, Refused> {
        let home = self.config.scope_of(to.node);
        let mut text = format!("{}{}.{}", self.decl(to.node).address(), to.index, to.attribute);
        if home == scope {
            return Ok(text);
        } else if to.index.contains("each.") || to.index.contains("count.") {
            return Err(format!(
                "Each instance needs another instance of {}, which is in another module.",
                self.say(to.node)
            ));
        }
        let common = self.config.common_scope(scope, home);
        let frame = self.eval.frames(home).first().copied().flatten();
        let env = frame.map_or(crate::eval::Env::ROOT, |frame| {
            let mut env = self.eval.env(frame);
            (env.scope, env.frame, env.own) = (home, Some(frame), None);
            env
        });
        let value = crate::syntax::parse_expression(&text, self.decl(to.node).span)
            .map_or_else(Value::unknown, |expr| self.eval.evaluate(&expr, &env).0);
        let name = format!("{}_{}", label(&self.decl(to.node).address()), to.attribute);
        let holds = |plan: &Self, scope, kind| {
            let frames = plan.eval.frames(scope);
            let mut nodes = plan
                .config
                .nodes_in(scope)
                .filter(|&node| plan.decl(node).kind == kind && plan.graph.waits_for(node, to.node));
            nodes
                .find(|&node| !frames.is_empty() && frames.iter().all(|&frame| plan.eval.node(frame, node) == value))
                .map(|node| plan.decl(node).name)
        };
        if let Some(variable) = holds(self, scope, DeclKind::Variable) {
            return Ok(format!("var.{variable}"));
        }
        for call in self.calls_between(common, home).into_iter().rev() {
            text = match holds(self, self.inside(call), DeclKind::Output)
                .filter(|_| self.decl(call).repetition().is_none())
            {
                Some(output) => format!("{}.{output}", self.decl(call).address()),
                None => self.export(call, &name, &text)?,
            };
        }
        for call in self.calls_between(common, scope) {
            let inside = self.inside(call);
            if self.is_shared(call) {
                return Err(format!(
                    "{} would need a new input, and it has other callers that cannot give one.",
                    self.say(call)
                ));
            }
            let name = self.unused(inside, DeclKind::Variable, name.clone());
            let description = quote(&format!("The {} of {}.", to.attribute, self.config.address(to.node)));
            let type_name = if ["id", "name", "location"].contains(&to.attribute.as_str()) { "string" } else { "any" };
            self.declare(
                inside,
                "variable",
                format!("variable \"{name}\" {{\ndescription = {description}\ntype = {type_name}\n}}"),
            )?;
            self.push(Op::Set {
                block: self.decl(call).header(),
                path: name.clone(),
                value: self.expression(self.decl(call).span, &text),
            });
            text = format!("var.{name}");
        }
        Ok(text)
    }

    /// Gives a module a new output, and the caller's expression for it.
    pub fn export(&mut self, call: NodeId, name: &str, value: &str) -> Result<String, Refused> {
        if self.decl(call).repetition().is_some() {
            return Err(format!(
                "{} has several instances, so none of its outputs is the one value needed.",
                self.say(call)
            ));
        }
        let inside = self.inside(call);
        let name = self.unused(inside, DeclKind::Output, name.to_owned());
        self.declare(
            inside,
            "output",
            format!("output \"{name}\" {{\nvalue = {}\n}}", self.expression(self.decl(call).span, value)),
        )?;
        Ok(format!("{}.{name}", self.decl(call).address()))
    }
}
