//! Subnets that a firewall lists, and the service endpoints that they have.

use super::estate::Estate;
use super::facts::links::{AZAPI_SUBNET_RULES, SUBNET_RULES};
use crate::eval::{Arg, InstanceId};

/// A subnet made here that some resource's network rules admit.
pub struct AclEntry<'a> {
    pub owner: InstanceId,
    pub subnet: InstanceId,
    pub arg: Arg<'a>,
    /// The service endpoint that the subnet needs for it.
    pub service: &'static str,
}

impl<'a> Estate<'a> {
    /// Those that waive the need for a service endpoint aside.
    pub fn acl_entries(&self) -> Vec<AclEntry<'a>> {
        let mut entries = Vec::new();
        let azurerm = SUBNET_RULES.iter().map(|rule| (rule, self.managed(rule.type_name).collect::<Vec<_>>()));
        let azapi = AZAPI_SUBNET_RULES.iter().map(|rule| (rule, self.written_in_azapi(rule.type_name).collect()));
        for (rule, owners) in azurerm.chain(azapi) {
            for owner in owners {
                let own = self.object(owner);
                let blocks = if rule.block.is_empty() { vec![own] } else { own.blocks(rule.block) };
                let heeded = blocks
                    .iter()
                    .filter(|block| rule.waiver.is_empty() || block.get(rule.waiver).bool_or(false) == Some(false));
                for arg in heeded.flat_map(|block| block.get(rule.argument).elements()) {
                    let subnet = self
                        .thing(&arg.value)
                        .instance()
                        .filter(|&id| self.is_managed(id) && self.decl(id).type_name == "azurerm_subnet");
                    entries.extend(subnet.map(|subnet| AclEntry { owner, subnet, arg, service: rule.service }));
                }
            }
        }
        entries
    }

    /// A subnet's service endpoints, in either spelling.
    pub fn service_endpoints(&self, subnet: InstanceId) -> Vec<Arg<'a>> {
        let subnet = self.object(subnet);
        let blocks = subnet.blocks("service_endpoint");
        subnet
            .get("service_endpoints")
            .elements()
            .into_iter()
            .chain(blocks.iter().map(|block| block.get("service")))
            .collect()
    }
}
