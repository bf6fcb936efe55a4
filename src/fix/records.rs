//! An endpoint's hand-made A records, replaced by a zone group.

use super::Refused;
use super::ops::Op;
use super::plan::Plan;
use crate::config::{DeclKind, NodeId};

const ZONE: &str = "azurerm_private_dns_zone";

impl Plan<'_, '_> {
    /// The first record is the service's own name. Any others are ones that the zone group makes too.
    pub fn replace_records(&mut self, endpoint: NodeId, records: &[NodeId]) -> Result<(), Refused> {
        let (config, scope) = (self.config, self.config.scope_of(endpoint));
        let repeated = |node| config.decl(node).repetition().map(|it| self.texts.at(it.value.span));
        if records.iter().any(|&record| config.scope_of(record) != scope) || repeated(records[0]) != repeated(endpoint)
        {
            return Err(format!(
                "The record is not made in step with {}, so one cannot simply stand for the other.",
                self.say(endpoint)
            ));
        }
        let zone = self.zone_id(endpoint, records[0])?;
        self.write_zone_group(endpoint, &zone);
        let address = config.decl(endpoint).address();
        let readers = records.iter().flat_map(|&record| self.config.references_to(record).map(move |it| (record, it)));
        for (target, reference) in Vec::from_iter(readers) {
            let text = match reference.member {
                _ if reference.is_depends_on() => self.address_in_list(reference.span, &address),
                Some("fqdn") if target == records[0] && config.decl(endpoint).repetition().is_none() => {
                    format!("{address}.private_dns_zone_configs[0].record_sets[0].fqdn")
                }
                _ => return Err(format!("`{}` has no counterpart in a zone group.", self.texts.at(reference.span))),
            };
            self.push(Op::Replace { at: reference.span, text });
        }
        records.iter().for_each(|&record| self.remove(config.decl(record).span));
        Ok(())
    }

    /// The ID of a record's zone, which is looked up if the record has only its name.
    fn zone_id(&mut self, endpoint: NodeId, record: NodeId) -> Result<String, Refused> {
        let body = self.decl(record).body();
        let text = |name: &str| body.get(name).map(|expr| self.texts.at(expr.bare().span));
        let of_zone = |name: &&str| name.trim_start_matches("data.").starts_with(&format!("{ZONE}."));
        let beside_name = text("zone_name")
            .filter(of_zone)
            .and_then(|name| name.strip_suffix(".name"))
            .map(|zone| format!("{zone}.id"));
        if let Some(id) = text("private_dns_zone_id").map(str::to_owned).or(beside_name) {
            return Ok(id);
        }
        let (zone, group) =
            text("zone_name").zip(text("resource_group_name")).ok_or("The record does not say which zone it is in.")?;
        let provider = self.provider_line(record);
        let (repeat, decl) = (self.repeat_with(endpoint), self.decl(endpoint));
        let name = self.fresh_name(endpoint, DeclKind::Data, ZONE, decl.name);
        let text = format!(
            "data \"{ZONE}\" \"{name}\" {{\n{provider}{}name = {zone}\nresource_group_name = {group}\n}}",
            repeat.lines()
        );
        self.push(Op::After { anchor: decl.span, text });
        Ok(format!("data.{ZONE}.{name}{}.id", &repeat.parent[decl.address().len()..]))
    }
}
