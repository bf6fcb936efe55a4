//! Collection and type functions. Most need to know a collection's shape, and not what is in it.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{MOST_ITEMS, Outcome, Stuck, all, ascii, fields, integer, items, known, natural, stuck, text};
use crate::eval::unify::unified;
use crate::eval::{Likeness, Term, Value};
use crate::sorting::Arrange;

pub(super) fn call(name: &str, arguments: &[Value]) -> Outcome {
    let cloned = |value| Ok::<_, Stuck>(items(value)?.iter().cloned());
    Ok(match (name, arguments) {
        ("sensitive" | "nonsensitive", [value]) => value.clone(),
        ("lookup", [other, ..]) => return Err(stuck(other)),
        ("tostring" | "tonumber" | "tobool" | "tolist" | "toset" | "tomap", [Value::Null]) => Value::Null,
        ("tostring", [value]) => Value::concat([value.clone()]),
        ("tonumber", [value]) => Value::number(super::number(value)?),
        ("tobool", [value]) => Value::Bool(value.as_bool().ok_or_else(|| stuck(value))?),
        ("toset", [value]) if matches!(value.term(), Some(Term::Apply(name, _)) if name == "toset") => value.clone(),
        ("tolist" | "tomap" | "values" | "compact" | "distinct", [value])
            if matches!(value.term(), Some(Term::Many { .. })) =>
        {
            value.clone()
        }
        ("tolist", [value]) => Value::list(unified(items(value)?)),
        ("toset", [value]) => Value::set(unified(items(value)?)),
        ("tomap", [value]) => Value::map(
            fields(value)?.keys().cloned().zip(unified(&fields(value)?.values().cloned().collect::<Vec<_>>())),
        ),
        ("list", _) => Value::list(arguments.iter().cloned()),
        ("map", _) => Value::map(all(arguments.chunks(2), |pair| {
            Ok((text(&pair[0])?, pair.get(1).ok_or(Stuck::Invalid)?.clone()))
        })?),
        ("length", [value]) => Value::number(match value {
            Value::Set(_) => items(known(value)?)?.len(),
            Value::List(items) => items.len(),
            Value::Map(fields) => fields.len(),
            Value::String(_) => ascii(value)?.len(),
            _ => return Err(stuck(value)),
        } as f64),
        ("element", [Value::List(list), index]) if !list.is_empty() => {
            // A negative index works on a list and fails on a tuple, and we do not keep the two apart.
            list[usize::try_from(integer(index)?).map_err(|_| Stuck::Unknown)? % list.len()].clone()
        }
        ("element", [list, _]) => return Err(stuck(list)),
        ("one", [list]) => match items(list)? {
            [] => Value::Null,
            [only] => only.clone(),
            _ => return Err(Stuck::Invalid),
        },
        ("keys", [map]) => Value::list(fields(map)?.keys().cloned().map(Value::String)),
        ("values", [map]) => Value::list(fields(map)?.values().cloned()),
        ("merge", _) => Value::map(
            all(arguments.iter().filter(|map| !map.is_null()), fields)?
                .into_iter()
                .flatten()
                .map(|(key, value)| (key.clone(), value.clone())),
        ),
        ("zipmap", [keys, values]) if items(keys)?.len() == items(values)?.len() => {
            Value::map(all(items(keys)?, text)?.into_iter().zip(cloned(values)?))
        }
        ("zipmap", _) => return Err(Stuck::Invalid),
        ("concat", _) if arguments.iter().any(|list| matches!(list, Value::Set(_))) => return Err(Stuck::Unknown),
        ("concat", _) => Value::list(all(arguments, cloned)?.into_iter().flatten()),
        ("reverse", [list]) => Value::list(cloned(list)?.rev()),
        ("slice", [list, from, to]) => {
            Value::list(items(list)?.get(natural(from)?..natural(to)?).ok_or(Stuck::Invalid)?.iter().cloned())
        }
        ("chunklist", [list, size]) => Value::list(
            unified(items(list)?)
                .chunks(if natural(size)? == 0 { usize::MAX } else { natural(size)? })
                .map(|chunk| Value::list(chunk.iter().cloned())),
        ),
        ("flatten", [list]) => Value::list(flatten(items(list)?)?),
        ("compact", [list]) => Value::list(
            all(items(list)?, |item| Ok(filled(item)?.then(|| Value::concat([item.clone()]))))?.into_iter().flatten(),
        ),
        ("coalesce", _) => {
            let mut candidates = unified(arguments).into_iter().filter(|it| !matches!(filled(it), Ok(false)));
            let first = candidates.next().ok_or(Stuck::Invalid)?;
            // With nothing after it, an unknown is the result or the call fails.
            if candidates.next().is_some() {
                filled(&first)?;
            }
            first
        }
        ("coalescelist", _) => {
            let full = |list: &Value| {
                if list.is_null() {
                    Ok(None)
                } else {
                    items(list).map(|items| (!items.is_empty()).then(|| list.clone()))
                }
            };
            arguments.iter().find_map(|list| full(list).transpose()).ok_or(Stuck::Invalid)??
        }
        ("distinct", [list]) => {
            let mut seen = FxHashSet::default();
            Value::list(unified(items(known(list)?)?).into_iter().filter(|item| seen.insert(item.clone())))
        }
        ("sort", [list]) => {
            let mut sorted = all(items(list)?, text)?;
            sorted.arrange();
            Value::list(sorted.into_iter().map(Value::String))
        }
        ("contains", [_, Value::Null]) => return Err(Stuck::Invalid),
        ("contains", [list, wanted]) => {
            Value::Bool(items(list)?.contains(wanted) || position(items(list)?, wanted)?.is_some())
        }
        ("index", [list, wanted]) => Value::number(position(items(list)?, wanted)?.ok_or(Stuck::Invalid)? as f64),
        ("alltrue" | "anytrue", [list]) => {
            let decisive = name == "anytrue";
            let truth = |item: &Value| if item.is_null() { Some(false) } else { item.as_bool() };
            if items(list)?.iter().any(|item| item.is_known() && truth(item).is_none()) {
                return Err(Stuck::Invalid);
            }
            let decided = items(list)?.iter().any(|item| truth(item) == Some(decisive));
            Value::Bool(if decided { decisive } else { known(list).map(|_| !decisive)? })
        }
        ("matchkeys", [values, keys, wanted]) if items(values)?.len() == items(keys)?.len() => {
            let lists = alike(&[keys.clone(), wanted.clone()])?;
            let wanted: FxHashSet<&Value> = lists[1].iter().collect();
            Value::list(cloned(values)?.zip(&lists[0]).filter(|(_, key)| wanted.contains(key)).map(|(value, _)| value))
        }
        ("transpose", [map]) => {
            let mut turned: BTreeMap<Rc<str>, Vec<Value>> = BTreeMap::new();
            for (key, list) in fields(map)? {
                all(items(list)?, text)?
                    .into_iter()
                    .for_each(|item| turned.entry(item).or_default().push(Value::String(key.clone())));
            }
            Value::map(turned.into_iter().map(|(key, list)| (key, Value::list(list))))
        }
        ("setunion", _) => Value::set(unified(&all(arguments, items)?.concat())),
        ("setintersection" | "setsubtract", [_, ..]) => {
            let lists = alike(arguments)?;
            let others: Vec<FxHashSet<&Value>> = lists[1..].iter().map(|other| other.iter().collect()).collect();
            let kept = |item: &&Value| others.iter().all(|other| other.contains(item) == (name == "setintersection"));
            Value::set(lists[0].iter().filter(kept).cloned())
        }
        ("setproduct", [_, _, ..]) => product(arguments)?,
        _ => return Err(Stuck::Unknown),
    })
}

/// Collections whose elements are compared with each other's, in one type.
fn alike(collections: &[Value]) -> Outcome<Vec<Vec<Value>>> {
    let lists = all(collections, |collection| items(known(collection)?))?;
    let mut together = unified(&lists.concat()).into_iter();
    Ok(lists.iter().map(|list| together.by_ref().take(list.len()).collect()).collect())
}

/// Whether a value is neither null nor the empty string.
fn filled(value: &Value) -> Outcome<bool> {
    match [Value::Null, Value::string("")].map(|empty| value.compare(&empty)) {
        [Likeness::Same, _] | [_, Likeness::Same] => Ok(false),
        [Likeness::Different, Likeness::Different] => Ok(true),
        _ if matches!(value, Value::Symbol(_) | Value::Template(_)) => Err(Stuck::Unknown),
        _ => Ok(true),
    }
}

fn position(list: &[Value], wanted: &Value) -> Outcome<Option<usize>> {
    for (index, item) in list.iter().enumerate() {
        if item == wanted {
            return Ok(Some(index));
        }
        crate::eval::operators::equal(item, wanted).ok_or(Stuck::Unknown)?;
    }
    Ok(None)
}

fn flatten(list: &[Value]) -> Outcome<Vec<Value>> {
    let each = |item: &Value| match item.items() {
        Some(inner) => flatten(inner),
        None if item.term().is_some() && !item.is_id() => Err(Stuck::Unknown),
        None => Ok(vec![item.clone()]),
    };
    Ok(all(list, each)?.concat())
}

fn product(sets: &[Value]) -> Outcome {
    let lists = all(sets, |set| items(set).map(unified))?;
    let count = lists.iter().fold(1_usize, |count, list| count.saturating_mul(list.len()));
    if count.saturating_mul(lists.len()) > MOST_ITEMS {
        return Err(Stuck::Unknown);
    }
    let rows = (0..count).map(|mut index| {
        let mut row = Vec::new();
        for list in lists.iter().rev() {
            row.push(list[index % list.len()].clone());
            index /= list.len();
        }
        Value::list(row.into_iter().rev())
    });
    Ok(if sets.iter().any(|set| matches!(set, Value::Set(_))) { Value::set(rows) } else { Value::list(rows) })
}
