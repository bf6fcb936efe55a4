//! How an endpoint's name comes to resolve: its zones, its records and the zones' links.

use std::rc::Rc;

use super::endpoints::Endpoint;
use super::estate::{Estate, Thing};
use super::facts::links::{self, Subresource};
use crate::eval::{Arg, InstanceId};
use crate::sorting::Arrange;

const ZONE: &str = "azurerm_private_dns_zone";

/// One zone that an endpoint is registered in.
pub struct Dns<'a> {
    pub zone: Thing,
    /// The zone's name, where it is known.
    pub name: Option<String>,
    /// The text that chooses the zone.
    pub arg: Arg<'a>,
    /// The A record, where it is not the endpoint's zone group that registers it.
    pub record: Option<InstanceId>,
    /// In the order of their nodes. A hub's zone has one for every spoke.
    pub links: Rc<Vec<InstanceId>>,
}

impl Dns<'_> {
    /// False for a zone that is known to be another service's. Many configurations give every endpoint every zone.
    pub fn may_serve(&self, subresource: &Subresource) -> bool {
        self.record.is_some() || self.name.as_ref().is_none_or(|name| !subresource.refuses(name))
    }
}

impl<'a> Estate<'a> {
    pub fn dns(&self, endpoint: &Endpoint<'a>) -> Vec<Dns<'a>> {
        let grouped = endpoint
            .block
            .get("private_dns_zone_group.private_dns_zone_ids")
            .elements()
            .into_iter()
            .map(|arg| (self.thing(&arg.value), arg, None));
        let records = self.relations.records.get(&endpoint.id).into_iter().flatten();
        let by_hand = records.filter_map(|&record| self.zone_of(record).map(|(zone, arg)| (zone, arg, Some(record))));
        let dns = |(zone, arg, record): (Thing, Arg<'a>, Option<InstanceId>)| {
            let name = match &zone {
                Thing::Instance(id) => self.name(*id).value.as_str().map(str::to_owned),
                Thing::Outside(value) if record.is_some() && value.as_str().is_some_and(|text| !text.contains('/')) => {
                    value.as_str().map(str::to_owned)
                }
                Thing::Outside(value) => value
                    .pieces()
                    .last()
                    .and_then(|last| last.as_str()?.split_once("/privatednszones/"))
                    .map(|(_, name)| name.to_owned()),
            };
            Dns { links: self.relations.links.get(&zone).cloned().unwrap_or_default(), zone, name, arg, record }
        };
        grouped.chain(by_hand).map(dns).collect()
    }

    /// The link from a zone to the network that an endpoint is in.
    pub fn own_link(&self, endpoint: &Endpoint<'a>, zone: &Thing) -> Option<InstanceId> {
        self.relations.link_between.get(&(zone.clone(), self.network_of(endpoint)?)).copied()
    }

    /// Whether some link names a zone that cannot be told, and so may be any zone's.
    pub fn has_unplaced_links(&self) -> bool {
        self.relations.unplaced_links
    }

    pub(super) fn zone_of(&self, record: InstanceId) -> Option<(Thing, Arg<'a>)> {
        self.linked(record, &["private_dns_zone_id", "zone_name"], ZONE)
    }

    /// Whether a zone holds an A record whose address cannot be traced, and so may be any endpoint's.
    pub fn has_untraced_record(&self, zone: InstanceId) -> bool {
        self.relations.untraced.contains(&Thing::Instance(zone))
    }

    /// The one subresource that an endpoint opens, where its target's type and its name are both known.
    pub fn subresource(&self, endpoint: &Endpoint<'a>) -> Option<&'static Subresource> {
        let [name] = &endpoint.subresources.elements()[..] else { return None };
        let name = name.value.as_str()?;
        match &endpoint.target {
            Thing::Instance(id) => links::subresource(self.kind(*id), name),
            // These names belong to one type each.
            Thing::Outside(_) if name.eq_ignore_ascii_case("table") || name.eq_ignore_ascii_case("web") => None,
            Thing::Outside(_) => links::subresource("azurerm_key_vault", name)
                .or_else(|| links::subresource("azurerm_storage_account", name)),
        }
    }

    /// The zones in view in which a subresource resolves, those made here first.
    pub fn zones_for(&self, subresource: &Subresource) -> Vec<InstanceId> {
        let named = self.by_name.get(ZONE).into_iter().flatten();
        let named = named.filter(|(name, _)| name.as_str().is_some_and(|name| subresource.resolves_in(name)));
        let mut zones: Vec<InstanceId> = named.flat_map(|(_, zones)| zones).copied().collect();
        zones.arrange_by_key(|&zone| (!self.is_managed(zone), zone));
        zones
    }

    /// The one of those that an endpoint would use: its own module's, if there is a choice.
    pub fn zone_for(&self, endpoint: &Endpoint<'a>) -> Option<InstanceId> {
        let (zones, frame) = (self.zones_for(self.subresource(endpoint)?), self.eval.instance(endpoint.id).frame);
        zones.into_iter().min_by_key(|&zone| (!self.is_managed(zone), self.eval.instance(zone).frame != frame))
    }

    /// The virtual network that an endpoint's subnet is in, if it is in view.
    pub fn network_of(&self, endpoint: &Endpoint<'a>) -> Option<InstanceId> {
        let subnet = self.thing(&endpoint.block.get("subnet_id").value).instance()?;
        self.linked(subnet, &["virtual_network_name"], "azurerm_virtual_network")?.0.instance()
    }
}
