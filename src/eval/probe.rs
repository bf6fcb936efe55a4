//! Every value that one expression takes: in each instance, each `dynamic` block and each turn of a `for`.

use super::instances::Elements;
use super::{Assumed, Env, Evaluator, Value};
use crate::config::{DeclKind, NodeId};
use crate::syntax::{Body, Expr, ExprKind};

/// Places in which one expression is evaluated, at most.
const MOST_ENVS: usize = 500;

/// The expression that is asked about, and its values so far.
struct Probe<'e> {
    wanted: &'e Expr,
    values: Vec<Value>,
}

impl Evaluator<'_> {
    /// The values of an expression within a declaration or, without one, of the declaration itself.
    pub fn probe(&self, node: NodeId, wanted: Option<&Expr>) -> (Vec<Value>, Assumed) {
        let (scope, decl) = (self.config.scope_of(node), self.config.decl(node));
        let frames = self.frames(scope).into_iter().take(MOST_ENVS);
        self.tracked(|| {
            let Some(wanted) = wanted else { return frames.map(|frame| self.node(frame, node)).collect() };
            let repeated = (decl.kind.is_resource() || decl.kind == DeclKind::Call)
                && decl.repetition().is_some_and(|repetition| !repetition.span.contains(wanted.span));
            let envs = frames.flat_map(|frame| {
                let own = repeated.then(|| self.instances_in(frame, node)).into_iter().flatten();
                let envs: Vec<Env> = own.map(|id| self.env(id)).collect();
                if envs.is_empty() { vec![Env { scope, frame, ..Env::ROOT }] } else { envs }
            });
            let envs: Vec<Env> = envs.take(MOST_ENVS).collect();
            let mut probe = Probe { wanted, values: Vec::new() };
            decl.expr.into_iter().for_each(|expr| self.probe_expr(expr, &envs, &mut probe));
            self.probe_body(decl.body(), &envs, &mut probe);
            probe.values
        })
    }

    fn probe_body(&self, body: &Body, envs: &[Env], probe: &mut Probe<'_>) {
        body.attributes.iter().for_each(|attribute| self.probe_expr(&attribute.value, envs, probe));
        let at = probe.wanted.span;
        for block in body.blocks.iter().filter(|block| block.span.contains(at)) {
            match block.body.get("for_each").filter(|over| block.is_dynamic() && !over.span.contains(at)) {
                Some(over) => {
                    let turns = self.turns(over, envs, |env, key, item| {
                        env.with(block.iterator(), Value::map([("key".into(), key), ("value".into(), item)]))
                    });
                    self.probe_body(&block.body, &turns, probe);
                }
                None => self.probe_body(&block.body, envs, probe),
            }
        }
    }

    fn probe_expr(&self, expr: &Expr, envs: &[Env], probe: &mut Probe<'_>) {
        let at = probe.wanted.span;
        match &expr.kind {
            _ if !expr.span.contains(at) => {}
            _ if std::ptr::eq(expr, probe.wanted) => probe.values.extend(envs.iter().map(|env| self.eval(expr, env))),
            ExprKind::For(each) if !each.collection.span.contains(at) => {
                let mut turns = self.turns(&each.collection, envs, |env, key, item| env.within(each, key, item));
                if let Some(condition) = each.condition.as_ref().filter(|condition| !condition.span.contains(at)) {
                    turns.retain(|env| self.eval(condition, env).as_bool() != Some(false));
                }
                expr.children(&mut |child| self.probe_expr(child, &turns, probe));
            }
            _ => expr.children(&mut |child| self.probe_expr(child, envs, probe)),
        }
    }

    /// One place for each element of a collection.
    fn turns(&self, over: &Expr, envs: &[Env], bind: impl Fn(&Env, Value, Value) -> Env) -> Vec<Env> {
        let elements = |env| match self.eval(over, env).elements() {
            Some(Elements::Known(elements)) => elements,
            Some(Elements::Typical(key, item)) => vec![(key, item)],
            None => Vec::new(),
        };
        let turns = envs.iter().flat_map(|env| elements(env).into_iter().map(move |element| (env, element)));
        turns.take(MOST_ENVS).map(|(env, (key, item))| bind(env, key, item)).collect()
    }
}
