//! Whether two resources are in the same place: under the same parents, in the same subscription.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::answers::Answers;
use super::estate::{Estate, Thing};
use crate::eval::{Arg, InstanceId, Likeness, Object, Value};
use crate::sorting::Arrange;

/// Namesakes that are compared one by one, at most.
const FEW: usize = 16;

/// Namesakes that an ID is tried against, at most.
const LIKELIEST: usize = 128;

/// Many namesakes, by the argument that best tells them apart.
#[derive(Default)]
struct Crowd {
    argument: String,
    by_value: ByValue,
}

type ByValue = FxHashMap<Value, Vec<InstanceId>>;

/// By the first of each crowd.
#[derive(Default)]
pub(super) struct Crowds {
    by_argument: Answers<InstanceId, Rc<Crowd>>,
    by_parent: Answers<InstanceId, Rc<ByValue>>,
}

/// Two places are the same only if every part of them is.
pub(super) fn both(a: Likeness, b: Likeness) -> Likeness {
    if a == Likeness::Same || b == Likeness::Different { b } else { a }
}

impl<'a> Estate<'a> {
    /// The few of many namesakes that a resource can mean, such as one `default` subnet of a thousand.
    pub(super) fn nearest(&self, user: InstanceId, namesakes: &[InstanceId]) -> Vec<InstanceId> {
        if namesakes.len() <= FEW {
            return namesakes.to_vec();
        }
        let crowd = self.crowds.by_argument.ask(namesakes[0], Rc::default(), || Rc::new(self.crowd(namesakes)));
        let beside = crowd.by_value.get(&self.place_value(user, &crowd.argument)).map_or(namesakes, Vec::as_slice);
        // They are listed module by module, so those of the user's own module stand together.
        let scope = |id| self.config.scope_of(self.node(id));
        let start = beside.partition_point(|&id| scope(id) < scope(user)).min(beside.len().saturating_sub(FEW));
        beside[start..].iter().take(FEW).copied().collect()
    }

    /// The managed resources of a kind and a name. Of many, those that lie under a parent with one of these names lead.
    pub(super) fn made_under(&self, kind: &str, name: &Value, parents: &[Value]) -> Vec<InstanceId> {
        let namesakes = self.called(kind, name);
        let index = (namesakes.len() > FEW)
            .then(|| self.crowds.by_parent.ask(namesakes[0], Rc::default(), || Rc::new(self.by_parent(namesakes))));
        let mut siblings: Vec<&Vec<InstanceId>> =
            parents.iter().filter_map(|parent| index.as_ref()?.get(&parent.folded())).collect();
        siblings.arrange_by_key(|siblings| siblings.len());
        let likeliest = siblings.into_iter().flatten().chain(namesakes).copied();
        likeliest.filter(|&id| self.is_managed(id)).take(LIKELIEST).collect()
    }

    /// Those of some namesakes that one of a resource's arguments reads.
    pub(super) fn read_among(&self, user: InstanceId, arg: &Arg<'a>, namesakes: &[InstanceId]) -> Vec<InstanceId> {
        let mut sources = self.graph.sources(self.config, self.node(user), arg.span);
        sources.arrange();
        sources.dedup();
        sources.into_iter().flat_map(|source| self.instances_among(source, namesakes)).collect()
    }

    fn by_parent(&self, namesakes: &[InstanceId]) -> ByValue {
        let mut by_parent = ByValue::default();
        for &id in namesakes.iter().filter(|&&id| self.is_managed(id)) {
            let subscription = self.provider(id).map(|provider| provider.get("subscription_id").value);
            for parent in self.parent_arguments(id).map(|argument| self.get(id, argument).value).chain(subscription) {
                by_parent.entry(self.name_behind(parent)).or_default().push(id);
            }
        }
        by_parent
    }

    /// The name of what an ID denotes, else the value itself, in lower case.
    fn name_behind(&self, value: Value) -> Value {
        self.thing(&value).instance().map_or(value, |id| self.name(id).value).folded()
    }

    fn place_value(&self, id: InstanceId, argument: &str) -> Value {
        self.get(id, argument).value.folded()
    }

    fn crowd(&self, namesakes: &[InstanceId]) -> Crowd {
        let by = |argument: &str| {
            let mut by_value = ByValue::default();
            namesakes.iter().for_each(|&id| by_value.entry(self.place_value(id, argument)).or_default().push(id));
            Crowd { argument: argument.to_owned(), by_value }
        };
        let crowd = self.parent_arguments(namesakes[0]).map(by).max_by_key(|crowd| crowd.by_value.len());
        crowd.unwrap_or_else(|| by(""))
    }

    fn parent_arguments(&self, id: InstanceId) -> impl Iterator<Item = &'a str> + use<'a> {
        // Google's names are unique only in a location, and Azure's only in a group.
        let located = self.decl(id).type_name.starts_with("google_");
        self.decl(id).body().attributes.iter().map(|attribute| attribute.name.as_str()).filter(move |name| {
            (name.ends_with("_name")
                || name.ends_with("_id")
                || located && *name == "location"
                || ["project", "region", "zone", "instance"].contains(name))
                && !["sku_name", "display_name", "tenant_id"].contains(name)
        })
    }

    /// Whether two resources agree on every parent that both state, and on their subscription.
    pub fn same_place(&self, a: InstanceId, b: InstanceId) -> Likeness {
        let (own, other) = (self.object(a), self.object(b));
        let mut verdict = both(self.same_provider(a, b), self.same_account(&own, b));
        if verdict == Likeness::Different || self.arm_type(a).zip(self.arm_type(b)).is_some_and(|(x, y)| x != y) {
            return Likeness::Different;
        }
        for name in self.parent_arguments(b).filter(|name| self.decl(a).body().get(name).is_some()) {
            let (x, y) = (own.get(name).value.folded(), other.get(name).value.folded());
            let likeness = match x.compare(&y) {
                _ if x.is_null() || y.is_null() => Likeness::Same,
                // What is being made here cannot already have its ID in a variable.
                Likeness::Unknown | Likeness::Different if name.ends_with("_id") => {
                    match (self.thing(&x), self.thing(&y)) {
                        (x, y) if x == y => Likeness::Same,
                        (Thing::Outside(x), Thing::Outside(y)) => x.compare(&y),
                        _ => Likeness::Different,
                    }
                }
                likeness => likeness,
            };
            verdict = both(verdict, likeness);
        }
        verdict
    }

    /// An azapi resource's type, without its API version.
    fn arm_type(&self, id: InstanceId) -> Option<String> {
        let written = (self.decl(id).type_name == "azapi_resource").then(|| self.get(id, "type").value)?;
        Some(written.pieces()[0].as_str()?.split_once('@')?.0.to_ascii_lowercase())
    }

    /// Whether a block states the storage account that `object` is in. One may give its name and the other its ID.
    pub(super) fn same_account(&self, block: &Object<'a>, object: InstanceId) -> Likeness {
        let name = |block: &Object<'a>| {
            let given = block.first_of(&["storage_account_name", "account_name", "storage_account_id"])?.value;
            Some(self.name_behind(given))
        };
        if !self.kind(object).starts_with("azurerm_storage_") {
            return Likeness::Same;
        }
        let is_id =
            |value: &Value| value.pieces().iter().any(|piece| piece.as_str().is_some_and(|text| text.contains('/')));
        match name(&self.object(object)).zip(name(block)) {
            Some((x, y)) if is_id(&x) != is_id(&y) => Likeness::Unknown,
            names => names.map_or(Likeness::Same, |(x, y)| x.compare(&y)),
        }
    }

    /// Whether two resources' provider configurations lead to the same subscription, account or project.
    pub fn same_provider(&self, a: InstanceId, b: InstanceId) -> Likeness {
        match (self.config.provider_of(self.node(a)), self.config.provider_of(self.node(b))) {
            (x, y) if x == y => Likeness::Same,
            _ if self.decl(a).provider() != self.decl(b).provider() => Likeness::Same,
            _ => self.provider(a).zip(self.provider(b)).map_or(Likeness::Unknown, |(x, y)| {
                let compare = |path: &str| match (x.get(path).value, y.get(path).value) {
                    (x, y) if x.is_null() != y.is_null() => Likeness::Unknown,
                    (x, y) => x.compare(&y),
                };
                let places = ["subscription_id", "project", "region"].map(compare);
                // Other credentials may or may not lead to the same account.
                let credentials = ["profile", "assume_role.role_arn", "config_context", "host"].map(compare);
                let surely = |likeness| if likeness == Likeness::Same { likeness } else { Likeness::Unknown };
                places.into_iter().chain(credentials.map(surely)).fold(Likeness::Same, both)
            }),
        }
    }
}
