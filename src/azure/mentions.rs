//! Where one resource spells out the name or the ID of another that is in view.

use rustc_hash::FxHashMap;

use super::estate::Estate;
use super::facts::names;
use super::places::both;
use crate::eval::{Arg, InstanceId, Likeness, Object, Value};
use crate::sorting::Arrange;
use crate::syntax::{Attribute, Expr};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Name,
    /// An ID, a URI or an ARN. `exact`: the target's attribute is sure to hold the same text.
    Id {
        exact: bool,
    },
    /// An address that is used only at run time, and that nothing checks during the apply.
    Setting,
    /// A data source that finds it by name.
    Lookup,
}

pub struct Mention<'a> {
    pub user: InstanceId,
    pub target: InstanceId,
    pub arg: Arg<'a>,
    pub form: Form,
    /// The target's attribute that could be referred to instead.
    pub attribute: Option<&'static str>,
    /// Another resource of that name, or another subscription, may be meant.
    pub doubtful: bool,
}

/// The kinds in view that an argument of a type can name, and whether each is then the parent.
pub(super) type Denoted<'a> = FxHashMap<(&'a str, &'a str), Vec<(&'a str, bool)>>;

/// What is only stored: a connection's address, or a condition on who may call, whose caller often has to come second.
fn is_unchecked(type_name: &str, argument: &str) -> bool {
    argument == "source_arn" || type_name.contains("_linked_service_") && !argument.ends_with("_id")
}

fn holds_id(argument: &str) -> bool {
    let ending = argument.bytes().rposition(|byte| byte == b'_').map_or("", |at| &argument[at + 1..]);
    matches!(ending, "id" | "ids" | "uri" | "url" | "arn" | "arns" | "endpoint" | "identifier" | "scopes")
        || matches!(argument, "id" | "arn" | "scope" | "scopes" | "identity" | "role" | "topic" | "secret" | "key_ring")
        || matches!(argument, "network" | "subnetwork" | "member" | "members" | "email")
        || matches!(argument, "service_account" | "service_account_email")
}

fn holds_settings(argument: &str) -> bool {
    matches!(argument, "app_settings" | "environment_variables")
}

impl<'a> Estate<'a> {
    /// Every mention but those that are plainly references.
    pub fn mentions(&self) -> Vec<Mention<'a>> {
        let mut found = Vec::new();
        let mut denoted = Denoted::default();
        for &user in &self.all {
            let target = self.canonical(user);
            if target != user && self.is_managed(target) {
                let doubtful = self.may_be_another(user, target, self.same_place(user, target));
                found.push(Mention {
                    user,
                    target,
                    arg: self.name(user),
                    form: Form::Lookup,
                    attribute: None,
                    doubtful,
                });
            } else {
                self.scan(user, &self.object(user), true, &mut denoted, &mut found);
            }
        }
        found
    }

    fn scan(
        &self,
        user: InstanceId,
        object: &Object<'a>,
        top: bool,
        denoted: &mut Denoted<'a>,
        found: &mut Vec<Mention<'a>>,
    ) {
        let (Some(block), Some(env)) = (object.block(), object.env()) else { return };
        let type_name = self.decl(user).type_name;
        // Helm is told to make the namespace itself if it is not there.
        let makes_own = type_name == "helm_release" && object.get("create_namespace").bool_or(false) != Some(false);
        let candidate = |it: &Attribute| {
            (names::stem(type_name, &it.name).is_some()
                || holds_id(&it.name)
                || holds_settings(&it.name)
                || it.name == "body" && self.is_azapi_type(user))
                && !self.is_reference(user, &it.value)
                && !(makes_own && it.name == "namespace")
        };
        for attribute in
            block.body.attributes.iter().filter(|it| candidate(it) && !(top && it.name == names::identity(type_name)))
        {
            let arg = object.get(&attribute.name);
            if holds_settings(&attribute.name) {
                found.extend(self.in_settings(user, &arg));
                continue;
            }
            if attribute.name == "body" {
                found.extend(self.in_body(user, &arg));
                continue;
            }
            for arg in arg.elements() {
                let by_id = self
                    .spelled(&arg.value)
                    .or_else(|| self.spelled_holder(&arg.value))
                    .filter(|spelled| self.node(spelled.target) != self.node(user));
                found.extend(match by_id {
                    Some(it) => Some(Mention {
                        user,
                        target: it.target,
                        arg,
                        form: if is_unchecked(type_name, &attribute.name) {
                            Form::Setting
                        } else {
                            Form::Id { exact: it.exact }
                        },
                        attribute: it.attribute,
                        doubtful: false,
                    }),
                    None => self.by_name(user, object, arg, self.denoted(type_name, &attribute.name, denoted), top),
                });
            }
        }
        for nested in
            block.body.blocks.iter().filter(|nested| {
                !matches!(nested.generates(), "lifecycle" | "provisioner" | "connection" | "tags" | "tag")
            })
        {
            let mut any = false;
            nested.body.walk(None, &mut |_, attribute| any = any || candidate(attribute));
            for inner in if any { object.expand(nested, env) } else { Vec::new() } {
                self.scan(user, &inner, false, denoted, found);
            }
        }
    }

    fn is_azapi_type(&self, id: InstanceId) -> bool {
        self.decl(id).type_name.starts_with("azapi_")
    }

    /// Whether an expression reads another resource of the same provider, or is a list of such.
    ///
    /// One of another provider, such as a `random_pet`, may be what both names are made from.
    fn is_reference(&self, user: InstanceId, expr: &Expr) -> bool {
        let module = self.config.module(self.config.scope_of(self.node(user)));
        let reads = |expr: &Expr| {
            expr.bare()
                .traversal()
                .and_then(|(root, steps)| module.resolve(root, steps))
                .map(|(decl, _)| &module.decls[decl as usize])
                .is_some_and(|decl| decl.kind.is_resource() && decl.provider() == self.decl(user).provider())
        };
        reads(expr) || !expr.items().is_empty() && expr.items().iter().all(reads)
    }

    pub(super) fn denoted<'d>(
        &self,
        type_name: &'a str,
        argument: &'a str,
        cache: &'d mut Denoted<'a>,
    ) -> &'d [(&'a str, bool)] {
        cache.entry((type_name, argument)).or_insert_with(|| {
            let stem = names::stem(type_name, argument);
            let mut kinds: Vec<_> =
                self.by_name.keys().filter_map(|&kind| Some((kind, names::denotes(type_name, stem?, kind)?))).collect();
            kinds.arrange();
            kinds
        })
    }

    fn by_name(
        &self,
        user: InstanceId,
        object: &Object<'a>,
        arg: Arg<'a>,
        kinds: &[(&'a str, bool)],
        top: bool,
    ) -> Option<Mention<'a>> {
        let azure = self.decl(user).type_name.starts_with("azure");
        let mut candidates: Vec<(Likeness, InstanceId)> = Vec::new();
        for &(kind, parent) in kinds {
            for &id in self
                .nearest(user, self.called(kind, &arg.value))
                .iter()
                .filter(|&&id| self.is_managed(id) && (azure || self.name(id).value == arg.value))
            {
                let place = if names::is_global(kind) {
                    Likeness::Same
                } else if top
                    && (parent || !azure || kind.starts_with("azurerm_storage") || kind == "azurerm_key_vault_key")
                {
                    self.same_place(user, id)
                } else {
                    both(self.same_provider(user, id), self.same_account(object, id))
                };
                candidates.extend((place != Likeness::Different).then_some((place, id)));
            }
        }
        let rank = |&(place, id): &(Likeness, InstanceId)| {
            (candidates.len() > 1 && !self.waits(user, id), place != Likeness::Same)
        };
        let best = *candidates.iter().min_by_key(|candidate| rank(candidate))?;
        let target = best.1;
        let rivals =
            candidates.iter().any(|other| self.node(other.1) != self.node(target) && rank(other) == rank(&best));
        let doubtful = rivals || self.may_be_another(user, target, best.0);
        let attribute = Some(names::identity(self.decl(target).type_name)).filter(|path| !path.contains('.'));
        Some(Mention { user, target, arg, form: Form::Name, attribute, doubtful })
    }

    /// Whether a namesake elsewhere may be meant. Names that share a variable are no coincidence, but `default` or
    /// `privatelink.blob.core.windows.net` under a parent that cannot be told may well be.
    fn may_be_another(&self, user: InstanceId, target: InstanceId, place: Likeness) -> bool {
        !names::is_global(self.kind(target))
            && (self.same_provider(user, target) != Likeness::Same
                || place != Likeness::Same && self.name(target).value.is_known())
    }

    /// IDs anywhere in an azapi resource's body.
    fn in_body(&self, user: InstanceId, body: &Arg<'a>) -> Vec<Mention<'a>> {
        let mut found = Vec::new();
        body.value.walk(&mut |part| {
            let id = part.fields().into_iter().flatten().filter(|(key, _)| &***key == "id" || key.ends_with("Id"));
            for target in id
                .filter_map(|(_, id)| self.spelled(id))
                .map(|it| it.target)
                .filter(|&id| self.node(id) != self.node(user))
            {
                let arg = Arg { expr: None, ..body.clone() };
                found.push(Mention {
                    user,
                    target,
                    arg,
                    form: Form::Id { exact: false },
                    attribute: None,
                    doubtful: false,
                });
            }
        });
        found
    }

    /// `@Microsoft.KeyVault(SecretUri=https://…)` and plain URIs among an application's settings.
    fn in_settings(&self, user: InstanceId, settings: &Arg<'a>) -> Vec<Mention<'a>> {
        let mention = |(key, value): (&std::rc::Rc<str>, &Value)| {
            let last = value.pieces().len() - 1;
            let unwrapped = value.pieces().iter().enumerate().map(|(at, piece)| {
                let Some(text) = piece.as_str() else { return piece.clone() };
                let text = text.strip_prefix("@Microsoft.KeyVault(SecretUri=").unwrap_or(text);
                Value::string(if at == last { text.trim_end_matches(')') } else { text })
            });
            let target = self.spelled(&Value::concat(unwrapped))?.target;
            let expr = settings.expr.and_then(|expr| expr.field(key));
            let arg = Arg {
                value: value.clone(),
                expr,
                span: expr.map_or(settings.span, |expr| expr.span),
                assumed: settings.assumed,
            };
            (self.node(target) != self.node(user)).then_some(Mention {
                user,
                target,
                arg,
                form: Form::Setting,
                attribute: None,
                doubtful: false,
            })
        };
        settings.value.fields().into_iter().flatten().filter_map(mention).collect()
    }
}
