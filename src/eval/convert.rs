//! A variable's type constraint, applied to its value: conversions, and the defaults of `optional()`.

use super::unify::unified;
use super::{Env, Evaluator, Value};
use crate::syntax::{Expr, ExprKind};

impl Evaluator<'_> {
    /// A value that does not fit is left as it is: Terraform reports that better than we could.
    pub(super) fn convert(&self, value: &Value, constraint: &Expr, env: &Env) -> Value {
        if !self.spend(1) {
            return Value::unknown();
        }
        let converted = match &constraint.kind {
            ExprKind::Name(name) => match name.as_str() {
                "string" => value.to_text().map(Value::String),
                "number" => value.as_number().map(Value::number),
                "bool" => value.as_bool().map(Value::Bool),
                _ => None,
            },
            ExprKind::Call(call) => call.arguments.first().and_then(|inner| {
                let each = |item: &Value| self.convert(item, inner, env);
                let all = |items: Vec<Value>| if inner.as_name() == Some("any") { unified(&items) } else { items };
                let elements = || Some(all(value.items()?.iter().map(each).collect()));
                match (call.name.as_str(), &inner.kind) {
                    ("list", _) => elements().map(Value::list),
                    ("set", _) if value.term().is_some() => Some(super::functions::call("toset", vec![value.clone()])),
                    ("set", _) => elements().map(Value::set),
                    ("map", _) => value
                        .fields()
                        .map(|it| Value::map(it.keys().cloned().zip(all(it.values().map(each).collect())))),
                    ("tuple", ExprKind::Tuple(types)) => Some(Value::list(
                        value.items()?.iter().zip(types).map(|(item, of)| self.convert(item, of, env)),
                    )),
                    ("object", ExprKind::Object(fields)) => self.convert_object(value, fields, env),
                    _ => None,
                }
            }),
            _ => None,
        };
        converted.unwrap_or_else(|| value.clone())
    }

    fn convert_object(&self, value: &Value, types: &[(Expr, Expr)], env: &Env) -> Option<Value> {
        let given = value.fields()?;
        let field = |(name, constraint): &(Expr, Expr)| {
            let name = name.as_str()?;
            let given = given.get(name).cloned();
            let (value, constraint) = match &constraint.kind {
                ExprKind::Call(call) if call.name == "optional" => {
                    let default = || call.arguments.get(1).map_or(Value::Null, |default| self.eval(default, env));
                    (given.filter(|value| !value.is_null()).unwrap_or_else(default), call.arguments.first()?)
                }
                _ => (given.unwrap_or_else(Value::unknown), constraint),
            };
            Some((name.into(), self.convert(&value, constraint, env)))
        };
        Some(Value::map(types.iter().filter_map(field)))
    }
}
