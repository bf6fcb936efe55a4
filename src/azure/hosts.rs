//! Vaults, accounts and the like: who can reach their data plane.

use super::estate::{Estate, Thing};
use crate::eval::{Arg, Assumed, InstanceId, Object, Value};
use crate::source::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Open,
    /// Denied by default, but IP or subnet rules may admit the runner.
    Filtered,
    /// Only a private endpoint leads in.
    Closed,
    Unknown,
}

/// A firewall, inline or standalone.
#[derive(Clone)]
pub struct Acl<'a> {
    /// The resource that sets it.
    pub owner: InstanceId,
    pub block: Object<'a>,
    pub default_action: Arg<'a>,
    pub ip_rules: Arg<'a>,
    pub subnets: Arg<'a>,
}

impl Acl<'_> {
    /// Whether it may list an address or a subnet.
    pub fn has_rules(&self) -> bool {
        !self.ip_rules.elements().is_empty() || !self.subnets.elements().is_empty()
    }
}

pub struct Host<'a> {
    pub id: InstanceId,
    /// `None` where it cannot be told.
    pub public: Option<bool>,
    pub public_arg: Arg<'a>,
    pub acl: Option<Acl<'a>>,
}

impl Host<'_> {
    pub fn reach(&self) -> Reach {
        let denies = self.acl.as_ref().map_or(Some(false), |acl| {
            acl.default_action.value.as_str().filter(|_| acl.block.certain).map(|_| acl.default_action.is("Deny"))
        });
        match (self.public, denies) {
            (Some(false), _) => Reach::Closed,
            (_, Some(true)) if self.acl.as_ref().is_some_and(Acl::has_rules) => Reach::Filtered,
            (_, Some(true)) => Reach::Closed,
            (Some(true), Some(false)) => Reach::Open,
            _ => Reach::Unknown,
        }
    }

    /// The text that closes it, what that text does, and what it rests on.
    pub fn closure(&self) -> (Span, &'static str, Assumed) {
        match self.acl.as_ref().filter(|_| self.public != Some(false)) {
            Some(acl) => (
                acl.default_action.span,
                "the firewall denies by default",
                acl.default_action.assumed | acl.ip_rules.assumed | acl.subnets.assumed,
            ),
            None => (self.public_arg.span, "public access is off", self.public_arg.assumed),
        }
    }
}

impl<'a> Estate<'a> {
    /// Nothing for what is only looked up, whose settings are out of view.
    pub fn host(&self, thing: &Thing) -> Option<Host<'a>> {
        let id = thing.instance().filter(|&id| self.is_managed(id))?;
        let paths: &[&str] = if self.is_azapi(id) {
            &["body.properties.publicNetworkAccess"]
        } else {
            &["public_network_access_enabled", "public_network_access"]
        };
        let public_arg = self.object(id).first_of(paths).unwrap_or_else(|| self.get(id, paths[0]));
        let public = public_arg.bool_or(true).or_else(|| public_arg.value.as_str().map(|_| public_arg.is("Enabled")));
        Some(Host { id, public, public_arg, acl: self.inline_acl(id).or_else(|| self.standalone_acl(id)) })
    }

    pub fn inline_acl(&self, id: InstanceId) -> Option<Acl<'a>> {
        let path = match self.kind(id) {
            _ if self.is_azapi(id) => "body.properties.networkAcls",
            "azurerm_storage_account" => "network_rules",
            _ => "network_acls",
        };
        Some(self.acl(id, self.object(id).blocks(path).into_iter().next()?))
    }

    fn standalone_acl(&self, account: InstanceId) -> Option<Acl<'a>> {
        let rules = *self.relations.network_rules.get(&Thing::Instance(account))?;
        Some(self.acl(rules, self.object(rules)))
    }

    pub fn acl(&self, owner: InstanceId, block: Object<'a>) -> Acl<'a> {
        let [action, ips, subnets] = if self.is_azapi(owner) {
            ["defaultAction", "ipRules", "virtualNetworkRules"]
        } else {
            ["default_action", "ip_rules", "virtual_network_subnet_ids"]
        };
        let mut default_action = block.get(action);
        if !default_action.is_set() {
            // Before 2.0 a storage account's rules had no such argument, and denied if they listed anything.
            let listed = !block.get(ips).elements().is_empty() || !block.get(subnets).elements().is_empty();
            default_action.value = Value::string(if listed { "Deny" } else { "Allow" });
        }
        Acl { owner, default_action, ip_rules: block.get(ips), subnets: block.get(subnets), block }
    }

    /// Whether a vault authorises by roles rather than by access policies, where that can be told.
    pub fn uses_roles(&self, vault: &Thing) -> Option<bool> {
        let id = vault.instance().filter(|&id| self.is_managed(id))?;
        let paths =
            ["rbac_authorization_enabled", "enable_rbac_authorization", "body.properties.enableRbacAuthorization"];
        self.object(id).first_of(&paths).map_or(Some(false), |arg| arg.value.as_bool())
    }

    /// The provider's `data_plane_available`, as it applies to an account.
    pub fn data_plane_flag(&self, account: InstanceId) -> Option<Arg<'a>> {
        Some(self.provider(account)?.get("features.storage.data_plane_available")).filter(Arg::is_set)
    }
}
