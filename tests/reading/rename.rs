//! Renaming what is at the `‸` to `new`. In a case, `«old»` marks each name that must change, and `+` each added line.

use unknot::source::Workspace;

use crate::fixture::{at_caret, project};

#[track_caller]
fn check_as(make: impl Fn(&str) -> Workspace, text: &str) {
    let before: String = text.split_inclusive('\n').filter(|line| !line.starts_with('+')).collect();
    let (session, file, offset) = at_caret(make(&before.replace(['«', '»'], "")));
    let after = text.replace('‸', "").replace("«old»", "new").replace("\n+", "\n");
    assert_eq!(session.after(&session.rename(file, offset, "new").unwrap()).files, make(&after).files);
}

#[track_caller]
fn check(text: &str) {
    check_as(project, text);
    check_as(|text| project(&text.replace('\n', "\r\n").replace("\r\n--- ", "\n--- ").replace("\r\n\n", "\n")), text);
}

#[test]
fn a_resource_with_every_kind_of_mention() {
    check(
        r#"--- main.tf
resource "a_b" "«o‸ld»" {
  name = "a_b.old"
} # a_b.old
+
+moved {
+  from = a_b.old
+  to   = a_b.new
+}
resource a_b older {
  x          = [a_b.«old».id, "${resource.a_b.«old»[0].id}-é", data.a_b.old.id, [for a_b in [] : a_b.old]]
  y          = <<-E
    é ${a_b.«old».id}
  E
  depends_on = ["a_b.«old»", a_b.«old»]
  lifecycle {
    replace_triggered_by = [a_b.«old».id]
  }
}
check "c" {
  data "a_b" "old" { x = a_b.«old».id }
}
import {
  to = a_b.«old»[0]
  id = "x"
}
moved {
  from = a_b.oldest
  to   = a_b.old
}
--- a_override.tf
resource "a_b" "«old»" { name = "other" }
resource "a_b" "older" { y = a_b.«old».name }
"#,
    );
}

#[test]
fn a_data_source_has_no_state() {
    check("data a_b «old» {}\nlocals { x = data.a_b.«o‸ld».id }\nresource \"a_b\" \"old\" {}\n");
}

#[test]
fn a_resource_in_a_module_that_two_roots_call() {
    check(
        r#"--- dev/main.tf
module "m" { source = "../m" }
--- prod/main.tf
module "n" { source = "../m" }
import {
  to = module.n["a.b"].a_b.«old»
  id = a_b.old.id
}
--- m/main.tf
resource "a_b" "«o‸ld»" {}
+
+moved {
+  from = a_b.old
+  to   = a_b.new
+}
"#,
    );
}

#[test]
fn a_module_call() {
    check(
        r#"--- main.tf
module "«old»" { source = "./m" }
+
+moved {
+  from = module.old
+  to   = module.new
+}
output "o" { value = module.«old».o‸ld }
removed {
  from = module.«old».a_b.gone
}
moved {
  from = a_b.c
  to   = module.old.a_b.c
}
--- m/main.tf
output "old" { value = 1 }
"#,
    );
}

#[test]
fn a_quoted_paste_that_declares_it_twice() {
    check_as(
        |text| Workspace::paste("mail", text),
        "I have a_b.old:\n> resource \"a_b\" \"«o‸ld»\" {\n> }\n+>\n+> moved {\n+>   from = a_b.old\n+>   to   = a_b.new\n+> }\nTry\nresource \"a_b\" \"«old»\" {}\n",
    );
}

#[test]
fn back_to_the_former_name_turns_the_move_round() {
    let (session, file, offset) = at_caret(project("resource a_b ‸new {}\nmoved {\n from = a_b.old\n to = a_b.new\n}"));
    let text = &session.rename(file, offset, "old").unwrap().changes[0].text;
    assert_eq!(text, "resource a_b old {}\nmoved {\n from = a_b.new\n to = a_b.old\n}\n");
}

#[test]
fn what_cannot_be_renamed_safely_is_declined() {
    let old = "resource \"a_b\" \"‸old\" {}\n";
    let with = |more: &str| format!("--- main.tf\n{old}{more}");
    let installed = r#"--- main.tf
module "m" { source = "a/b/c" }
--- .terraform/modules/modules.json
{"Modules": [{"Key": "m", "Dir": ".terraform/modules/m"}]}
--- .terraform/modules/m/main.tf
"#;
    for (text, name, reason) in [
        (with(""), "", "starts with a letter"),
        (with(""), "1st", "starts with a letter"),
        (with(""), "a\" {}", "starts with a letter"),
        (with(""), "old", "its name already"),
        (with("resource \"a_b\" \"new\" {}"), "new", "already declared"),
        (with("locals { x = a_b.new.id }"), "new", "already mentioned"),
        (with("removed {\n from = a_b.new\n}"), "new", "`removed` block"),
        (with("moved {\n from = a_b.new\n to = a_b.other\n}"), "new", "`moved` block"),
        (with("terraform { required_version = \"~> 0.14\" }"), "new", "came in 1.1"),
        (with("locals {\n x = [a_b.old.id +]\n}"), "new", "syntax error"),
        (with("--- x.tf.json\n{\"locals\": {\"x\": \"${a_b.old.id}\"}}"), "new", "JSON"),
        (with("--- x.tofu\n--- x.tf\nlocals { x = a_b.old.id }"), "new", ".tofu"),
        (format!("{installed}{old}"), "new", "downloaded"),
        ("locals { x = a_b.‸old.id }".into(), "new", "not declared"),
        ("locals { ‸x = 1 }".into(), "new", "no resource"),
    ] {
        let (session, file, offset) = at_caret(project(&text));
        let declined = session.rename(file, offset, name).expect_err(&text).reason;
        assert!(declined.contains(reason), "{text}\n{declined}");
    }
}
