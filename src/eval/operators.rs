//! Arithmetic, comparison and logic.

use super::{Likeness, Value};
use crate::syntax::{BinaryOperator, UnaryOperator};

/// The result where the operands could not be used: a symbol if one of them is unknown, else an error.
fn stuck(operator: &str, operands: Vec<Value>) -> Value {
    let unknown = operands.iter().any(|operand| matches!(operand, Value::Symbol(_) | Value::Template(_)));
    if unknown { Value::apply(operator, operands) } else { Value::Invalid }
}

pub(super) fn unary(operator: UnaryOperator, operand: Value) -> Value {
    let result = match operator {
        UnaryOperator::Neg => operand.as_number().map(|number| Value::number(-number)),
        UnaryOperator::Not => operand.as_bool().map(|value| Value::Bool(!value)),
    };
    result.unwrap_or_else(|| stuck(operator.as_str(), vec![operand]))
}

/// `==`, which unlike an argument converts nothing. `None` where it cannot be told.
pub(super) fn equal(a: &Value, b: &Value) -> Option<bool> {
    let primitive = |value: &Value| matches!(value, Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_));
    match a.compare(b) {
        _ if primitive(a) && primitive(b) => Some(a == b),
        Likeness::Different => Some(false),
        // A tuple never equals a list, nor an object a map, and we do not keep the two apart.
        Likeness::Same if !matches!(a, Value::List(_) | Value::Map(_)) => Some(true),
        _ => None,
    }
}

pub(super) fn binary(operator: BinaryOperator, a: Value, b: Value) -> Value {
    use BinaryOperator as Op;
    let result = match operator {
        Op::Eq | Op::NotEq if a.measure().invalid || b.measure().invalid => Some(Value::Invalid),
        Op::Eq | Op::NotEq => {
            let known = equal(&a, &b).map(|same| Value::Bool(same == (operator == Op::Eq)));
            return known.unwrap_or_else(|| Value::apply(operator.as_str(), vec![a, b]));
        }
        Op::And | Op::Or => {
            let decisive = operator == Op::Or;
            match (a.as_bool(), b.as_bool()) {
                // Whether an error on the other side counts depends on Terraform's version.
                _ if a.measure().invalid || b.measure().invalid => {
                    (a.as_bool() == Some(decisive)).then(Value::unknown).or(Some(Value::Invalid))
                }
                (Some(x), _) | (_, Some(x)) if x == decisive => Some(Value::Bool(decisive)),
                (Some(_), Some(y)) => Some(Value::Bool(y)),
                _ => None,
            }
        }
        _ => a.as_number().zip(b.as_number()).map(|(x, y)| match operator {
            Op::Less => Value::Bool(x < y),
            Op::LessEq => Value::Bool(x <= y),
            Op::Greater => Value::Bool(x > y),
            Op::GreaterEq => Value::Bool(x >= y),
            Op::Plus => Value::number(x + y),
            Op::Minus => Value::number(x - y),
            Op::Mul => Value::number(x * y),
            Op::Div => Value::number(x / y),
            _ => Value::number(x % y),
        }),
    };
    result.unwrap_or_else(|| stuck(operator.as_str(), vec![a, b]))
}
