//! What a rule wants done. Turning that into text, and checking the result, is the business of `fix`.

use std::rc::Rc;

use crate::config::{NodeId, Version};
use crate::report::{Fix, Safety};
use crate::source::Span;

#[derive(Debug, Clone)]
pub struct Remedy {
    pub fix: Fix,
    pub intents: Vec<Intent>,
}

impl Remedy {
    /// It only adds ordering, and no value that reaches the cloud changes.
    pub fn safe(title: impl Into<String>, intents: impl IntoIterator<Item = Intent>) -> Self {
        Self {
            fix: Fix { title: title.into(), safety: Safety::Safe, cost: String::new() },
            intents: Vec::from_iter(intents),
        }
    }

    pub fn review(
        title: impl Into<String>,
        cost: impl Into<String>,
        intents: impl IntoIterator<Item = Intent>,
    ) -> Self {
        Self {
            fix: Fix { title: title.into(), safety: Safety::Review, cost: cost.into() },
            intents: Vec::from_iter(intents),
        }
    }
}

/// One attribute of one resource.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Referent {
    pub node: NodeId,
    /// What picks the instance, such as `["blob"]` or `[each.key]`; empty for a block that is not repeated.
    pub index: String,
    pub attribute: String,
}

/// A `block` is named by any span that starts where it does. Text is HCL, indented by two spaces.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Intent {
    /// Order one resource after another, wherever in the module tree they are. A data source's read is deferred.
    WaitFor {
        user: NodeId,
        target: NodeId,
    },
    /// Replace an expression with a reference, in the file's own spelling.
    Refer {
        at: Span,
        text: String,
    },
    /// Replace an expression in `user` with a reference to what may be in another module.
    ReferAcross {
        user: NodeId,
        at: Span,
        to: Referent,
    },
    /// Remove a data source, and give its readers the resource that it looked up.
    UseResource {
        data: NodeId,
        resource: NodeId,
    },
    Replace {
        at: Span,
        text: String,
    },
    /// Remove an argument or a nested block, keeping its comments.
    Remove {
        at: Span,
    },
    /// Take one element out of a list argument, and the argument too if that empties it.
    RemoveItem {
        argument: Span,
        item: Span,
    },
    /// Set an argument. `path` may lead through nested blocks, which are added where they are missing.
    Set {
        block: Span,
        path: String,
        value: String,
    },
    /// Add an element to a list argument at a path, which is added where it is missing.
    Append {
        block: Span,
        path: String,
        item: String,
    },
    /// Add an element to a list, after one that is there.
    AddItem {
        after: Span,
        item: String,
    },
    AddNested {
        block: Span,
        text: String,
    },
    /// Require at least this azurerm version.
    Upgrade {
        to: Version,
    },
    /// Turn a resource's inline blocks of one type into resources of their own.
    MoveOut {
        parent: NodeId,
        inline: &'static str,
        import: bool,
    },
    /// What a change to a provider asks of all its resources. The findings on those share it.
    All(Rc<Vec<Intent>>),
    /// Turn the `private_endpoint {}` blocks of a resource into real endpoints.
    ExpandEndpoints {
        host: NodeId,
    },
    /// Write a vault or a storage account as an `azapi_resource`, and carry its state over.
    ToAzapi {
        host: NodeId,
    },
    /// Register an endpoint in a zone that is in view.
    AddZoneGroup {
        endpoint: NodeId,
        zone: Referent,
    },
    /// Give an endpoint a zone group in place of its hand-made A records, the service's own name first.
    ReplaceRecords {
        endpoint: NodeId,
        records: Vec<NodeId>,
    },
    /// Link a zone to a network.
    AddZoneLink {
        zone: Referent,
        network: Referent,
    },
    /// Add an endpoint for another subresource, modelled on an existing one.
    AddEndpoint {
        like: NodeId,
        subresource: String,
    },
    /// Give each subresource of an endpoint, after the first, an endpoint of its own.
    SplitEndpoint {
        endpoint: NodeId,
    },
    /// Add a top-level block after another.
    AddBlock {
        after: Span,
        text: String,
    },
    /// Require a provider other than azurerm, unless the node's module does already.
    Require {
        node: NodeId,
        source: &'static str,
        version: &'static str,
    },
}
