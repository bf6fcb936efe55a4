//! What must be in place before a resource can be made, although it refers to none of it.

use super::estate::{Estate, Thing};
use super::facts::keys::{DISKS, Fallback, KEY_USES};
use super::facts::objects::{self, BETWEEN, DataObject, OBJECTS};
use super::facts::roles::{Access, Class};
use super::grants::Principal;
use crate::eval::{Arg, InstanceId};

/// Terraform must reach a data plane.
pub struct NetworkNeed<'a> {
    pub user: InstanceId,
    pub host: Thing,
    pub object: &'static DataObject,
    /// The argument that names the host.
    pub arg: Arg<'a>,
}

/// Someone must be allowed into a vault.
pub struct AccessNeed<'a> {
    pub user: InstanceId,
    pub vault: Thing,
    /// The key or secret, where a role could be scoped to it.
    pub key: Option<Thing>,
    pub principal: Principal,
    pub class: Class,
    pub access: Access,
    /// The argument that names the vault or the key.
    pub arg: Arg<'a>,
}

impl<'a> Estate<'a> {
    /// Everything that Terraform reads or writes through a data plane, on this version.
    pub fn network_needs(&self) -> Vec<NetworkNeed<'a>> {
        let mut needs = Vec::new();
        for object in OBJECTS {
            for &user in self.of_type(&format!("azurerm_{}", object.type_name)) {
                let by_management =
                    object.management.0.has(self.version) && self.get(user, "storage_account_id").is_set();
                needs.extend(self.host_of(user).filter(|_| !by_management).map(|(host, arg)| NetworkNeed {
                    user,
                    host,
                    object,
                    arg,
                }));
            }
        }
        needs
    }

    /// The vault or account that an object is in, through any objects between.
    fn host_of(&self, user: InstanceId) -> Option<(Thing, Arg<'a>)> {
        let step = |id: InstanceId| {
            let type_name = self.decl(id).type_name;
            match objects::object(type_name) {
                Some(object) => self.linked(id, object.parents, "azurerm_storage_account"),
                None => BETWEEN
                    .iter()
                    .find(|row| row.0 == super::facts::short(type_name))
                    .and_then(|row| self.linked(id, &[row.1], row.2)),
            }
        };
        let (first, arg) = step(user)?;
        let host = std::iter::successors(Some(first), |thing| Some(step(thing.instance()?)?.0)).take(4).last()?;
        Some((host, arg))
    }

    /// What the deployer needs for the objects in `network`, and what services need for their keys.
    pub fn access_needs(&self, network: &[NetworkNeed<'a>]) -> Vec<AccessNeed<'a>> {
        let deployer = |need: &NetworkNeed<'a>| {
            let (class, access) = need.object.access?;
            let (access, key) = if self.is_managed(need.user) {
                (access, None)
            } else {
                (Access::Read, Some(Thing::Instance(self.canonical(need.user))))
            };
            Some(AccessNeed {
                user: need.user,
                vault: need.host.clone(),
                key,
                principal: Principal::Deployer,
                class,
                access,
                arg: need.arg.clone(),
            })
        };
        let mut needs: Vec<_> = network.iter().filter_map(deployer).collect();
        for row in KEY_USES {
            for user in self.managed(row.type_name) {
                let object = self.object(user);
                let Some(keys) = object.first_of(row.keys) else { continue };
                let named = object.first_of(row.identities).map(|identity| self.principal(&identity.value));
                let principal = named.or_else(|| match row.fallback {
                    Fallback::Nobody => None,
                    Fallback::OwnAssigned => self.assigned_identity(user),
                    Fallback::Parent(argument, attribute) => {
                        Some(self.identity_of(self.thing(&object.get(argument).value).instance()?, attribute))
                    }
                });
                needs.extend(
                    keys.elements()
                        .into_iter()
                        .filter_map(|key| self.wrap_need(user, key.clone(), &key, principal.clone()?)),
                );
            }
        }
        for &(type_name, path) in DISKS {
            needs.extend(self.managed(type_name).filter_map(|disk| {
                let arg = self.get(disk, path);
                let set = self.thing(&arg.value).instance().filter(|&set| self.is_managed(set))?;
                self.wrap_need(disk, arg, &self.get(set, "key_vault_key_id"), self.identity_of(set, "identity"))
            }));
        }
        needs
    }

    fn wrap_need(&self, user: InstanceId, arg: Arg<'a>, key: &Arg<'a>, principal: Principal) -> Option<AccessNeed<'a>> {
        let named = self.thing(&key.value);
        let vault =
            named.instance().and_then(|key| self.host_of(key)).map_or_else(|| named.clone(), |(vault, _)| vault);
        let by_name = || Some(self.linked(user, &["key_name"], "azurerm_key_vault_key")?.0);
        let key = Some(named).filter(|named| *named != vault).or_else(by_name);
        (principal != Principal::Deployer).then_some(AccessNeed {
            user,
            vault,
            key,
            principal,
            class: Class::Key,
            access: Access::Wrap,
            arg,
        })
    }

    /// A resource's primary or only user-assigned identity.
    fn assigned_identity(&self, id: InstanceId) -> Option<Principal> {
        let listed =
            self.object(id).first_of(&["primary_user_assigned_identity_id", "identity.identity_ids"])?.elements();
        if let [only] = &listed[..] { Some(self.principal(&only.value)) } else { None }
    }

    /// The identity with which a resource acts: its own, unless it has none or names a primary one.
    fn identity_of(&self, id: InstanceId, attribute: &'static str) -> Principal {
        let assigned = self.get(id, "identity.type").is("UserAssigned")
            || self.get(id, "primary_user_assigned_identity_id").is_set();
        self.assigned_identity(id).filter(|_| assigned).unwrap_or(Principal::Identity(id, attribute))
    }
}
