//! The reference that can stand where a name or an ID is spelled out.
//!
//! Each candidate is evaluated for every instance and every caller, and kept only if it gives what the
//! old expression gave. It is safe only if that also holds with nothing assumed about the variables.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::context::{code, index};
use super::{Context, Intent, Remedy};
use crate::azure::{Form, Mention, Thing};
use crate::config::{DeclKind, NodeId};
use crate::eval::{Assumed, Evaluator, Likeness, Value};
use crate::source::Span;
use crate::syntax::{Expr, parse_expression};

/// Verdicts by the text, its replacement, whether it is an ID, and whether nothing was assumed.
/// Each caller of a module has the same finding, and one trial covers them all.
#[derive(Default)]
pub(super) struct Trials(RefCell<FxHashMap<(Span, String, bool, bool), bool>>);

pub(super) fn refer(cx: &Context<'_>, mention: &Mention<'_>) -> Option<Remedy> {
    let (holder, expr) = where_given(cx, mention)?;
    let target = cx.node(mention.target);
    let fits = |eval: &Evaluator<'_>, text: &str| keeps_value(cx, eval, mention, holder, expr, text);
    let candidates: Vec<String> =
        candidates(cx, mention, holder)?.into_iter().filter(|text| fits(cx.eval, text)).collect();
    let exact = match mention.form {
        Form::Id { exact } => candidates.first().filter(|_| exact && assumed(cx, mention).is_empty()),
        _ => candidates.iter().find(|text| fits(cx.bare, text)),
    };
    let text = exact.or(candidates.first())?;
    let (title, intents) = (format!("Refer to {}", code(text)), [Intent::Refer { at: expr.span, text: text.clone() }]);
    let cost = match mention.form {
        _ if exact.is_some() => return Some(Remedy::safe(title, intents)),
        Form::Id { .. } => format!(
            "The value becomes exactly what {} reports. If the hand-built one differs, if only in case or in its subscription, the plan shows a change.",
            cx.say(target)
        ),
        _ => {
            "The two are the same with the variables' present values. With others, this argument's value would change."
                .to_owned()
        }
    };
    Some(Remedy::review(title, cost, intents))
}

/// What the two names' being equal rests on.
pub(super) fn assumed(cx: &Context<'_>, mention: &Mention<'_>) -> Assumed {
    let name = cx.name(mention.target);
    let existence = cx.eval.instance(mention.user).assumed | cx.eval.instance(mention.target).assumed;
    let (user, target) = (cx.node(mention.user), cx.node(mention.target));
    let values = mention.arg.assumed | name.assumed;
    let bare =
        |node, expr: Option<&Expr>| Some(cx.bare.evaluate(expr?, &cx.bare.env(*cx.bare.instances(node).first()?)).0);
    let always = !values.is_empty()
        && bare(user, mention.arg.expr)
            .zip(bare(target, name.expr))
            .is_some_and(|(a, b)| a.compare(&b) == Likeness::Same);
    if always { existence } else { values | existence }
}

/// The block and the expression to change: the user's own or, where a module is only passed the name, its caller's.
fn where_given<'a>(cx: &Context<'a>, mention: &Mention<'a>) -> Option<(NodeId, &'a Expr)> {
    let (mut holder, mut expr) = (cx.node(mention.user), mention.arg.expr?);
    let common = cx.config.common_scope(cx.config.scope_of(holder), cx.config.scope_of(cx.node(mention.target)));
    while cx.config.scope_of(holder) != common {
        let ("var", [name]) = expr.bare().traversal()? else { return None };
        holder = cx.config.scope(cx.config.scope_of(holder)).call?;
        let variable = cx.config.find(cx.config.callee(holder)?, (DeclKind::Variable, "var", name.name()?))?;
        if cx.graph.waits_for(cx.node(mention.target), variable) {
            return None;
        }
        expr = cx.config.decl(holder).body().get(name.name()?)?;
    }
    Some((holder, expr))
}

/// Ways to write the target's attribute in the holder's module, likeliest first.
fn candidates(cx: &Context<'_>, mention: &Mention<'_>, holder: NodeId) -> Option<Vec<String>> {
    let (attribute, target) = (mention.attribute?, cx.node(mention.target));
    let scope = cx.config.scope_of(holder);
    let own = match cx.config.decl(holder).repetition().map(|it| it.name.as_str()) {
        Some("count") => vec!["[count.index]".to_owned()],
        Some(_) => vec!["[each.key]".to_owned(), "[each.value]".to_owned()],
        None => Vec::new(),
    };
    let indexes = |id| match cx.eval.instance(id).key {
        None => vec![String::new()],
        Some(key) => index(&key).into_iter().chain(own.clone()).collect(),
    };
    if cx.config.scope_of(target) == scope {
        let address = cx.config.decl(target).address();
        return Some(indexes(mention.target).iter().map(|index| format!("{address}{index}.{attribute}")).collect());
    }
    // The target is inside a module, so one of that module's outputs must carry the value.
    let frames = std::iter::successors(cx.eval.instance(mention.target).frame, |&frame| cx.eval.instance(frame).frame);
    let frame = frames.into_iter().find(|&frame| cx.config.scope_of(cx.node(frame)) == scope)?;
    let wanted = cx.eval.member(mention.target, attribute);
    let mut found = Vec::new();
    for output in cx
        .config
        .nodes_in(cx.config.callee(cx.node(frame))?)
        .filter(|&node| cx.config.decl(node).kind == DeclKind::Output)
    {
        if !cx.graph.waits_for(output, target) || cx.graph.waits_for(output, cx.node(mention.user)) {
            continue;
        }
        let name = cx.config.decl(output).name;
        let value = cx.eval.member(frame, name);
        let keys = value.fields().into_iter().flatten().map(|(key, item)| (Value::String(key.clone()), item));
        let mut places: Vec<String> =
            keys.filter(|(_, item)| **item == wanted).filter_map(|(key, _)| index(&key)).collect();
        places.extend(
            value.items().and_then(|items| items.iter().position(|item| *item == wanted)).map(|at| format!("[{at}]")),
        );
        places.extend(if places.is_empty() { Vec::new() } else { own.clone() });
        places.extend((value == wanted).then(String::new));
        places.extend((value == Value::Instance(mention.target)).then(|| format!(".{attribute}")));
        // With a computed key on the call, Terraform would wait for the whole module.
        let call = indexes(frame).into_iter().next().filter(|index| !own.contains(index))?;
        found.extend(places.iter().map(|place| format!("{}{call}.{name}{place}", cx.decl(frame).address())));
    }
    Some(found)
}

fn keeps_value(
    cx: &Context<'_>,
    eval: &Evaluator<'_>,
    mention: &Mention<'_>,
    holder: NodeId,
    old: &Expr,
    text: &str,
) -> bool {
    let Some(new) = parse_expression(text, old.span) else { return false };
    let conditions: Vec<Value> =
        eval.instances(cx.node(mention.target)).into_iter().filter_map(|id| eval.instance(id).when).collect();
    let accompanied = |id| conditions.iter().all(|when| eval.instance(id).when.as_ref() == Some(when));
    let is_id = matches!(mention.form, Form::Id { .. });
    let agrees = |id| {
        let env = eval.env(id);
        let (old, new) = (eval.evaluate(old, &env).0, eval.evaluate(&new, &env).0);
        if is_id {
            new.attribute().is_some_and(|(target, _)| cx.thing(&old) == Thing::Instance(target))
        } else {
            old.compare(&new) == Likeness::Same
        }
    };
    let trial = (old.span, text.to_owned(), is_id, std::ptr::eq(eval, cx.bare));
    let everywhere = || cx.config.twins(holder).flat_map(|twin| eval.instances(twin)).all(agrees);
    eval.instances(holder).into_iter().all(accompanied)
        && *cx.trials.0.borrow_mut().entry(trial).or_insert_with(everywhere)
}
