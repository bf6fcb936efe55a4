//! A firewall setting that this version reads back differently on every plan, or that Azure refuses.

use std::net::Ipv4Addr;

use super::context::code;
use super::{Context, Finding, Intent, Remedy};
use crate::azure::Acl;
use crate::azure::facts::conflicts::{
    ACCOUNT_DROPS_DEFAULT_RULES, ACCOUNT_DROPS_EMPTY_RULES, VAULT_ADDS_MASK, VAULT_DROPS_DEFAULT_ACL,
};
use crate::azure::facts::releases::v;
use crate::eval::{Arg, quote};
use crate::report::Severity;

const FOREVER: &str = "Every plan shows the same change, and applying it alters nothing.";

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for acl in cx
        .managed("key_vault")
        .filter_map(|vault| cx.inline_acl(vault))
        .filter(|acl| !cx.decl(acl.owner).ignores("network_acls"))
    {
        if VAULT_DROPS_DEFAULT_ACL.has(cx.version) && restates_defaults(&acl) {
            let remedies = cx.upgrade(v(1, 40)).into_iter().chain(remove(cx, &acl, "network_acls"));
            findings.push(dropped(cx, &acl, "network_acls", "Azure stores an ACL that allows everything as no ACL at all, and azurerm 1.17 to 1.39 take that for a missing block.").mended_by(remedies));
        }
        findings.extend(
            acl.ip_rules
                .elements()
                .iter()
                .filter(|_| VAULT_ADDS_MASK.has(cx.version))
                .filter_map(|rule| bare_address(cx, &acl, rule)),
        );
    }
    let inline: Vec<Acl<'_>> = cx.managed("storage_account").filter_map(|account| cx.inline_acl(account)).collect();
    for acl in inline.iter().filter(|acl| !cx.decl(acl.owner).ignores("network_rules")) {
        if ACCOUNT_DROPS_EMPTY_RULES.has(cx.version) && !acl.has_rules() && acl.block.certain {
            findings.push(
                dropped(
                    cx,
                    acl,
                    "network_rules",
                    "azurerm 1.10 to 1.39 read rules that list no address and no subnet back as no block at all.",
                )
                .mended_by(cx.upgrade(v(1, 40))),
            );
        } else if ACCOUNT_DROPS_DEFAULT_RULES.has(cx.version) && restates_defaults(acl) {
            findings.push(
                dropped(
                    cx,
                    acl,
                    "network_rules",
                    "From azurerm 3.113, rules that only restate the defaults are read back as no block at all.",
                )
                .mended_by(remove(cx, acl, "network_rules")),
            );
        }
    }
    for acl in inline
        .into_iter()
        .chain(cx.managed("storage_account_network_rules").map(|rules| cx.acl(rules, cx.object(rules))))
    {
        findings.extend(acl.ip_rules.elements().iter().filter_map(|rule| refused_range(cx, &acl, rule)));
    }
    findings
}

fn restates_defaults(acl: &Acl<'_>) -> bool {
    let bypass = acl.block.get("bypass");
    let usual = !bypass.is_set() || matches!(&bypass.elements()[..], [only] if only.is("AzureServices"));
    acl.block.certain
        && acl.default_action.is("Allow")
        && usual
        && !acl.has_rules()
        && acl.block.blocks("private_link_access").is_empty()
}

fn dropped(cx: &Context<'_>, acl: &Acl<'_>, name: &str, why: &str) -> Finding {
    Finding::new(
        Severity::Warning,
        format!("The `{name}` of {} never persists", cx.tell(acl.owner)),
        acl.block.span,
        "this is read back as absent",
    )
    .about([cx.node(acl.owner)])
    .telling(why)
    .telling(FOREVER)
    .assuming(acl.default_action.assumed | acl.ip_rules.assumed | acl.subnets.assumed)
    .provided(cx.version_caveat())
}

/// Only a block of plain literals: with other inputs, one that reads variables could deny.
fn remove(cx: &Context<'_>, acl: &Acl<'_>, name: &str) -> Option<Remedy> {
    let decl = cx.decl(acl.owner);
    let block = decl
        .body()
        .nested(name)
        .next()
        .filter(|block| !block.is_dynamic() && decl.references.iter().all(|it| !block.span.contains(it.span)))?;
    let mut repeats = false;
    block.body.walk(None, &mut |_, attribute| attribute.value.walk(&mut |part| repeats |= part.as_name().is_some()));
    let cost = "Nothing changes in Azure. Terraform stops watching the firewall, so it will not undo a rule that someone adds by hand.";
    (!repeats).then(|| {
        Remedy::review("Remove the block, which only restates the defaults", cost, [Intent::Remove { at: block.span }])
    })
}

/// Respells one rule, if it is a literal that nothing else reads.
fn respell(cx: &Context<'_>, acl: &Acl<'_>, rule: &Arg<'_>, right: &str) -> Option<Remedy> {
    let given = cx.literal(rule.expr.or(acl.ip_rules.expr)?, cx.eval.env(acl.owner), false);
    let literal = std::iter::once(given).chain(given.items()).find(|it| it.as_str() == rule.value.as_str())?;
    Some(Remedy::review(
        format!("Write {}", code(right)),
        "The spelling changes; the address that it admits does not.",
        [Intent::Replace { at: literal.span, text: quote(right) }],
    ))
}

fn bare_address(cx: &Context<'_>, acl: &Acl<'_>, rule: &Arg<'_>) -> Option<Finding> {
    let address: Ipv4Addr = rule.value.as_str()?.parse().ok()?;
    let finding = Finding::new(
        Severity::Warning,
        format!("The IP rule `{address}` of {} is read back as `{address}/32`", cx.tell(acl.owner)),
        rule.span,
        format!("Azure adds a mask to `{address}`"),
    )
    .about([cx.node(acl.owner)])
    .telling("azurerm treats the two spellings as equal only from 2.45.")
    .telling(FOREVER)
    .assuming(rule.assumed);
    Some(finding.mended_by(respell(cx, acl, rule, &format!("{address}/32")).into_iter().chain(cx.upgrade(v(2, 45)))))
}

fn refused_range(cx: &Context<'_>, acl: &Acl<'_>, rule: &Arg<'_>) -> Option<Finding> {
    // A runner's address is seldom known, but its mask is.
    let text: String = rule.value.pieces().iter().map(|piece| piece.as_str().unwrap_or("…")).collect();
    let (address, mask) = text.split_once('/').unwrap_or((&text, ""));
    let (text, address) = (text.as_str(), address.parse::<Ipv4Addr>().ok());
    let finding = Finding::new(
        Severity::Error,
        format!("{} has the IP rule {}, which storage accounts refuse", cx.tell(acl.owner), code(text)),
        rule.span,
        format!("{} is refused", code(text)),
    )
    .about([cx.node(acl.owner)])
    .assuming(rule.assumed);
    match mask {
        _ if address.is_some_and(|address| address.is_private()) => Some(
            finding
                .telling("IP rules take public addresses only.")
                .advising("Admit a private network by its subnet, or through a private endpoint."),
        ),
        "31" => Some(
            finding
                .telling("The smallest range that it takes is `/30`.")
                .advising("List the two addresses, each without a mask."),
        ),
        "32" => Some(
            finding
                .telling("A single address must be written without a mask.")
                .mended_by(address.and_then(|address| respell(cx, acl, rule, &address.to_string()))),
        ),
        _ => None,
    }
}
