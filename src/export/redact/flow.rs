//! Which literals are secret by where they stand, or by where their value goes.
//!
//! `default = "x"` is secret if its variable is sensitive, or is given to `admin_password` somewhere,
//! perhaps by way of locals, module arguments and `for_each`. Variables are matched by name across
//! modules, which can only hide too much.

use std::collections::{BTreeMap, BTreeSet};

use super::Secret;
use super::outline::{Outline, Value};
use crate::sorting::gather;
use crate::source::secrets::{self, Hint, among};

/// Attributes followed from one holder, after which all of it counts as secret.
const ATTRIBUTES: usize = 16;
/// Names looked at above a value.
const LEVELS: usize = 64;

/// What a reference can name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holder<'a> {
    Variable(&'a str),
    Local(&'a str),
    /// The `for_each` of the block whose body is this node of this outline.
    Each(usize, usize),
}

#[derive(Clone, Copy, Default)]
struct Standing<'a> {
    /// The top-level block's first word, how many labels are still to come, and its first label.
    keyword: &'a str,
    labels: u8,
    label: &'a str,
    /// How many names there are above it and in it, labels aside.
    depth: u32,
    body: usize,
    /// What it is part of, and the node at which that begins.
    holder: Option<(Holder<'a>, usize)>,
    /// The name that makes it secret.
    secret: Option<&'a str>,
    is_key: bool,
}

/// The secrets of each outline, and the names of the variables that are secret as a whole.
pub fn secrets<'a>(texts: &[&'a str], outlines: &[Outline<'a>]) -> (Vec<Vec<Secret<'a>>>, BTreeSet<&'a str>) {
    let mut flow = Flow { outlines, found: outlines.iter().map(|_| Vec::new()).collect(), ..Flow::default() };
    let mut held: BTreeMap<Holder<'a>, Vec<(usize, usize)>> = BTreeMap::new();
    for (index, outline) in outlines.iter().enumerate() {
        let standings = flow.standings(index);
        flow.standings.push(standings);
        for (at, (node, value)) in outline.values.iter().enumerate() {
            let standing = flow.standings[index][*node];
            let is_opaque = matches!(value, Value::Literal(span) if secrets::is_opaque(&texts[index][span.clone()]));
            if let Some(name) = standing.secret.or((standing.is_key && is_opaque).then_some(outline.nodes[*node].name))
            {
                flow.take(index, at, name, None);
            }
            if let Some((holder, _)) = standing.holder {
                held.entry(holder).or_default().push((index, at));
            }
        }
    }
    while let Some((holder, attribute, name)) = flow.pending.pop() {
        for &(index, at) in held.get(&holder).into_iter().flatten() {
            let (node, value) = &outlines[index].values[at];
            let mut keys = flow.keys_within_holder(index, *node).peekable();
            let is_whole = keys.peek().is_none();
            let is_meant = attribute.is_none() || keys.any(|key| Some(key) == attribute);
            drop(keys);
            if is_meant {
                flow.take(index, at, name, None);
            } else if is_whole && matches!(value, Value::Reference(..)) {
                flow.take(index, at, name, attribute);
            }
        }
    }
    let variables = flow.followed.iter().filter_map(|(holder, attributes)| match holder {
        Holder::Variable(name) if attributes.contains(&None) => Some(*name),
        _ => None,
    });
    (flow.found, gather(variables))
}

#[derive(Default)]
struct Flow<'a, 'o> {
    outlines: &'o [Outline<'a>],
    standings: Vec<Vec<Standing<'a>>>,
    found: Vec<Vec<Secret<'a>>>,
    followed: BTreeMap<Holder<'a>, Vec<Option<&'a str>>>,
    pending: Vec<(Holder<'a>, Option<&'a str>, &'a str)>,
}

impl<'a> Flow<'a, '_> {
    fn standings(&mut self, index: usize) -> Vec<Standing<'a>> {
        let nodes = &self.outlines[index].nodes;
        let mut standings = vec![Standing::default()];
        for (at, node) in nodes.iter().enumerate().skip(1) {
            let mut standing = Standing { is_key: false, ..standings[node.parent] };
            let labels = match node.name {
                "locals" | "terraform" => Some(0),
                name if among("variable output module provider", name) => Some(1),
                name => among("resource data ephemeral", name).then_some(2),
            };
            if node.name.is_empty() {
                if standing.depth == 0 {
                    standing.body = at;
                    if standing.keyword == "variable" && node.marked {
                        self.follow(Holder::Variable(standing.label), None, standing.label);
                    }
                }
            } else if let Some(labels) = labels.filter(|_| standing.keyword.is_empty() && standing.depth == 0) {
                (standing.keyword, standing.labels) = (node.name, labels);
            } else if standing.labels > 0 {
                standing.labels -= 1;
                standing.label = if standing.label.is_empty() { node.name } else { standing.label };
            } else {
                standing.argument(node.name, nodes[node.parent].marked, index, at);
            }
            standings.push(standing);
        }
        standings
    }

    /// Marks a value as secret or, given an attribute, that attribute of what it refers to.
    fn take(&mut self, index: usize, at: usize, name: &'a str, wanted: Option<&'a str>) {
        match &self.outlines[index].values[at] {
            (_, Value::Literal(span)) => self.found[index].push(Secret { span: span.clone(), name }),
            (node, Value::Reference(reference, attribute)) => {
                let holder = match reference.split_once('.') {
                    Some(("var", variable)) => Holder::Variable(variable),
                    Some(("local", local)) => Holder::Local(local),
                    Some((_, "value")) => Holder::Each(index, self.standings[index][*node].body),
                    _ => return,
                };
                // `secrets = var.secrets` hands on names as well as values. They are told apart where they stand.
                let is_judged_there = secrets::hint(reference) == Hint::Secret && secrets::hint(name) == Hint::Secret;
                if !is_judged_there || wanted.or(*attribute).is_some() {
                    self.follow(holder, wanted.or(*attribute), name);
                }
            }
        }
    }

    fn follow(&mut self, holder: Holder<'a>, attribute: Option<&'a str>, name: &'a str) {
        let followed = self.followed.entry(holder).or_default();
        let attribute = attribute.filter(|_| followed.len() < ATTRIBUTES);
        if !followed.contains(&None) && !followed.contains(&attribute) {
            followed.push(attribute);
            self.pending.push((holder, attribute, name));
        }
    }

    fn keys_within_holder(&self, index: usize, node: usize) -> impl Iterator<Item = &'a str> {
        let nodes = &self.outlines[index].nodes;
        let top = self.standings[index][node].holder.map_or(0, |(_, top)| top);
        let above = std::iter::successors(Some(node), |&node| Some(nodes[node].parent));
        above
            .take(LEVELS)
            .take_while(move |&node| node > top)
            .map(|node| nodes[node].name)
            .filter(|key| !key.is_empty())
    }
}

impl<'a> Standing<'a> {
    /// Goes down to an argument, a key or a nested block, in braces that may be `marked` as holding a secret.
    fn argument(&mut self, name: &'a str, marked: bool, index: usize, node: usize) {
        self.depth += 1;
        let is_first = self.depth == 1;
        let is_declared = is_first && matches!((self.keyword, name), ("variable", "default") | ("output", "value"));
        let holder = match (self.keyword, name) {
            _ if !is_first => None,
            ("variable", "default") => Some(Holder::Variable(self.label)),
            ("locals", _) => Some(Holder::Local(name)),
            (_, "for_each") => Some(Holder::Each(index, self.body)),
            ("" | "module", _) => Some(Holder::Variable(name)),
            _ => None,
        };
        self.holder = holder.map(|holder| (holder, node)).or(self.holder);

        let stores = among("resource ephemeral", self.keyword) && secrets::stores_a_secret(self.label);
        let called = if is_declared { self.label } else { name };
        match secrets::hint(called) {
            Hint::Secret => self.secret = Some(called),
            _ if secrets::is_payload(name) && (marked || stores) => self.secret = Some(called),
            Hint::Harmless => self.secret = None,
            Hint::Key => (self.is_key, self.secret) = (true, self.secret.and(Some(called))),
            // A key is one value. Braces under such a name are the entry that the key picks.
            Hint::None if self.secret.is_some_and(|above| above.ends_with("_key")) && !secrets::is_payload(name) => {
                self.secret = None
            }
            Hint::None => {}
        }
    }
}
