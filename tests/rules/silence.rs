use crate::check::Rule;
use crate::parts::*;

const RULE: Rule = Rule("missing-reference");
const GROUP: &str = r#"resource "azurerm_resource_group" "g" { name = "rg" }"#;
const SPELLED: &str = r#"resource_group_name = "rg""#;
const IGNORE: &str = "# unknot:ignore missing-reference made by the platform team";

#[test]
fn above_the_block_or_the_argument_or_beside_it() {
    RULE.quiet(&[GROUP, IGNORE, "# Another comment.", &vault(SPELLED)]);
    RULE.quiet(&[GROUP, &vault(&format!("{IGNORE}; {SPELLED}"))]);
    RULE.quiet(&[GROUP, &vault(&format!("{SPELLED} {IGNORE}"))]);
    RULE.quiet(&[GROUP, "// unknot:ignore early-read,missing-reference: both", &vault(SPELLED)]);
}

#[test]
fn nothing_else_is_silenced() {
    RULE.warns(&[IGNORE, GROUP, &vault(SPELLED)], "key_vault.v");
    RULE.warns(&[GROUP, "# unknot:ignore early-read", &vault(SPELLED)], "key_vault.v");
    RULE.warns(&[GROUP, &vault(&format!("location = var.l {IGNORE}; {SPELLED}"))], "key_vault.v");
}
