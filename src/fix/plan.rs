//! One remedy's intentions, as operations on the text.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Refused;
use super::move_out::Access;
use super::ops::Op;
use super::text::Texts;
use crate::azure::Estate;
use crate::config::{Config, Decl, DeclKind, NodeId, ScopeId, Version};
use crate::eval::Evaluator;
use crate::graph::Graph;
use crate::rules::{Intent, Results};
use crate::source::Span;

/// What planning needs of an analysis. One serves any number of plans.
pub(super) struct Planner<'a> {
    pub config: &'a Config<'a>,
    pub graph: &'a Graph,
    pub eval: &'a Evaluator<'a>,
    pub texts: Texts<'a>,
    pub results: &'a Results<'a>,
    estate: OnceCell<Estate<'a>>,
    pub access: OnceCell<Access<'a>>,
    /// The remedies that many findings share, each planned once.
    shared: RefCell<Vec<(Vec<Intent>, Outcome)>>,
    /// The block for whose sake each new name was given, so that plans can be carried out together.
    claims: RefCell<FxHashMap<NewName, Span>>,
}

type Outcome = Result<Rc<Steps>, Refused>;

/// A new block's module, type and name.
type NewName = (usize, String, String);

/// A planned remedy.
#[derive(Debug, Clone, Default)]
pub(super) struct Steps {
    pub ops: Vec<Op>,
    /// Full addresses that change, old and new.
    pub renames: Vec<(String, String)>,
    pub upgrade: Option<Version>,
    /// What it turned out to cost, beyond what the remedy said. Anything here makes it need review.
    pub costs: Vec<String>,
}

pub(super) struct Plan<'p, 'a> {
    planner: &'p Planner<'a>,
    pub steps: Steps,
    pushed: FxHashSet<Op>,
    named: FxHashSet<NewName>,
}

impl<'a> std::ops::Deref for Plan<'_, 'a> {
    type Target = Planner<'a>;

    fn deref(&self) -> &Planner<'a> {
        self.planner
    }
}

impl<'a> Planner<'a> {
    pub fn new(results: &'a Results<'a>, eval: &'a Evaluator<'a>) -> Self {
        Self {
            config: &results.config,
            graph: &results.graph,
            eval,
            texts: Texts::new(&results.config),
            results,
            estate: OnceCell::new(),
            access: OnceCell::new(),
            shared: RefCell::default(),
            claims: RefCell::default(),
        }
    }

    pub fn plan(&self, intents: &[Intent]) -> Outcome {
        if let Some((_, known)) = self.shared.borrow().iter().find(|(shared, _)| shared == intents) {
            return known.clone();
        }
        let outcome = self.plan_anew(intents);
        if intents.iter().any(|intent| matches!(intent, Intent::All(_))) {
            self.shared.borrow_mut().push((intents.to_vec(), outcome.clone()));
        }
        outcome
    }

    fn plan_anew(&self, intents: &[Intent]) -> Outcome {
        let mut plan =
            Plan { planner: self, steps: Steps::default(), pushed: FxHashSet::default(), named: FxHashSet::default() };
        intents.iter().try_for_each(|intent| plan.intend(intent))?;
        plan.steps.ops.iter().try_for_each(|op| self.texts.check_editable(op.footprint()))?;
        Ok(plan.steps.into())
    }

    pub fn decl(&self, node: NodeId) -> &'a Decl<'a> {
        self.config.decl(node)
    }

    /// The line that chooses a node's provider, or nothing, for a block that must use the same one.
    pub fn provider_line(&self, node: NodeId) -> String {
        let chosen = self.config.decl(node).body().attribute("provider");
        chosen.map(|it| format!("{}\n", self.texts.at(it.span))).unwrap_or_default()
    }

    /// A node's address, as code in a sentence.
    pub fn say(&self, node: NodeId) -> String {
        format!("`{}`", self.config.address(node))
    }
}

impl<'p, 'a> Plan<'p, 'a> {
    pub fn estate(&self) -> &'p Estate<'a> {
        self.planner.estate.get_or_init(|| Estate::new(self.eval, self.graph, self.results.choice.version))
    }

    fn intend(&mut self, intent: &Intent) -> Result<(), Refused> {
        match intent.clone() {
            Intent::WaitFor { user, target } => self.wait_for(user, target)?,
            Intent::Refer { at, text } => self.push(Op::Replace { at, text: self.expression(at, &text) }),
            Intent::ReferAcross { user, at, to } => self.refer_across(user, at, &to)?,
            Intent::UseResource { data, resource } => self.use_resource(data, resource)?,
            Intent::Replace { at, text } => self.push(Op::Replace { at, text }),
            Intent::Remove { at } => self.remove(at),
            Intent::RemoveItem { argument, item } => self.remove_item(argument, item),
            Intent::Set { block, path, value } => self.push(Op::Set { block, path, value }),
            Intent::Append { block, path, item } => {
                let item = if item.starts_with('"') { item } else { self.address_in_list(block, &item) };
                self.push(Op::Append { block, path, item });
            }
            Intent::AddItem { after, item } => self.push(Op::AddItem { after, item }),
            Intent::AddNested { block, text } => self.push(Op::Nested { block, text }),
            Intent::AddBlock { after, text } => self.push(Op::After { anchor: after, text }),
            Intent::Upgrade { to } => self.upgrade(to)?,
            Intent::Require { node, source, version } => self.require(self.config.scope_of(node), source, version)?,
            Intent::MoveOut { parent, inline, import } => self.move_out(parent, inline, import)?,
            Intent::All(intents) => intents.iter().try_for_each(|intent| self.intend(intent))?,
            Intent::ExpandEndpoints { host } => self.expand_endpoints(host)?,
            Intent::ToAzapi { host } => self.rewrite_in_azapi(host)?,
            Intent::AddZoneGroup { endpoint, zone } => self.add_zone_group(endpoint, &zone)?,
            Intent::ReplaceRecords { endpoint, records } => self.replace_records(endpoint, &records)?,
            Intent::AddZoneLink { zone, network } => self.add_zone_link(&zone, &network)?,
            Intent::AddEndpoint { like, subresource } => self.add_endpoint(like, &subresource)?,
            Intent::SplitEndpoint { endpoint } => self.split_endpoint(endpoint)?,
        }
        Ok(())
    }

    pub fn push(&mut self, op: Op) {
        if self.pushed.insert(op.clone()) {
            self.steps.ops.push(op);
        }
    }

    /// Removes an argument or a block, and leaves its comments where it stood.
    pub fn remove(&mut self, at: Span) {
        self.push(Op::Remove {
            at,
            keep: self.texts.comments(at).into_iter().map(|comment| self.texts.at(comment).to_owned()).collect(),
        });
    }

    fn remove_item(&mut self, argument: Span, item: Span) {
        let others = [Span { end: item.start, ..argument }, Span { start: item.end, ..argument }];
        let words = others.iter().flat_map(|&part| crate::source::lexer::Lexer::new(self.texts.at(part)));
        let is_last = words
            .filter(|(token, _)| matches!(token, crate::source::lexer::Token::Word | crate::source::lexer::Token::Text))
            .count()
            == 1;
        if is_last { self.remove(argument) } else { self.push(Op::RemoveItem { item }) }
    }

    /// A reference as the file that it goes into spells one.
    pub fn expression(&self, at: Span, text: &str) -> String {
        if !self.texts.is_legacy(at.file) {
            return text.to_owned();
        }
        let indexed = text.split_once('[').and_then(|(before, rest)| Some((before, rest.split_once(']')?)));
        match indexed {
            Some((before, (index, after))) if index.parse::<u32>().is_ok() && !after.is_empty() => {
                format!("\"${{{before}.{index}{after}}}\"")
            }
            Some((before, ("count.index", after))) => format!("\"${{element({before}.*{after}, count.index)}}\""),
            _ => format!("\"${{{text}}}\""),
        }
    }

    /// An element of `depends_on` or `ignore_changes`, which Terraform 0.11 puts in quotes.
    pub fn address_in_list(&self, at: Span, address: &str) -> String {
        if self.texts.is_legacy(at.file) { format!("\"{address}\"") } else { address.to_owned() }
    }

    /// A name for a new block in the module of `owner`, which neither that module nor another owner's plan has.
    pub fn fresh_name(&mut self, owner: NodeId, kind: DeclKind, type_name: &str, wanted: &str) -> String {
        let words: Vec<&str> =
            wanted.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let base = words.join("_");
        let base = if base.starts_with(char::is_alphabetic) { base } else { format!("_{base}") };
        let (scope, owner) = (self.config.scope_of(owner), self.decl(owner).span);
        let key = |name: &String| (self.config.scope(scope).module, type_name.to_owned(), name.clone());
        let free = |name: &String| {
            let key = key(name);
            self.config.find(scope, (kind, type_name, name)).is_none()
                && !self.named.contains(&key)
                && *self.claims.borrow_mut().entry(key).or_insert(owner) == owner
        };
        let name = std::iter::once(base.clone())
            .chain((2..).map(|number| format!("{base}_{number}")))
            .find(free)
            .unwrap_or(base);
        let key = key(&name);
        self.named.insert(key);
        name
    }

    /// Adds a variable or an output after the module's last one, or after its last block.
    pub fn declare(&mut self, scope: ScopeId, kind: &str, text: String) -> Result<(), Refused> {
        let module = self.config.module(scope);
        let editable = || module.blocks().filter(|block| self.texts.check_editable(block.span).is_ok());
        let last = editable().filter(|block| block.kind == kind).last().or_else(|| editable().last());
        let anchor = last.ok_or_else(|| format!("The module in {} cannot be edited.", module.folder))?.span;
        self.push(Op::After { anchor, text });
        Ok(())
    }
}
