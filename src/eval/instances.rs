//! `count` and `for_each`: one instance for each known element, else one that stands for them all.

use super::{Assumed, Env, Evaluator, Term, Value};
use crate::config::{NodeId, ScopeId};

/// Instances of one block, and of all blocks, past which one stands for the rest.
const MOST_PER_BLOCK: usize = 1000;
const MOST_IN_ALL: usize = 100_000;

/// Declarations that `count` and `for_each` on module calls may multiply out to.
const MOST_COPIES: usize = 500_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstanceId(pub u32);

/// One instance of a resource, a data source, a provider or a module.
#[derive(Debug, Clone)]
pub struct Instance {
    pub node: NodeId,
    /// The module instance that holds it; `None` in the root.
    pub frame: Option<InstanceId>,
    /// `each.key` or `count.index`.
    pub key: Option<Value>,
    pub(super) item: Option<Value>,
    /// The unknown `count` or `for_each`, its own or its module's, on which its existence hangs.
    pub when: Option<Value>,
    /// What its existence rests on.
    pub assumed: Assumed,
}

/// The keys and values of a collection.
pub(super) enum Elements {
    Known(Vec<(Value, Value)>),
    /// The typical element of a collection of unknown size.
    Typical(Value, Value),
}

impl Value {
    /// `None` for what is not a collection.
    pub(super) fn elements(&self) -> Option<Elements> {
        Some(match (self, self.term()) {
            (Self::List(items), _) => Elements::Known(
                items.iter().enumerate().map(|(index, item)| (Self::number(index as f64), item.clone())).collect(),
            ),
            (Self::Set(items), _) => Elements::Known(items.iter().map(|item| (item.clone(), item.clone())).collect()),
            (Self::Map(fields), _) => {
                Elements::Known(fields.iter().map(|(key, item)| (Self::String(key.clone()), item.clone())).collect())
            }
            (_, Some(Term::Many { key, item, .. })) => Elements::Typical(key.clone(), item.clone()),
            (Self::Symbol(_) | Self::Instance(_), _) => self.typical(),
            _ => return None,
        })
    }

    fn typical(&self) -> Elements {
        let key = Self::apply("each.key", vec![self.clone()]);
        let is_set = matches!(self.term(), Some(Term::Apply(name, _)) if name == "toset");
        Elements::Typical(key.clone(), if is_set { key } else { Self::symbol(Term::Get(self.clone(), key)) })
    }
}

impl Evaluator<'_> {
    pub fn instance(&self, id: InstanceId) -> Instance {
        self.instances.borrow()[id.0 as usize].clone()
    }

    pub fn node_of(&self, id: InstanceId) -> NodeId {
        self.instances.borrow()[id.0 as usize].node
    }

    /// Where an instance's own arguments are evaluated.
    pub fn env(&self, id: InstanceId) -> Env {
        let instance = &self.instances.borrow()[id.0 as usize];
        Env { scope: self.config.scope_of(instance.node), frame: instance.frame, own: Some(id), bindings: None }
    }

    /// The module instances of a scope; `None` is the root.
    pub fn frames(&self, scope: ScopeId) -> Vec<Option<InstanceId>> {
        self.config
            .scope(scope)
            .call
            .map_or_else(|| vec![None], |call| self.instances(call).into_iter().map(Some).collect())
    }

    /// A block's instances in all instances of its module.
    pub fn instances(&self, node: NodeId) -> Vec<InstanceId> {
        let most = if self.is_full() { 1 } else { usize::MAX };
        let frames = self.frames(self.config.scope_of(node)).into_iter();
        frames.flat_map(|frame| self.instances_in(frame, node)).take(most).collect()
    }

    /// Once it is, no more instances are made, and one of a block's stands for the rest.
    fn is_full(&self) -> bool {
        self.instances.borrow().len().max(self.expansions.borrow().len()) >= 2 * MOST_IN_ALL
    }

    pub fn instances_in(&self, frame: Option<InstanceId>, node: NodeId) -> impl Iterator<Item = InstanceId> + use<> {
        if !self.is_full() {
            self.tracked(|| self.node(frame, node));
        }
        self.expansions.borrow().get(&(frame, node)).cloned().unwrap_or_default().map(InstanceId)
    }

    /// How many instances a block has, if that is known.
    pub fn count(&self, node: NodeId) -> Option<u32> {
        let config = self.config;
        let calls = config.ancestry(config.scope_of(node)).filter_map(|scope| config.scope(scope).call);
        if !config.is_placeholder(node) && calls.chain([node]).all(|node| config.decl(node).repetition().is_none()) {
            return Some(1);
        }
        let instances = self.instances(node);
        let certain = instances.iter().all(|id| self.instances.borrow()[id.0 as usize].when.is_none());
        (certain && !config.is_placeholder(node) && !self.is_full()).then_some(instances.len() as u32)
    }

    /// Makes a block's instances, and gives the value of its address.
    pub(super) fn expand(&self, node: NodeId, env: &Env) -> Value {
        let repetition = self.config.decl(node).repetition();
        let (over, assumed) = repetition.map(|it| self.evaluate(&it.value, env)).unzip();
        let over = over.map(|over| if over.measure().invalid { Value::unknown() } else { over });
        let counted = repetition.is_some_and(|it| it.name == "count");
        let outer = env.frame.map(|frame| self.instance(frame));
        let assumed = assumed.unwrap_or_default() | outer.as_ref().map(|it| it.assumed).unwrap_or_default();
        let plain =
            Instance { node, frame: env.frame, key: None, item: None, when: outer.and_then(|it| it.when), assumed };
        let mut instances = self.instances.borrow_mut();
        let first = instances.len() as u32;
        let size = self.config.callee(node).map_or(0, |callee| self.config.scope(callee).size);
        let copies = MOST_COPIES.saturating_sub(self.copies.get()).checked_div(size).unwrap_or(usize::MAX);
        let room = MOST_PER_BLOCK.min(MOST_IN_ALL.saturating_sub(instances.len())).min(copies).max(1);
        let mut add = |instance| {
            instances.push(instance);
            Value::Instance(InstanceId(instances.len() as u32 - 1))
        };
        let value = match over.as_ref().map(|over| (over, repeats(over, counted, room))) {
            None => add(plain),
            Some((_, Elements::Known(elements))) => {
                let made = elements.into_iter().map(|(key, item)| {
                    (key.to_text(), add(Instance { key: Some(key), item: Some(item), ..plain.clone() }))
                });
                if counted {
                    Value::list(made.map(|(_, instance)| instance))
                } else {
                    Value::map(made.map(|(key, instance)| (key.unwrap_or_default(), instance)))
                }
            }
            Some((over, Elements::Typical(key, item))) => {
                let item =
                    add(Instance { key: Some(key.clone()), item: Some(item), when: Some(over.clone()), ..plain });
                Value::symbol(Term::Many { key, item, of: over.clone() })
            }
        };
        self.copies.set(self.copies.get() + size * (instances.len() - first as usize).saturating_sub(1));
        self.expansions.borrow_mut().insert((env.frame, node), first..instances.len() as u32);
        value
    }
}

fn repeats(over: &Value, counted: bool, room: usize) -> Elements {
    if counted {
        // Terraform 0.11 counted with booleans.
        let count =
            over.as_number().or(over.as_bool().map(f64::from)).filter(|count| (0.0..=room as f64).contains(count));
        let index = |index| (Value::number(index as f64), Value::Null);
        return count.map_or_else(|| over.typical(), |count| Elements::Known((0..count as usize).map(index).collect()));
    }
    let size = over.items().map(<[Value]>::len).or(over.fields().map(|fields| fields.len()));
    // A list gets here through a conditional whose other branch is a set.
    let keyed = over
        .items()
        .filter(|_| size <= Some(room))
        .map_or_else(|| over.clone(), |items| Value::set(items.iter().cloned()));
    match keyed.elements().filter(|_| size <= Some(room)) {
        Some(Elements::Known(elements)) if elements.iter().all(|(key, _)| key.to_text().is_some()) => {
            Elements::Known(elements)
        }
        Some(typical @ Elements::Typical(..)) => typical,
        _ => over.typical(),
    }
}
