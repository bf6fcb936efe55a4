//! The values of declarations: variables, locals, outputs and attributes, each worked out once.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Assumed, Instance, InstanceId, Term, Value};
use crate::config::{Config, DeclKind, NodeId, ScopeId};
use crate::syntax::{Attribute, Expr, ExprKind, For, Name, Unit, parse_expression};

/// Steps of work for a configuration of any size, and more for each of its nodes.
const BUDGET: isize = 2_000_000;
const BUDGET_PER_NODE: isize = 60;

/// Expressions under evaluation at once, through references. It bounds the stack.
const MOST_DEPTH: u32 = 200;

/// Where an expression is evaluated.
#[derive(Debug, Clone)]
pub struct Env {
    pub scope: ScopeId,
    /// The module instance; `None` in the root.
    pub frame: Option<InstanceId>,
    /// The instance that gives `each` and `count` their values.
    pub own: Option<InstanceId>,
    pub(super) bindings: Option<Rc<Binding>>,
}

/// A name that `for` or `dynamic` brings in.
#[derive(Debug)]
pub(super) struct Binding {
    pub name: Name,
    pub value: Value,
    pub outer: Option<Rc<Binding>>,
}

impl Env {
    pub const ROOT: Self = Self { scope: ScopeId::ROOT, frame: None, own: None, bindings: None };

    pub(super) fn with(&self, name: &str, value: Value) -> Self {
        Self { bindings: Some(Rc::new(Binding { name: name.into(), value, outer: self.bindings.clone() })), ..*self }
    }

    /// Inside a `for` expression, at one element.
    pub(super) fn within(&self, each: &For, key: Value, item: Value) -> Self {
        each.key_name.as_ref().map_or_else(|| self.clone(), |name| self.with(name, key)).with(&each.value_name, item)
    }

    pub(super) fn bound(&self, name: &str) -> Option<&Value> {
        std::iter::successors(self.bindings.as_deref(), |binding| binding.outer.as_deref())
            .find(|binding| binding.name == name)
            .map(|binding| &binding.value)
    }
}

/// Where a root variable's value comes from.
pub enum Origin<'a> {
    Chosen(&'a str),
    File(&'a Unit, &'a Expr),
    Default(&'a Expr),
    Unset,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Memo {
    Node(Option<InstanceId>, NodeId),
    /// By the attribute's place in memory, which is fixed while the configuration is borrowed.
    Attribute(InstanceId, usize),
    /// One field of a local, likewise.
    Field(Option<InstanceId>, usize),
}

/// The instances of each block in each module instance.
type Expansions = FxHashMap<(Option<InstanceId>, NodeId), Range<u32>>;

pub struct Evaluator<'a> {
    pub config: &'a Config<'a>,
    /// Root variables are symbols, whatever their defaults and the variable files say.
    bare: bool,
    /// What is marked sensitive is a symbol, so that nothing made from it gives it away.
    pub(super) discreet: bool,
    given: FxHashMap<&'a str, (&'a Unit, &'a Expr)>,
    /// `None` while a value is being worked out, which cuts a cycle.
    memo: RefCell<FxHashMap<Memo, Option<(Value, Assumed)>>>,
    pub(super) instances: RefCell<Vec<Instance>>,
    pub(super) expansions: RefCell<Expansions>,
    pub(super) assumed: Cell<Assumed>,
    /// Declarations in the second and later instances of modules.
    pub(super) copies: Cell<usize>,
    budget: Cell<isize>,
    depth: Cell<u32>,
}

impl<'a> Evaluator<'a> {
    /// Takes root variables from the user's choices, the variable files and their defaults.
    pub fn new(config: &'a Config<'a>) -> Self {
        let files = config.var_files.iter().flat_map(|&unit| {
            unit.chunks
                .iter()
                .flat_map(|chunk| &chunk.body.attributes)
                .map(move |it| (it.name.as_str(), (unit, &it.value)))
        });
        Self {
            config,
            bare: false,
            discreet: false,
            given: files.collect(),
            memo: RefCell::default(),
            instances: RefCell::default(),
            expansions: RefCell::default(),
            assumed: Cell::default(),
            budget: Cell::new(BUDGET + BUDGET_PER_NODE * config.nodes().len() as isize),
            copies: Cell::new(0),
            depth: Cell::new(0),
        }
    }

    /// Assumes nothing: what it finds the same is the same for any input.
    pub fn bare(config: &'a Config<'a>) -> Self {
        Self { bare: true, ..Self::new(config) }
    }

    /// Never looks at what is marked sensitive, so that any of its values may be shown.
    pub fn discreet(config: &'a Config<'a>) -> Self {
        Self { discreet: true, ..Self::new(config) }
    }

    /// Makes room for a caller that will visit every node.
    pub fn expect_all(&self) {
        let nodes = self.config.nodes().len();
        self.memo.borrow_mut().reserve(3 * nodes);
        self.instances.borrow_mut().reserve(nodes);
        self.expansions.borrow_mut().reserve(nodes);
    }

    /// An expression's value, and what that rests on.
    pub fn evaluate(&self, expr: &Expr, env: &Env) -> (Value, Assumed) {
        self.tracked(|| self.eval(expr, env))
    }

    pub(super) fn tracked<T>(&self, work: impl FnOnce() -> T) -> (T, Assumed) {
        let outer = self.assumed.take();
        (work(), self.assumed.replace(outer))
    }

    pub(super) fn eval(&self, expr: &Expr, env: &Env) -> Value {
        let literal =
            matches!(expr.kind, ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_));
        if !(self.spend(1) && self.depth.get() < MOST_DEPTH || literal && env.bindings.is_none()) {
            return Value::unknown();
        }
        self.depth.set(self.depth.get() + 1);
        let value = self.eval_kind(expr, env);
        self.depth.set(self.depth.get() - 1);
        value
    }

    /// False once the budget is gone.
    pub(super) fn spend(&self, steps: usize) -> bool {
        self.budget.set(self.budget.get().saturating_sub_unsigned(steps));
        self.budget.get() > 0
    }

    fn memoised(&self, key: Memo, work: impl FnOnce() -> Value) -> Value {
        let known = self.memo.borrow().get(&key).cloned();
        let (value, assumed) = match known {
            Some(Some(known)) => known,
            Some(None) => return Value::unknown(),
            None => {
                self.memo.borrow_mut().insert(key, None);
                let result = self.tracked(work);
                self.memo.borrow_mut().insert(key, Some(result.clone()));
                result
            }
        };
        self.assumed.set(self.assumed.get() | assumed);
        value
    }

    /// What a declaration's address is worth in one module instance.
    pub fn node(&self, frame: Option<InstanceId>, node: NodeId) -> Value {
        self.memoised(Memo::Node(frame, node), || {
            let decl = self.config.decl(node);
            let env = Env { scope: self.config.scope_of(node), frame, ..Env::ROOT };
            let input = || Value::symbol(Term::Input(frame, node));
            match decl.kind {
                _ if !decl.is_declared() || self.config.is_placeholder(node) => input(),
                _ if self.discreet && decl.is_sensitive() => input(),
                DeclKind::Variable => self.variable(node, &env).unwrap_or_else(input),
                DeclKind::Local => decl.expr.map_or_else(input, |expr| self.eval(expr, &env)),
                DeclKind::Output => decl.body().get("value").map_or_else(input, |expr| self.eval(expr, &env)),
                _ => self.expand(node, &env),
            }
        })
    }

    /// One field of a local that is written as an object, which then rests only on what that field reads.
    pub(super) fn local_field(&self, frame: Option<InstanceId>, node: NodeId, name: &str) -> Option<Value> {
        const MOST_FIELDS: usize = 200;
        let object = self.config.decl(node).expr?;
        let plain = matches!(&object.kind, ExprKind::Object(fields) if fields.len() <= MOST_FIELDS && fields.iter().all(|(key, _)| key.as_str().is_some()));
        let field = plain.then(|| object.field(name))??;
        let env = Env { scope: self.config.scope_of(node), frame, ..Env::ROOT };
        Some(self.memoised(Memo::Field(frame, std::ptr::from_ref(field).addr()), || self.eval(field, &env)))
    }

    pub fn origin(&self, variable: NodeId) -> Origin<'a> {
        let decl = self.config.decl(variable);
        let chosen = self.config.workspace.settings.variables.get(decl.name).map(|text| Origin::Chosen(text));
        let file = || self.given.get(decl.name).map(|&(unit, expr)| Origin::File(unit, expr));
        chosen.or_else(file).or_else(|| decl.body().get("default").map(Origin::Default)).unwrap_or(Origin::Unset)
    }

    fn variable(&self, node: NodeId, env: &Env) -> Option<Value> {
        let decl = self.config.decl(node);
        let (body, constraint) = (decl.body(), decl.body().get("type"));
        let default = || body.get("default").map(|expr| self.eval(expr, env));
        let value = if let Some(frame) = env.frame {
            let call = self.instance(frame);
            let block = self.config.decl(call.node).block?;
            match block.body.get(decl.name) {
                Some(argument) => self.eval(argument, &self.env(frame)),
                None if block.broken || block.body.nested(decl.name).next().is_some() => return None,
                None => default()?,
            }
        } else {
            let value = match self.origin(node) {
                _ if self.bare => return None,
                Origin::Unset => return None,
                Origin::File(_, expr) | Origin::Default(expr) => self.eval(expr, env),
                Origin::Chosen(text)
                    if constraint.is_none_or(|it| matches!(it.as_name(), Some("string" | "number" | "bool"))) =>
                {
                    Value::string(text)
                }
                Origin::Chosen(text) => self.eval(&parse_expression(text, decl.span)?, env),
            };
            self.assumed.set(self.assumed.get() | Assumed::variable(node));
            value
        };
        let refuses_null = body.get("nullable").is_some_and(|expr| expr.kind == ExprKind::Bool(false));
        let value = if value.is_null() && refuses_null { default()? } else { value };
        Some(constraint.map_or_else(|| value.clone(), |constraint| self.convert(&value, constraint, env)))
    }

    /// An argument as its block sets it.
    pub(super) fn written(&self, instance: InstanceId, attribute: &Attribute) -> Value {
        self.memoised(Memo::Attribute(instance, std::ptr::from_ref(attribute).addr()), || {
            self.eval(&attribute.value, &self.env(instance))
        })
    }

    /// `instance.name`: an output, an argument that the block sets, or a symbol for what the provider computes.
    pub fn member(&self, id: InstanceId, name: &str) -> Value {
        let instance = self.instance(id);
        let decl = self.config.decl(instance.node);
        if let Some(callee) = self.config.callee(instance.node) {
            return self
                .config
                .find(callee, (DeclKind::Output, "output", name))
                .map_or(Value::Invalid, |output| self.node(Some(id), output));
        }
        let body = decl.body();
        if decl.kind == DeclKind::Data
            && body.blocks.is_empty()
            && body.attributes.iter().all(|it| matches!(it.name.as_str(), "provider" | "count"))
        {
            // With no arguments, such as the client configuration, it is the same wherever it is declared.
            let provider = self.config.provider_of(instance.node).map(|node| Value::number(node.0.into()));
            return Value::symbol(Term::Get(
                Value::apply(decl.type_name, Vec::from_iter(provider)),
                Value::string(name),
            ));
        }
        // A provider fills in more of a nested object than was written.
        let plain = |value: &Value| {
            !value.is_null()
                && value.items().is_none_or(|items| items.iter().all(|item| item.fields().is_none()))
                && (name != "identity")
        };
        let written = body.attribute(name).map(|attribute| self.written(id, attribute)).filter(plain);
        written.unwrap_or_else(|| Value::computed(id, name, decl.kind == DeclKind::Resource))
    }
}
