//! Access policies and role assignments: whom each lets do what, and where.

use rustc_hash::FxHashMap;

use super::estate::{Estate, Thing, meant};
use super::facts::roles::{Access, Class, ROLES, Role};
use super::needs::AccessNeed;
use crate::eval::{Arg, InstanceId, Object, Term, Value};

/// Functions whose result holds every element of their arguments.
const KEEP_MEMBERS: [&str; 7] = ["toset", "tolist", "concat", "setunion", "distinct", "compact", "flatten"];

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Principal {
    /// Whoever runs Terraform.
    Deployer,
    /// A user-assigned identity, or a resource's own. Databricks has several, told apart by attribute.
    Identity(InstanceId, &'static str),
    /// It may be anyone.
    Other(Value),
}

#[derive(Clone)]
enum Rights<'a> {
    Policy(Object<'a>),
    Role(&'static Role),
    /// A custom role, or one that cannot be told.
    SomeRole,
}

#[derive(Clone)]
pub struct Grant<'a> {
    /// The resource that makes it: for an inline policy, the vault.
    pub id: InstanceId,
    pub principal: Principal,
    /// Where it stands for one grant to each member of a collection, those members that can be told.
    members: Vec<Principal>,
    pub principal_arg: Arg<'a>,
    rights: Rights<'a>,
}

/// Grants by what they are scoped to; a subscription is `None`.
pub struct Grants<'a>(FxHashMap<Option<Thing>, Vec<Grant<'a>>>);

impl<'a> Grant<'a> {
    pub fn is_for(&self, principal: &Principal) -> bool {
        self.principal == *principal || self.members.contains(principal)
    }

    pub fn is_policy(&self) -> bool {
        matches!(self.rights, Rights::Policy(_))
    }

    /// A policy's permissions for one class of object.
    pub fn permissions(&self, class: Class) -> Option<Arg<'a>> {
        let Rights::Policy(policy) = &self.rights else { return None };
        let azapi = match class {
            Class::Secret => "permissions.secrets",
            Class::Key => "permissions.keys",
            Class::Certificate => "permissions.certificates",
        };
        policy.first_of(&[class.argument(), azapi])
    }

    /// `None` where it cannot be told.
    pub fn allows(&self, class: Class, access: Access) -> Option<bool> {
        match &self.rights {
            Rights::SomeRole => None,
            Rights::Role(role) => Some(
                role.class.is_none_or(|own| own == class) && (role.allows.is_empty() || role.allows.contains(&access)),
            ),
            Rights::Policy(_) => {
                let held = self.permissions(class).map(|list| list.elements()).unwrap_or_default();
                let allows =
                    held.iter().any(|it| it.is("all") || access.permissions().iter().any(|wanted| it.is(wanted)));
                (allows || held.iter().all(|it| it.value.is_known())).then_some(allows)
            }
        }
    }
}

/// The attribute that a value was taken from, however its only element was picked: `one(a.identity).principal_id`.
fn read_from(value: &Value) -> Option<(InstanceId, &str)> {
    match value.term()? {
        Term::Get(base, _) | Term::Many { item: base, .. } => read_from(base),
        Term::Apply(name, arguments) if ["one", "element", "lookup", "try", "tolist"].contains(&name.as_str()) => {
            read_from(arguments.first()?)
        }
        _ => value.attribute(),
    }
}

impl<'a> Estate<'a> {
    /// Whose object ID, client ID or resource ID a value is.
    pub fn principal(&self, value: &Value) -> Principal {
        // Cosmos DB writes `UserAssignedIdentity=${id}`.
        let value = if let [prefix, id] = value.pieces()
            && prefix.as_str().is_some_and(|text| text.ends_with('='))
        {
            id
        } else {
            value
        };
        let value = meant(value);
        if self.is_deployer(value) {
            return Principal::Deployer;
        }
        let Some((id, attribute)) = read_from(value) else {
            return self
                .thing(value)
                .instance()
                .map_or_else(|| Principal::Other(value.clone()), |id| Principal::Identity(id, "identity"));
        };
        if self.decl(id).type_name == "azuread_service_principal" && !self.is_managed(id) {
            // A lookup that only turns one of a principal's IDs into another.
            let given = self.object(id).first_of(&["object_id", "client_id", "application_id"]).map(|arg| arg.value);
            match given.as_ref().map(|given| (self.is_deployer(given), given.attribute())) {
                Some((true, _)) => return Principal::Deployer,
                Some((_, Some((of, _)))) => return Principal::Identity(self.canonical(of), "identity"),
                _ => {}
            }
        }
        // A group or a directory object may stand for anyone, the deployer included.
        if !self.kind(id).starts_with("azurerm_") && !self.is_azapi(id) {
            return Principal::Other(value.clone());
        }
        let which =
            ["storage_account_identity", "managed_disk_identity", "kubelet_identity", "key_vault_secrets_provider"]
                .into_iter()
                .find(|own| *own == attribute);
        Principal::Identity(self.canonical(id), which.unwrap_or("identity"))
    }

    /// The principals in the set that a value is the typical element of, as in `for_each = toset([a, b])`.
    fn members(&self, value: &Value) -> Vec<Principal> {
        let element = match value.term() {
            Some(Term::Get(_, key)) => key,
            _ => value,
        };
        let mut pending = match element.term() {
            Some(Term::Apply(name, collection)) if name == "each.key" => Vec::from_iter(collection),
            _ => return Vec::new(),
        };
        let mut members = Vec::new();
        while let Some(value) = pending.pop() {
            match (value.items(), value.term()) {
                (Some(items), _) => pending.extend(items),
                (_, Some(Term::Apply(name, parts))) if KEEP_MEMBERS.contains(&name.as_str()) => pending.extend(parts),
                _ => members.push(self.principal(value)),
            }
        }
        members.retain(|member| !matches!(member, Principal::Other(_)));
        members
    }

    fn is_deployer(&self, value: &Value) -> bool {
        let Some(Term::Get(source, _)) = value.term() else { return false };
        match source.term() {
            Some(Term::Apply(type_name, _)) => type_name.ends_with("_client_config"),
            Some(Term::Input(_, node)) => self.config.decl(*node).type_name.ends_with("_client_config"),
            _ => false,
        }
    }

    pub fn grants(&self) -> Grants<'a> {
        let mut grants: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut add = |scope, id, principal_arg: Arg<'a>, rights| {
            grants.entry(scope).or_default().push(Grant {
                id,
                principal: self.principal(&principal_arg.value),
                members: self.members(&principal_arg.value),
                principal_arg,
                rights,
            });
        };
        for vault in self.managed("key_vault").chain(self.written_in_azapi("azurerm_key_vault")) {
            let (path, principal) = if self.is_azapi(vault) {
                ("body.properties.accessPolicies", "objectId")
            } else {
                ("access_policy", "object_id")
            };
            for policy in self.object(vault).blocks(path) {
                add(Some(Thing::Instance(vault)), vault, policy.get(principal), Rights::Policy(policy));
            }
        }
        for id in self.managed("key_vault_access_policy") {
            if let Some((vault, _)) = self.linked(id, &["key_vault_id", "vault_name"], "azurerm_key_vault") {
                add(Some(vault), id, self.get(id, "object_id"), Rights::Policy(self.object(id)));
            }
        }
        for id in self.managed("role_assignment").chain(self.written_in_azapi("azurerm_role_assignment")) {
            let [scope, principal] = if self.is_azapi(id) {
                ["parent_id", "body.properties.principalId"]
            } else {
                ["scope", "principal_id"]
            };
            if let Some(rights) = self.role(id) {
                let scope = self.get(id, scope).value;
                add((!self.is_subscription(&scope)).then(|| self.thing(&scope)), id, self.get(id, principal), rights);
            }
        }
        Grants(grants)
    }

    /// Nothing for a role that plainly has no rights in a vault.
    fn role(&self, assignment: InstanceId) -> Option<Rights<'a>> {
        let given = self
            .object(assignment)
            .first_of(&["role_definition_name", "role_definition_id", "body.properties.roleDefinitionId"])?
            .value;
        let definition =
            given.attribute().map(|(id, _)| id).filter(|&id| !self.is_managed(id)).map(|id| self.name(id).value);
        let Some(text) =
            definition.as_ref().unwrap_or(&given).pieces().last().and_then(Value::as_str).map(str::to_ascii_lowercase)
        else {
            return Some(Rights::SomeRole);
        };
        let known = ROLES.iter().find(|role| role.name.eq_ignore_ascii_case(&text) || text.ends_with(role.id));
        let custom =
            ["vault", "secret", "kv"].iter().any(|word| text.contains(word)) && !text.starts_with("key vault ");
        known.map(Rights::Role).or(custom.then_some(Rights::SomeRole))
    }

    fn is_subscription(&self, scope: &Value) -> bool {
        let type_name = match (scope.attribute(), scope.term()) {
            (Some((id, _)), _) => self.decl(id).type_name,
            (_, Some(Term::Get(source, _))) if let Some(Term::Apply(type_name, _)) = source.term() => type_name,
            _ => "",
        };
        let text: String = scope.pieces().iter().map(|piece| piece.as_str().unwrap_or("x")).collect();
        type_name == "azurerm_subscription"
            || text.strip_prefix("/subscriptions/").is_some_and(|rest| !rest.trim_end_matches('/').contains('/'))
    }
}

impl<'a> Grants<'a> {
    pub fn has_scope(&self, scope: &Thing) -> bool {
        self.0.contains_key(&Some(scope.clone()))
    }

    /// The grants that bear on a need's vault or key, narrowest first, and of the kind that the vault heeds.
    pub fn bearing_on(&self, estate: &Estate<'a>, need: &AccessNeed<'_>) -> Vec<&Grant<'a>> {
        let group = need
            .vault
            .instance()
            .and_then(|vault| estate.linked(vault, &["resource_group_name", "parent_id"], "azurerm_resource_group"));
        let scopes = [need.key.clone(), Some(need.vault.clone()), group.map(|(group, _)| group)];
        let scopes = scopes.into_iter().flatten().map(Some).chain([None]);
        let roles = estate.uses_roles(&need.vault);
        scopes
            .filter_map(|scope| self.0.get(&scope))
            .flatten()
            .filter(|grant| roles != Some(grant.is_policy()))
            .collect()
    }
}
