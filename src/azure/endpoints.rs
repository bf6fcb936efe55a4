//! Private endpoints, and what is attached to each host and zone.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::estate::{Estate, Thing};
use crate::eval::{Arg, InstanceId, Object, Value};

const ZONE: &str = "azurerm_private_dns_zone";

/// Who points at whom.
#[derive(Default)]
pub(super) struct Relations<'a> {
    /// By target.
    endpoints: FxHashMap<Thing, Vec<Endpoint<'a>>>,
    targets: Vec<Thing>,
    /// A records, by endpoint.
    pub records: FxHashMap<InstanceId, Vec<InstanceId>>,
    /// Network links, by zone.
    pub links: FxHashMap<Thing, Rc<Vec<InstanceId>>>,
    /// By zone and network.
    pub link_between: FxHashMap<(Thing, InstanceId), InstanceId>,
    pub network_rules: FxHashMap<Thing, InstanceId>,
    /// Some link names a zone that cannot be told.
    pub unplaced_links: bool,
    /// Zones with an A record whose address cannot be traced to an endpoint.
    pub untraced: FxHashSet<Thing>,
    /// What the endpoints whose target is out of view open, in lower case; `None` for a name that is unknown.
    stray: FxHashSet<Option<String>>,
}

#[derive(Clone)]
pub struct Endpoint<'a> {
    /// For a `private_endpoint {}` block, the resource that holds it.
    pub id: InstanceId,
    pub inline: bool,
    pub block: Object<'a>,
    pub target: Thing,
    pub target_arg: Arg<'a>,
    pub subresources: Arg<'a>,
}

impl Endpoint<'_> {
    /// Whether it opens a service. `None` where that cannot be told.
    pub fn opens(&self, service: &str) -> Option<bool> {
        let names = self.subresources.elements();
        let known = !names.is_empty() && names.iter().all(|name| name.value.as_str().is_some());
        if names.iter().any(|name| name.is(service)) { Some(true) } else { known.then_some(false) }
    }
}

impl<'a> Estate<'a> {
    pub(super) fn relate(&self) -> Relations<'a> {
        let mut relations = Relations::default();
        let standalone = self
            .managed("private_endpoint")
            .chain(self.managed("private_link_endpoint"))
            .chain(self.written_in_azapi("azurerm_private_endpoint"));
        let holders = self.managed("key_vault").chain(self.managed("storage_account"));
        let inline =
            holders.flat_map(|id| self.object(id).blocks("private_endpoint").into_iter().map(move |it| (id, Some(it))));
        for (id, inline) in standalone.map(|id| (id, None)).chain(inline) {
            let endpoint = self.endpoint(id, inline);
            let Endpoint { target, subresources, .. } = &endpoint;
            if target.instance().is_none() {
                relations.stray.extend(
                    subresources.elements().iter().map(|name| name.value.as_str().map(str::to_ascii_lowercase)),
                );
            }
            let known = relations.endpoints.entry(target.clone()).or_default();
            relations.targets.extend(known.is_empty().then(|| target.clone()));
            known.push(endpoint);
        }
        for record in self.managed("private_dns_a_record") {
            let endpoints = self.registered_by(record, &relations);
            if endpoints.is_empty()
                && self.get(record, "records").elements().iter().all(|it| it.value.attribute().is_none())
            {
                relations.untraced.extend(self.zone_of(record).map(|(zone, _)| zone));
            }
            endpoints.into_iter().for_each(|endpoint| relations.records.entry(endpoint).or_default().push(record));
        }
        for link in self.managed("private_dns_zone_virtual_network_link") {
            let zone = self.linked(link, &["private_dns_zone_id", "private_dns_zone_name"], ZONE);
            let zone = zone.map_or_else(|| Thing::Outside(Value::unknown()), |(zone, _)| zone);
            if let Some(network) = self.thing(&self.get(link, "virtual_network_id").value).instance() {
                relations.link_between.entry((zone.clone(), network)).or_insert(link);
            }
            Rc::make_mut(relations.links.entry(zone).or_default()).push(link);
        }
        relations.unplaced_links =
            relations.links.keys().any(|zone| matches!(zone, Thing::Outside(value) if !value.is_known()));
        for rules in self.managed("storage_account_network_rules") {
            let account =
                self.linked(rules, &["storage_account_id", "storage_account_name"], "azurerm_storage_account");
            relations.network_rules.extend(account.map(|(account, _)| (account, rules)));
        }
        relations
    }

    /// An endpoint's resource, or a host and one of its `private_endpoint {}` blocks.
    fn endpoint(&self, id: InstanceId, nested: Option<Object<'a>>) -> Endpoint<'a> {
        let (inline, block) = (nested.is_some(), nested.unwrap_or_else(|| self.object(id)));
        let [target, subresources] = match self.is_azapi(id) {
            true => [
                "body.properties.privateLinkServiceConnections.properties.privateLinkServiceId",
                "body.properties.privateLinkServiceConnections.properties.groupIds",
            ],
            false => [
                "private_service_connection.private_connection_resource_id",
                "private_service_connection.subresource_names",
            ],
        };
        let (target_arg, subresources) = (block.get(target), block.get(subresources));
        let target = if inline { Thing::Instance(id) } else { self.thing(&target_arg.value) };
        Endpoint { id, inline, block, target, target_arg, subresources }
    }

    /// The endpoint that an instance of an endpoint's block is.
    pub fn endpoint_at(&self, id: InstanceId) -> Endpoint<'a> {
        self.endpoint(id, None)
    }

    /// Whether some endpoint whose target is out of view may open a service.
    pub fn has_stray_endpoint(&self, service: &str) -> bool {
        let stray = &self.relations.stray;
        stray.contains(&None) || stray.contains(&Some(service.to_ascii_lowercase()))
    }

    /// Everything that some endpoint leads to, in the order of the text.
    pub fn endpoint_targets(&self) -> &[Thing] {
        &self.relations.targets
    }

    pub fn endpoints_of(&self, target: &Thing) -> &[Endpoint<'a>] {
        self.relations.endpoints.get(target).map_or(&[], Vec::as_slice)
    }

    pub fn endpoints(&self) -> impl Iterator<Item = &Endpoint<'a>> {
        self.endpoint_targets().iter().flat_map(|target| self.endpoints_of(target))
    }

    /// The endpoints whose address an A record holds: by its value, perhaps through a lookup, else by its name.
    fn registered_by(&self, record: InstanceId, relations: &Relations<'_>) -> Vec<InstanceId> {
        let mut found = Vec::new();
        let mut pending = vec![self.get(record, "records").value];
        for _ in 0..3 {
            for value in std::mem::take(&mut pending) {
                value.walk(&mut |part| match part.attribute().map(|(id, _)| self.canonical(id)) {
                    Some(id) if self.kind(id) == "azurerm_private_endpoint" && !found.contains(&id) => found.push(id),
                    Some(id) if !self.is_managed(id) => pending.push(self.name(id).value),
                    _ => {}
                });
            }
        }
        if found.is_empty() {
            let name = self.name(record).value;
            let hosts = self
                .by_name
                .keys()
                .flat_map(|kind| self.called(kind, &name))
                .filter_map(|&id| relations.endpoints.get(&Thing::Instance(id)));
            found.extend(
                hosts
                    .flatten()
                    .filter(|endpoint| !endpoint.inline && endpoint.block.blocks("private_dns_zone_group").is_empty())
                    .map(|endpoint| endpoint.id),
            );
        }
        found
    }
}
