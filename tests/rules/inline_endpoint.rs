use crate::check::Rule;
use crate::parts::*;

const RULE: Rule = Rule("inline-endpoint");

#[test]
fn written_out_or_dynamic() {
    RULE.errs(&[&vault(r#"private_endpoint { name = "e"; subnet_id = var.subnet }"#)], "key_vault.v");
    let dynamic = r#"dynamic "private_endpoint" { for_each = var.ways; content { name = private_endpoint.key; subnet_id = var.subnet } }"#;
    RULE.errs(&[&account(dynamic)], "storage_account.a");
}

#[test]
fn a_real_block_of_that_name_is_quiet() {
    RULE.quiet(&[&resource("signalr_service_network_acl.n", "private_endpoint { id = var.id }")]);
}
