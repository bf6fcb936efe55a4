//! IDs, URIs and ARNs that are put together by hand, and the resource in view that each denotes.

use super::estate::{Estate, Thing};
use super::facts::ids::{ARM_TYPES, ARNS, HOSTS};
use crate::eval::{Arg, InstanceId, Likeness, Term, Value};

#[derive(Clone, Copy)]
pub(super) struct Spelled {
    pub target: InstanceId,
    /// The target's attribute that holds the same text, if one does.
    pub attribute: Option<&'static str>,
    /// That attribute is sure to be the same to the letter.
    pub exact: bool,
}

/// A string with holes, cut at each separator.
fn segments(value: &Value, separator: char) -> Vec<Value> {
    let mut segments = vec![Vec::new()];
    for piece in value.pieces() {
        let mut parts = piece
            .as_str()
            .map_or_else(|| vec![piece.clone()], |text| text.split(separator).take(64).map(Value::string).collect())
            .into_iter();
        segments.last_mut().into_iter().for_each(|last| last.extend(parts.next()));
        segments.extend(parts.map(|part| vec![part]));
    }
    segments.into_iter().map(Value::concat).collect()
}

fn is(segment: &Value, word: &str) -> bool {
    segment.as_str().is_some_and(|text| text.eq_ignore_ascii_case(word))
}

/// The part of a string with holes before some known text.
fn before(value: &Value, marker: &str) -> Option<Value> {
    let pieces = value.pieces();
    let (at, head) =
        pieces.iter().enumerate().find_map(|(at, piece)| Some((at, piece.as_str()?.split_once(marker)?.0)))?;
    Some(Value::concat(pieces[..at].iter().cloned().chain([Value::string(head)])))
}

impl Estate<'_> {
    pub(super) fn spelled(&self, value: &Value) -> Option<Spelled> {
        let first = value.pieces()[0].as_str().unwrap_or_default();
        if first.starts_with("arn:") {
            return self.arn(&segments(value, ':'));
        }
        if !value.pieces().iter().any(|piece| piece.as_str().is_some_and(|text| text.contains('/'))) {
            return self.service_account(value);
        }
        // An ID is checked against the IDs of a resource's parents, which may be this one again.
        self.spellings.ask(value.clone(), None, || {
            let segments = segments(value, '/');
            if first.starts_with("https://") {
                self.uri(&segments[2..])
            } else {
                self.under_vault_uri(&segments).or_else(|| self.path(&segments))
            }
        })
    }

    /// The resource made here that holds what an ID denotes, such as the network of an inline subnet.
    pub(super) fn spelled_holder(&self, value: &Value) -> Option<Spelled> {
        value.pieces()[0].as_str().filter(|first| first.starts_with("/subscriptions/"))?;
        let segments = segments(value, '/');
        // Past `providers` come a namespace, and then a type and a name for each level.
        let shortest = segments.iter().position(|segment| is(segment, "providers"))? + 4;
        let target = (shortest..segments.len()).step_by(2).rev().find_map(|end| self.path(&segments[..end]))?.target;
        Some(Spelled { target, attribute: None, exact: false })
    }

    /// `/subscriptions/…/virtualNetworks/a/subnets/b`, or `${network.id}/subnets/b`, or Google's `projects/p/topics/t`.
    fn path(&self, segments: &[Value]) -> Option<Spelled> {
        let [head @ .., collection, name] = segments else { return None };
        let after = |word: &str| head.iter().position(|segment| is(segment, word)).and_then(|at| segments.get(at + 1));
        let base = head
            .first()?
            .attribute()
            .map(|(id, _)| self.canonical(id))
            .filter(|&id| self.kind(id) != "azurerm_subscription");
        let google = is(&head[0], "projects");
        let rows = ARM_TYPES.iter().filter(|row| {
            is(collection, row.2)
                && google == row.1.is_empty()
                && after("providers").is_none_or(|namespace| is(namespace, row.1))
        });
        let parents = [head, base.map(|base| self.name(base).value).as_slice()].concat();
        let mut found =
            rows.flat_map(|row| self.made_under(row.0, name, &parents).into_iter().map(move |id| (row, id)));
        let (row, target) = found.find(|&(_, id)| {
            let agrees = |argument: &str, stated: Option<&Value>| {
                let own = self.get(id, argument).value.folded();
                own.is_null() || stated.is_none_or(|stated| own.compare(&stated.folded()) != Likeness::Different)
            };
            let subscription =
                self.provider(id).map(|provider| provider.get("subscription_id").value).filter(|own| !own.is_null());
            let elsewhere = subscription
                .zip(after("subscriptions"))
                .is_some_and(|(own, stated)| own.compare(stated) == Likeness::Different);
            let placed = match base {
                Some(base) => self.lies_in(id, base),
                None => {
                    google
                        || is(collection, "resourceGroups")
                        || after("subscriptions").is_some()
                        || after("resourceGroups").is_some()
                        || after("providers").is_some()
                }
            };
            let parent = ["virtual_network_name", "storage_account_name", "namespace_name"]
                .iter()
                .zip(["virtualNetworks", "storageAccounts", "namespaces"])
                .all(|(argument, word)| agrees(argument, after(word)));
            let parent_by_id = [
                ("key_vault_id", "vaults"),
                ("storage_account_id", "storageAccounts"),
                ("server_id", "servers"),
                ("namespace_id", "namespaces"),
                ("loadbalancer_id", "loadBalancers"),
            ]
            .iter()
            .all(|(argument, word)| {
                let own = after(word).and_then(|stated| {
                    Some((
                        self.name(self.thing(&self.get(id, argument).value).instance()?).value.folded(),
                        stated.folded(),
                    ))
                });
                own.is_none_or(|(own, stated)| own.compare(&stated) != Likeness::Different)
            });
            let foreign_child =
                head.iter().any(|segment| is(segment, "applicationGateways")) && !is(collection, "applicationGateways");
            placed
                && parent
                && parent_by_id
                && !elsewhere
                && !foreign_child
                && agrees("resource_group_name", after("resourceGroups"))
                && agrees("project", after("projects"))
        })?;
        let own_subscription = after("subscriptions").is_some_and(|it| matches!(it.term(), Some(Term::Get(of, _)) if matches!(of.term(), Some(Term::Apply(name, _)) if name == "azurerm_client_config")));
        let group =
            after("resourceGroups").is_none_or(|stated| *stated == self.get(target, "resource_group_name").value);
        let exact = (base.is_some() || own_subscription)
            && group
            && collection.as_str() == Some(row.2)
            && *name == self.name(target).value;
        let attribute = match row.0 {
            "azurerm_key_vault_secret" | "azurerm_key_vault_key" => Some("resource_versionless_id"),
            "azurerm_key_vault_certificate" | "azurerm_storage_container" | "azurerm_storage_queue" => None,
            _ => Some("id"),
        };
        Some(Spelled { target, attribute, exact })
    }

    /// Whether one of a resource's arguments names `parent`.
    fn lies_in(&self, id: InstanceId, parent: InstanceId) -> bool {
        let wanted = Thing::Instance(parent);
        self.decl(id).body().attributes.iter().map(|attribute| attribute.name.as_str()).any(|name| {
            (name.ends_with("_name") || name.ends_with("_id"))
                && self.linked(id, &[name], self.kind(parent)).is_some_and(|(thing, _)| thing == wanted)
        })
    }

    /// The host and the path of `https://name.vault.azure.net/secrets/a`.
    fn uri(&self, segments: &[Value]) -> Option<Spelled> {
        let (host, path) = segments.split_first()?;
        let (name, &(_, kind, attribute)) = HOSTS.iter().find_map(|row| Some((before(host, row.0)?, row)))?;
        let namesakes = self.called(kind, &name);
        let owner = self.canonical(*namesakes.first()?);
        let whole = Spelled {
            target: owner,
            attribute: matches!(path, [last] if is(last, "")).then_some(attribute),
            exact: true,
        };
        self.object_in(owner, path).or(self.is_managed(owner).then_some(whole))
    }

    /// `${vault.vault_uri}secrets/a`.
    fn under_vault_uri(&self, segments: &[Value]) -> Option<Spelled> {
        let [uri, collection] = segments[0].pieces() else { return None };
        let (vault, _) = uri.attribute().filter(|(_, name)| *name == "vault_uri")?;
        self.object_in(self.canonical(vault), &[std::slice::from_ref(collection), &segments[1..]].concat())
    }

    fn object_in(&self, owner: InstanceId, path: &[Value]) -> Option<Spelled> {
        let (kind, name, attribute) = match (self.kind(owner), path) {
            ("azurerm_storage_account", [container, ..]) => ("azurerm_storage_container", container, None),
            (_, [collection, name, version @ ..]) => {
                let kind = ARM_TYPES.iter().find(|row| row.1 == "Microsoft.KeyVault" && is(collection, row.2))?.0;
                (kind, name, version.is_empty().then_some("versionless_id"))
            }
            _ => return None,
        };
        let parents = [self.name(owner).value];
        let find = |kind| self.made_under(kind, name, &parents).into_iter().find(|&id| self.lies_in(id, owner));
        // A certificate is also a secret of the same name, which is how gateways and apps take it.
        let certificate = || find("azurerm_key_vault_certificate").filter(|_| kind == "azurerm_key_vault_secret");
        let (target, attribute) = find(kind)
            .map(|id| (id, attribute))
            .or_else(|| Some((certificate()?, attribute.and(Some("versionless_secret_id")))))?;
        Some(Spelled { target, attribute, exact: *name == self.name(target).value })
    }

    /// `serviceAccount:name@project.iam.gserviceaccount.com`, with or without its prefix.
    fn service_account(&self, value: &Value) -> Option<Spelled> {
        let email = before(value, ".iam.gserviceaccount.com")?;
        let [account, project] = &segments(&email, '@')[..] else { return None };
        let (name, attribute) = match &segments(account, ':')[..] {
            [name] => (name.clone(), "email"),
            [_, name] => (name.clone(), "member"),
            _ => return None,
        };
        let accounts = self.made_under("google_service_account", &name, std::slice::from_ref(project));
        let target = accounts.into_iter().find(|&id| {
            let own =
                Some(self.get(id, "project")).filter(Arg::is_set).or_else(|| Some(self.provider(id)?.get("project")));
            own.is_none_or(|own| !own.is_set() || own.value.compare(project) != Likeness::Different)
        })?;
        Some(Spelled { target, attribute: Some(attribute), exact: false })
    }

    fn arn(&self, fields: &[Value]) -> Option<Spelled> {
        let [_, _, service, _, _, resource @ ..] = fields else { return None };
        let resource: Vec<Value> = resource.iter().flat_map(|field| segments(field, '/')).collect();
        ARNS.iter().filter(|row| is(service, row.0)).find_map(|&(_, prefix, kind)| {
            let name = match &resource[..] {
                [name] if prefix.is_empty() => name,
                [word, name] if is(word, prefix) => name,
                // A role or a policy may have a path.
                [word, .., name] if is(word, prefix) && is(service, "iam") => name,
                _ => return None,
            };
            // Amazon's own policies belong to the account `aws`.
            let target = *self.made_under(kind, name, &[]).first().filter(|_| !is(&fields[4], "aws"))?;
            Some(Spelled { target, attribute: Some("arn"), exact: false })
        })
    }
}
