use unknot::report::Severity;

use crate::check::{Rule, paste};
use crate::parts::*;

const RULE: Rule = Rule("undeclared-reference");
const DECLARED: &str = r#"variable "location" {}"#;

#[test]
fn a_near_miss_in_a_project() {
    assert!(RULE.errs(&[DECLARED, &vault("location = var.locaton")], "").message.contains("`var.location`"));
    RULE.errs(&[&data("subnet.s", ""), &vault("id = azurerm_subnet.s.id")], "subnet.s");
    RULE.notes(&[DECLARED, &vault("location = var.region")], "");
    RULE.quiet(&[DECLARED, &vault("location = var.location")]);
}

#[test]
fn a_fragment_gets_a_note() {
    RULE.finds(&paste("variable \"location\" {}\noutput \"o\" { value = var.locaton }\n"), Severity::Note, "");
}

#[test]
fn terraform_does_not_look_into_an_empty_dynamic_block() {
    RULE.notes(&[DECLARED, &vault(r#"dynamic "x" { for_each = []; content { y = var.locaton } }"#)], "");
    RULE.errs(&[DECLARED, &vault(r#"dynamic "x" { for_each = var.locaton; content {} }"#)], "");
}

#[test]
fn an_output_that_the_module_lacks() {
    let text = |value: &str| {
        format!(
            "module \"m\" {{ source = \"./m\" }}; output \"o\" {{ value = {value} }}\n--- m/main.tf\noutput \"email\" {{ value = 1 }}"
        )
    };
    RULE.errs(&[&text("module.m.emails")], "");
    RULE.notes(&[&text("try(module.m.emails, null)")], "");
    RULE.quiet(&[&text("module.m.email")]);
}
