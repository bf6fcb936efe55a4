//! Every instance of a configuration, found by its type, its name or its ID.

use rustc_hash::FxHashMap;

use super::answers::Answers;
use super::facts::{ids, names};
use crate::config::{Config, Decl, DeclKind, NodeId, Version};
use crate::eval::{Arg, Evaluator, InstanceId, Likeness, Object, Term, Value};
use crate::graph::Graph;
use crate::sorting::Arrange;

/// What an ID or a name denotes.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Thing {
    /// A managed resource or, if none is in view, the first data source that looks it up.
    Instance(InstanceId),
    /// Known only by the value that denotes it.
    Outside(Value),
}

impl Thing {
    pub fn instance(&self) -> Option<InstanceId> {
        if let Self::Instance(id) = self { Some(*id) } else { None }
    }
}

/// What `try(a, …)` or `coalesce(a, …)` stands for when `a` is something that a provider computes, and so is there.
pub(super) fn meant(value: &Value) -> &Value {
    let computed = |value: &Value| match value.term() {
        Some(Term::Get(source, _)) if let Some(Term::Apply(name, _)) = source.term() => {
            name.ends_with("_client_config")
        }
        _ => value.attribute().is_some(),
    };
    match value.term() {
        Some(Term::Apply(name, arguments)) if ["try", "coalesce", "tostring", "lower"].contains(&name.as_str()) => {
            arguments
                .iter()
                .find(|it| name != "coalesce" || !it.is_null() && it.as_str() != Some(""))
                .map(meant)
                .filter(|first| computed(first))
                .unwrap_or(value)
        }
        _ => value,
    }
}

pub struct Estate<'a> {
    pub config: &'a Config<'a>,
    pub graph: &'a Graph,
    pub eval: &'a Evaluator<'a>,
    pub version: Version,
    /// Resources, data sources and ephemeral resources, in the order of the text.
    pub all: Vec<InstanceId>,
    by_type: FxHashMap<&'a str, Vec<InstanceId>>,
    /// By kind, then by name in lower case.
    pub(super) by_name: FxHashMap<&'a str, FxHashMap<Value, Vec<InstanceId>>>,
    azapi: FxHashMap<InstanceId, &'static str>,
    looked_up: Answers<InstanceId, InstanceId>,
    pub(super) spellings: Answers<Value, Option<super::ids::Spelled>>,
    pub(super) relations: super::endpoints::Relations<'a>,
    pub(super) order: super::order::Memory,
    pub(super) crowds: super::places::Crowds,
}

impl<'a> Estate<'a> {
    pub fn new(eval: &'a Evaluator<'a>, graph: &'a Graph, version: Version) -> Self {
        let config = eval.config;
        eval.expect_all();
        let (all, by_type, by_name, azapi) = Default::default();
        let mut estate = Self {
            config,
            graph,
            eval,
            version,
            all,
            by_type,
            by_name,
            azapi,
            looked_up: Answers::default(),
            spellings: Answers::default(),
            relations: super::endpoints::Relations::default(),
            order: super::order::Memory::default(),
            crowds: super::places::Crowds::default(),
        };
        for scope in config.scope_ids() {
            let frames = eval.frames(scope);
            for node in config.nodes_in(scope).filter(|&node| config.decl(node).kind.is_resource()) {
                frames.iter().flat_map(|&frame| eval.instances_in(frame, node)).for_each(|id| estate.add(id));
            }
        }
        estate.relations = estate.relate();
        estate
    }

    fn add(&mut self, id: InstanceId) {
        let decl @ &Decl { type_name, .. } = self.decl(id);
        if type_name == "azapi_resource" {
            self.azapi.extend(
                self.get(id, "type").value.pieces()[0].as_str().and_then(ids::azapi_kind).map(|kind| (id, kind)),
            );
        }
        self.all.push(id);
        self.by_type.entry(type_name).or_default().push(id);
        let name = self.name(id).value;
        if matches!(name, Value::String(_) | Value::Template(_) | Value::Symbol(_))
            && !names::is_generator(decl.provider())
        {
            let kind = self.kind(id);
            self.by_name.entry(kind).or_default().entry(name.folded()).or_default().push(id);
        }
    }

    pub fn node(&self, id: InstanceId) -> NodeId {
        self.eval.node_of(id)
    }

    /// A node's instances among some that are in the order of their nodes.
    pub(super) fn instances_among(&self, node: NodeId, among: &[InstanceId]) -> impl Iterator<Item = InstanceId> {
        let start = among.partition_point(|&id| self.node(id) < node);
        among[start..].iter().copied().take_while(move |&id| self.node(id) == node)
    }

    pub fn decl(&self, id: InstanceId) -> &'a Decl<'a> {
        self.config.decl(self.node(id))
    }

    pub fn object(&self, id: InstanceId) -> Object<'a> {
        self.eval.object(id)
    }

    pub fn get(&self, id: InstanceId, path: &str) -> Arg<'a> {
        self.object(id).get(path)
    }

    pub fn is_managed(&self, id: InstanceId) -> bool {
        self.decl(id).kind == DeclKind::Resource
    }

    pub fn is_azapi(&self, id: InstanceId) -> bool {
        self.azapi.contains_key(&id)
    }

    /// The type of resource that an instance is or looks up; for `azapi_resource`, azurerm's name for it.
    pub fn kind(&self, id: InstanceId) -> &'a str {
        self.azapi.get(&id).copied().unwrap_or_else(|| names::looks_up(self.decl(id).type_name))
    }

    /// The argument that gives an instance its name in the cloud.
    pub fn name(&self, id: InstanceId) -> Arg<'a> {
        self.get(id, names::identity(self.decl(id).type_name))
    }

    /// Resources and data sources of exactly this type.
    pub fn of_type(&self, type_name: &str) -> &[InstanceId] {
        self.by_type.get(type_name).map_or(&[], Vec::as_slice)
    }

    /// Managed resources of an azurerm type, given without its prefix.
    pub fn managed(&self, short: &str) -> impl Iterator<Item = InstanceId> + use<'_, 'a> {
        self.of_type(&format!("azurerm_{short}")).iter().copied().filter(|&id| self.is_managed(id))
    }

    /// `azapi_resource`s that stand for an azurerm type.
    pub fn written_in_azapi(&self, kind: &'static str) -> impl Iterator<Item = InstanceId> + use<'_, 'a> {
        self.of_type("azapi_resource").iter().copied().filter(move |&id| self.is_managed(id) && self.kind(id) == kind)
    }

    /// Resources and data sources of a kind that have a name, in the order of their nodes.
    pub fn called(&self, kind: &str, name: &Value) -> &[InstanceId] {
        self.by_name.get(kind).and_then(|names| names.get(&name.folded())).map_or(&[], Vec::as_slice)
    }

    /// What an ID or a URI denotes.
    pub fn thing(&self, id: &Value) -> Thing {
        let id = meant(id);
        let own = |name: &str| {
            [
                "id",
                "versionless_id",
                "versionless_secret_id",
                "resource_id",
                "resource_versionless_id",
                "resource_manager_id",
                "vault_uri",
                "vaultUri",
                "url",
            ]
            .contains(&name)
        };
        let direct = id.attribute().filter(|(_, first)| {
            id.last_name().is_some_and(|last| own(last) && (last == *first || *first == "output"))
        });
        match direct.map(|(instance, _)| instance).or_else(|| Some(self.spelled(id)?.target)) {
            Some(instance) => Thing::Instance(self.canonical(instance)),
            None => Thing::Outside(id.folded()),
        }
    }

    /// What one of a resource's arguments denotes, be it an ID or, ending in `_name`, the name of a `kind`.
    pub fn linked(&self, user: InstanceId, arguments: &[&str], kind: &str) -> Option<(Thing, Arg<'a>)> {
        let (argument, arg) =
            arguments.iter().map(|argument| (argument, self.get(user, argument))).find(|(_, arg)| arg.is_set())?;
        Some((if argument.ends_with("_name") { self.named(user, &arg, kind) } else { self.thing(&arg.value) }, arg))
    }

    /// What a name denotes, from where a resource stands.
    pub fn named(&self, user: InstanceId, name: &Arg<'a>, kind: &str) -> Thing {
        let namesakes = self.called(kind, &name.value);
        let plain = namesakes.is_empty() || namesakes.len() == 1 && names::is_global(kind);
        let mut candidates = if plain { namesakes.to_vec() } else { self.read_among(user, name, namesakes) };
        if candidates.is_empty() {
            candidates = self.nearest(user, namesakes);
            candidates.retain(|&id| self.same_place(user, id) != Likeness::Different);
        }
        if candidates.len() > 1 {
            candidates.arrange_by_key(|&id| {
                (
                    self.same_place(user, id) != Likeness::Same,
                    self.eval.instance(id).frame != self.eval.instance(user).frame,
                )
            });
        }
        candidates
            .first()
            .map_or_else(|| Thing::Outside(name.value.folded()), |&id| Thing::Instance(self.canonical(id)))
    }

    /// The managed resource that a data source looks up, else the first data source that looks up the same.
    pub fn canonical(&self, id: InstanceId) -> InstanceId {
        if self.is_managed(id) { id } else { self.looked_up.ask(id, id, || self.look_up(id)) }
    }

    fn look_up(&self, id: InstanceId) -> InstanceId {
        let namesakes = self.nearest(id, self.called(self.kind(id), &self.name(id).value));
        let global = names::is_global(self.kind(id));
        let fits = |managed, likeness| {
            namesakes
                .iter()
                .copied()
                .find(|&other| self.is_managed(other) == managed && (global || self.same_place(id, other) == likeness))
        };
        fits(true, Likeness::Same)
            .or_else(|| fits(true, Likeness::Unknown))
            .or_else(|| fits(false, Likeness::Same))
            .unwrap_or(id)
    }

    /// The `provider` block that serves an instance, if one is written.
    pub fn provider(&self, id: InstanceId) -> Option<Object<'a>> {
        let provider = self.config.provider_of(self.node(id))?;
        Some(self.object(*self.eval.instances(provider).first()?))
    }
}
