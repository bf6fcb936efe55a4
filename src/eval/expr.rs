//! Expressions.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::instances::Elements;
use super::unify::unified;
use super::{Env, Evaluator, Term, Value, functions, operators};
use crate::syntax::{Call, Expr, ExprKind, For, Step, StepKind};

impl Evaluator<'_> {
    pub(super) fn eval_kind(&self, expr: &Expr, env: &Env) -> Value {
        match &expr.kind {
            ExprKind::Null => Value::Null,
            ExprKind::Bool(value) => Value::Bool(*value),
            ExprKind::Number(number) => Value::number(*number),
            // Terraform composes accents with their letters, which takes tables that we do not carry.
            ExprKind::String(text) if !text.is_ascii() && text.contains(|c| ('\u{300}'..'\u{370}').contains(&c)) => {
                Value::apply("~", vec![self.paid(Value::string(text))])
            }
            ExprKind::String(text) => self.paid(Value::string(text)),
            ExprKind::Template(parts) => self.paid(Value::concat(parts.iter().map(|part| self.eval(part, env)))),
            ExprKind::Wrapped(inner) | ExprKind::Paren(inner) => self.eval(inner, env),
            ExprKind::Tuple(items) => Value::list(items.iter().map(|item| self.eval(item, env))),
            ExprKind::Object(fields) => self.object_literal(fields, env),
            // A bare name is a placeholder that the author typed, unless `for` binds it.
            ExprKind::Name(name) => env.bound(name).cloned().unwrap_or_else(Value::unknown),
            ExprKind::Traversal(base, steps) => {
                let (value, steps) = match base.as_name().filter(|root| env.bound(root).is_none()) {
                    Some(root) => self.root(root, steps, env),
                    None => (self.eval(base, env), &steps[..]),
                };
                self.traverse(value, steps, env)
            }
            ExprKind::Call(call) => self.call(call, env),
            ExprKind::Unary(operator, operand) => operators::unary(*operator, self.eval(operand, env)),
            ExprKind::Binary(operator, operands) => {
                operators::binary(*operator, self.paid(self.eval(&operands[0], env)), self.eval(&operands[1], env))
            }
            ExprKind::Conditional(parts) => self.conditional(parts, env),
            ExprKind::For(each) => self.comprehension(each, env),
            ExprKind::Elided => Value::unknown(),
        }
    }

    /// Charges for a value that was, or is about to be, walked whole.
    pub(super) fn paid(&self, value: Value) -> Value {
        self.spend(value.measure().size / 16);
        value
    }

    fn object_literal(&self, fields: &[(Expr, Expr)], env: &Env) -> Value {
        let field = |(key, value): &(Expr, Expr)| Some((self.eval(key, env).to_text()?, self.eval(value, env)));
        fields.iter().map(field).collect::<Option<Vec<_>>>().map_or_else(Value::unknown, Value::map)
    }

    fn root<'s>(&self, root: &'s str, steps: &'s [Step], env: &Env) -> (Value, &'s [Step]) {
        if let Some((decl, rest)) = self.config.module(env.scope).resolve(root, steps) {
            let node = self.config.node(env.scope, decl);
            let field = rest.first().and_then(Step::name).and_then(|name| self.local_field(env.frame, node, name));
            return field.map_or_else(|| (self.node(env.frame, node), rest), |value| (value, &rest[1..]));
        }
        let own = env.own.map(|id| self.instance(id));
        if let Some(own) = own.as_ref().filter(|_| root == "each" || root == "count") {
            self.assumed.set(self.assumed.get() | own.assumed);
        }
        let value = match (root, steps[0].name()) {
            ("each", Some("key")) | ("count", Some("index")) => own.and_then(|own| own.key),
            ("each", Some("value")) => own.and_then(|own| own.item),
            ("path", Some("module")) => {
                Some(Value::apply("path.module", vec![Value::string(self.config.module(env.scope).folder)]))
            }
            ("path" | "terraform" | "tofu", Some(name)) => Some(Value::apply(&format!("{root}.{name}"), Vec::new())),
            _ => None,
        };
        (value.unwrap_or_else(Value::unknown), &steps[1..])
    }

    fn traverse(&self, mut value: Value, mut steps: &[Step], env: &Env) -> Value {
        while let [step, rest @ ..] = steps {
            steps = rest;
            value = match &step.kind {
                StepKind::Attribute(name) => self.field(&value, name),
                StepKind::Index(index) => self.index(&value, &self.eval(index, env)),
                StepKind::Splat { full } => {
                    let covered =
                        if *full { rest.len() } else { rest.iter().take_while(|step| step.is_dotted()).count() };
                    steps = &rest[covered..];
                    self.splat(value, &rest[..covered], env)
                }
            };
        }
        value
    }

    fn splat(&self, value: Value, steps: &[Step], env: &Env) -> Value {
        // Each splat recurses for the steps after it, and nothing else bounds their number.
        if steps.len() > 64 || !self.spend(value.items().map_or(1, <[Value]>::len)) {
            return Value::unknown();
        }
        let each = |item: &Value| self.traverse(item.clone(), steps, env);
        match (&value, value.term()) {
            (Value::Invalid, _) => value,
            (Value::Null, _) => Value::list([]),
            (Value::List(items) | Value::Set(items), _) => Value::list(items.iter().map(each)),
            (_, Some(Term::Many { key, item, of })) => {
                Value::symbol(Term::Many { key: key.clone(), item: each(item), of: of.clone() })
            }
            (Value::Symbol(_), _) => {
                let key = Value::apply("each.key", vec![value.clone()]);
                Value::symbol(Term::Many { item: each(&self.index(&value, &key)), key, of: value })
            }
            _ => Value::list([each(&value)]),
        }
    }

    fn field(&self, value: &Value, name: &str) -> Value {
        match value {
            Value::Map(fields) => fields.get(name).cloned().unwrap_or(Value::Invalid),
            Value::Instance(id) => self.member(*id, name),
            Value::Symbol(_) => self.index(value, &Value::string(name)),
            _ => Value::Invalid,
        }
    }

    /// `value[key]`.
    pub fn index(&self, value: &Value, key: &Value) -> Value {
        match (value, value.term(), key.to_text()) {
            (Value::Invalid | Value::Null, ..) => Value::Invalid,
            _ if matches!(key, Value::Invalid | Value::Null) => Value::Invalid,
            (_, Some(Term::Many { key: typical, item, .. }), _) if typical == key || depends_on_instance(item) => {
                item.clone()
            }
            (Value::Map(_) | Value::Instance(_), _, Some(name)) => self.field(value, &name),
            (Value::List(items), _, Some(_)) => {
                let at = key.as_number().filter(|at| at.fract() == 0.0 && *at >= 0.0);
                at.and_then(|at| items.get(at as usize)).cloned().unwrap_or(Value::Invalid)
            }
            (Value::Symbol(_) | Value::Map(_) | Value::List(_) | Value::Instance(_), ..) => {
                Value::symbol(Term::Get(value.clone(), key.clone()))
            }
            _ => Value::Invalid,
        }
    }

    fn conditional(&self, [condition, yes, no]: &[Expr; 3], env: &Env) -> Value {
        let condition = self.eval(condition, env);
        let (taken, other) = match condition.as_bool() {
            Some(true) => (yes, no),
            Some(false) => (no, yes),
            None if condition.term().is_none() => return Value::Invalid,
            None => {
                let (yes, no) = (self.paid(self.eval(yes, env)), self.eval(no, env));
                return if yes == no { yes } else { Value::apply("?", vec![condition, yes, no]) };
            }
        };
        let value = self.eval(taken, env);
        if !matches!(value, Value::Bool(_) | Value::Number(_) | Value::List(_) | Value::Map(_)) {
            return value;
        }
        // The branch not taken still has a say in the type.
        let (other, _) = self.evaluate(other, env);
        match (&value, &other, &taken.kind) {
            (Value::List(items), Value::Set(_), ExprKind::Tuple(_) | ExprKind::For(_)) => Value::set(unified(items)),
            _ if other.items().is_some_and(<[Value]>::is_empty) || other.is_null() => value,
            _ if other.fields().is_some_and(|fields| fields.is_empty()) => value,
            _ => unified(&[self.paid(value), self.paid(other)]).swap_remove(0),
        }
    }

    /// Whether a list, object or template reads something of an unknown that may not be there.
    fn reads_unknown(&self, expr: &Expr, env: &Env) -> bool {
        let mut reads = false;
        if matches!(expr.kind, ExprKind::Template(_) | ExprKind::Tuple(_) | ExprKind::Object(_)) {
            expr.children(&mut |child| {
                let risky = |value: Value| matches!(value.term(), Some(Term::Get(..))) && value.attribute().is_none();
                reads = reads
                    || self.reads_unknown(child, env)
                    || child.traversal().is_some() && risky(self.eval(child, env));
            });
        }
        reads
    }

    fn comprehension(&self, each: &For, env: &Env) -> Value {
        let collection = self.eval(&each.collection, env);
        let bind = |key, item| env.within(each, key, item);
        let condition =
            |env: &Env| each.condition.as_ref().map_or(Value::Bool(true), |condition| self.eval(condition, env));
        let elements = match collection.elements() {
            None => return Value::Invalid,
            Some(Elements::Known(elements)) => elements,
            Some(Elements::Typical(key, item)) => {
                let env = bind(key, item);
                let of = Value::apply("for", vec![collection, condition(&env)]);
                let key = each
                    .key
                    .as_ref()
                    .map_or_else(|| Value::apply("each.key", vec![of.clone()]), |key| self.eval(key, &env));
                return if each.grouped {
                    Value::unknown()
                } else {
                    Value::symbol(Term::Many { key, item: self.eval(&each.value, &env), of })
                };
            }
        };
        if !self.spend(elements.len()) {
            return Value::unknown();
        }
        let mut items = Vec::new();
        let mut groups: BTreeMap<Rc<str>, Vec<Value>> = BTreeMap::new();
        for (key, item) in elements {
            let env = bind(key, item);
            let kept = condition(&env);
            let key = each.key.as_ref().filter(|_| kept.as_bool() == Some(true)).map(|key| self.eval(key, &env));
            match (kept.as_bool(), key.as_ref().map(Value::to_text)) {
                (Some(false), _) => {}
                (Some(true), None) => items.push(self.eval(&each.value, &env)),
                (Some(true), Some(Some(key))) => groups.entry(key).or_default().push(self.eval(&each.value, &env)),
                _ if matches!(key.unwrap_or(kept), Value::Symbol(_) | Value::Template(_)) => return Value::unknown(),
                _ => return Value::Invalid,
            }
        }
        match each.key {
            None => Value::list(items),
            Some(_) if each.grouped => Value::map(groups.into_iter().map(|(key, group)| (key, Value::list(group)))),
            Some(_) if groups.values().any(|group| group.len() > 1) => Value::Invalid,
            Some(_) => Value::map(groups.into_iter().map(|(key, mut group)| (key, group.remove(0)))),
        }
    }

    fn call(&self, call: &Call, env: &Env) -> Value {
        let name = call.name.as_str();
        let mut values = call.arguments.iter().map(|argument| self.eval(argument, env));
        if name == "try" && !call.spread {
            let found = call.arguments.iter().zip(&mut values).find(|(_, value)| !value.measure().invalid);
            let Some((written, first)) = found else { return Value::Invalid };
            let may_fail = first.term().is_some_and(|term| !matches!(term, Term::Many { .. }))
                && first.attribute().is_none()
                || !first.is_known() && self.reads_unknown(written, env);
            return if may_fail {
                Value::apply(name, [first].into_iter().chain(values.filter(|value| !value.measure().invalid)).collect())
            } else {
                first
            };
        }
        let mut arguments: Vec<Value> = values.collect();
        if let Some(last) = arguments.pop_if(|_| call.spread) {
            let Some(items) = last.items() else {
                return if last.term().is_some() { Value::unknown() } else { Value::Invalid };
            };
            arguments.extend_from_slice(items);
        }
        match (name, &arguments[..]) {
            ("sensitive", _) if self.discreet => Value::unknown(),
            ("can", [value]) if !value.measure().invalid && self.reads_unknown(&call.arguments[0], env) => {
                Value::unknown()
            }
            ("can", [value]) if value.term().is_none() => Value::Bool(!value.measure().invalid),
            ("lookup", [map @ (Value::Map(_) | Value::Instance(_) | Value::Symbol(_)), key, default @ ..]) => {
                match (self.index(map, key), default) {
                    (Value::Invalid, [default]) if key.to_text().is_some() => default.clone(),
                    (found, [_]) if matches!(found.term(), Some(Term::Get(..))) && found.attribute().is_none() => {
                        Value::apply(name, arguments)
                    }
                    (found, _) => found,
                }
            }
            ("element" | "one", [many, ..])
                if let Some(Term::Many { item, .. }) = many.term()
                    && depends_on_instance(item) =>
            {
                item.clone()
            }
            ("length" | "element", _) => functions::call(name, arguments),
            _ if self.spend(functions::cost(name, &arguments)) => self.paid(functions::call(name, arguments)),
            _ => Value::unknown(),
        }
    }
}

/// Any element of a repeated block is still an instance of that block, which is what topology needs to know.
fn depends_on_instance(item: &Value) -> bool {
    matches!(item, Value::Instance(_)) || item.attribute().is_some()
}
