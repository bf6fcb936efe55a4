//! Input that is too deep, too long or too much gives a result, or a message that names the cause.
//!
//! A case that took quadratic time would not end. An optimised build gets the stack that wasm has.

use unknot::engine::Session;
use unknot::report::Detail;
use unknot::source::Workspace;

use crate::fixture::project;

const STACK: usize = if cfg!(debug_assertions) { 16 << 20 } else { 1 << 20 };

/// `expected` is part of the refusal, or of a line such as `3 resources, syntax-error`.
fn check(workspace: Workspace, expected: &str) {
    let work = || {
        let session = Session::new(workspace)?;
        let report = session.report();
        assert!(session.graph(Detail::Resources).nodes.len() >= report.resources as usize);
        let end = session.workspace().files[0].text.len().saturating_sub(4) as u32;
        drop((session.hover(0, end), session.completions(0, end), session.definition(0, end)));
        let rules: std::collections::BTreeSet<_> = report.findings.iter().map(|it| format!(", {}", it.rule)).collect();
        Ok(format!("{} resources{}", report.resources, String::from_iter(rules)))
    };
    let outcome = std::thread::Builder::new().stack_size(STACK).spawn(work).unwrap().join().unwrap();
    let outcome = outcome.unwrap_or_else(|refusal: unknot::source::Refusal| refusal.0);
    assert!(outcome.contains(expected), "{outcome}");
}

/// A text `count` times, with its number for `@` and the next number for `^`.
fn many(count: usize, text: &str) -> String {
    (0..count).map(|at| text.replace('@', &at.to_string()).replace('^', &(at + 1).to_string())).collect()
}

/// Other blocks, and a resource that has to evaluate an expression.
fn using(expression: &str, others: &str) -> Workspace {
    project(&format!(
        "{others}\nresource \"azurerm_key_vault\" \"it\" {{\n  count = length({expression})\n  name = {expression}\n}}"
    ))
}

fn nested(open: &str, close: &str, depth: usize) -> String {
    format!("{}1{}", open.repeat(depth), close.repeat(depth))
}

fn locals(text: String) -> String {
    format!("locals {{\n{text}}}\n")
}

/// A secret whose vault is given as the ID of something inside a vault.
fn secret(name: &str, inside: &str) -> String {
    let id = format!("/subscriptions/0/resourceGroups/g/providers/Microsoft.KeyVault/vaults/v/{inside}");
    format!("resource azurerm_key_vault_secret r@ {{\n name = \"{name}\"\n key_vault_id = \"{id}\"\n}}\n")
}

const SUBNET: &str = "resource azurerm_subnet s@ {\n name = \"default\"\n virtual_network_name = \"n@\"\n}\n";

fn paste(text: String) -> Workspace {
    Workspace::paste("main.tf", text)
}

macro_rules! cases {
    ($($name:ident: $workspace:expr => $expected:expr;)*) => {
        $(#[test] fn $name() { check($workspace, $expected); })*
    };
}

cases! {
    deep_lists: using(&nested("[", "]", 100_000), "") => "64 levels";
    deep_objects: using(&nested("{a=", "}", 100_000), "") => "64 levels";
    deep_templates: using(&nested("\"${", "}\"", 100_000), "") => "64 levels";
    deep_blocks: project(&format!("resource t a {{\n{}}}", nested("b {\n", "}\n", 100_000))) => "64 levels";
    deep_json: project(&format!("--- a.tf.json\n{{\"locals\": {{\"a\": {}}}}}", nested("[", "]", 100_000))) => "64 levels";
    deep_conditionals: using(&nested("true ? 1 : ", "", 100_000), "") => "limit";
    deep_negations: using(&nested("!", "", 100_000), "") => "limit";
    a_long_sum: using(&nested("1 + ", "", 100_000), "") => "syntax-error";
    nesting_at_the_limit: using(&nested("[for x in f({a = ", "}) : x]", 20), "") => "1 resources";
    a_long_dotted_chain: using(&format!("var.a{}", ".b[*][0]".repeat(100_000)), "") => "1 resources";
    a_chain_of_locals: using("local.a0", &locals(many(50_000, "a@ = try(lower(local.a^))\n"))) => "1 resources";
    a_loop_of_locals: using("local.a0", &locals(many(50_000, "a@ = local.a^\n") + "a50000 = local.a0\n")) => "reference-cycle";
    a_chain_of_resources: project(&many(49_999, "resource a_b r@ {\n count = a_b.r^[0].name\n name = a_b.r^[0].name\n}\n")) => "49999 resources";
    a_loop_on_one_line: project(&(many(30_000, "resource t r@ { v = t.r^.v } ") + "resource t r30000 { v = t.r0.v }")) => "reference-cycle";
    many_small_loops: project(&many(20_000, "resource t a@ { v = t.b@.v }\nresource t b@ { v = t.a@.v }\n")) => "reference-cycle";
    many_behind_one_chain: project(&(locals(many(30_000, "a@ = local.a^\n")) + &many(30_000, "resource t r@ { v = local.a0 }\n"))) => "30000 resources";
    a_large_module_after_another: project(&format!("--- main.tf\nmodule a {{ source = \"./m\" }}\nmodule b {{\nsource = \"./m\"\ndepends_on = [module.a]\n}}\n--- m/main.tf\n{}", many(20_000, "resource t r@ {}\n"))) => "40000 resources";
    an_id_that_holds_itself: project(&many(1, &secret("s", "secrets/s"))) => "1 resources";
    a_uri_that_holds_itself: project("resource azurerm_key_vault v { name = \"v\" }\nresource azurerm_key_vault_secret s {\n name = \"s\"\n key_vault_id = \"https://v.vault.azure.net/secrets/s\"\n}") => "2 resources";
    a_chain_of_ids: project(&many(20_000, &secret("s@", "secrets/s^"))) => "20000 resources";
    namesakes_that_hold_one_another: project(&many(5000, &secret("s", "@/secrets/s"))) => "5000 resources";
    many_namesakes_by_id: project(&many(15_000, &format!("{SUBNET}resource azurerm_network_interface i@ {{ subnet_id = \"/subscriptions/0/resourceGroups/g/providers/Microsoft.Network/virtualNetworks/n@/subnets/default\" }}\n"))) => "30000 resources, missing-reference";
    many_namesakes_by_name: project(&many(15_000, "resource azurerm_virtual_network n@ {\n name = \"n\"\n resource_group_name = \"g@\"\n subnet = []\n}\nresource azurerm_subnet s@ {\n virtual_network_name = \"n\"\n resource_group_name = \"h@\"\n}\n")) => "30000 resources";
    a_doubling_string: using("local.a90", &locals(many(90, "a^ = \"${local.a@}${local.a@}\"\n") + "a0 = \"x\"\n")) => "1 resources";
    a_doubling_list: using("flatten(local.a90)", &locals(many(90, "a^ = [local.a@, local.a@]\n") + "a0 = var.x\n")) => "1 resources";
    a_huge_count: project("resource azurerm_key_vault a { count = 1e9 }") => "1 resources";
    a_huge_range: using("range(1e9)", "") => "1 resources";
    a_huge_product: using(&format!("setproduct({})", "range(1000), ".repeat(9)), "") => "1 resources";
    nested_comprehensions: using(&nested("[for x in range(1000) : ", "]", 9), "") => "1 resources";
    a_costly_pattern: using(r#"[for a in range(999) : [for b in range(999) : regexall("(a?){200}b", format("%0999d", b))]]"#, "") => "1 resources";
    nested_counts: project(&format!("--- main.tf\nmodule a {{\nsource = \"./a\"\ncount = 999\n}}\n--- a/main.tf\nmodule b {{\nsource = \"../b\"\ncount = 999\n}}\n--- b/main.tf\n{}", many(5000, "resource azurerm_subnet r@ { count = 0 }\n"))) => "5000 resources";
    a_module_that_calls_itself: project("module m { source = \"./\" }") => "already inside";
    deep_modules: project(&many(40, "--- m@/main.tf\nmodule m { source = \"../m^\" }\n")) => "32 levels";
    modules_that_fan_out: project(&many(30, "--- m@/main.tf\nmodule a { source = \"../m^\" }\nmodule b { source = \"../m^\" }\n")) => "50,000 blocks";
    references_that_fan_out: project(&format!("--- main.tf\n{}--- m/main.tf\nvariable v {{}}\nresource t a {{ v = [{}] }}", many(10_000, "module m@ { source = \"./m\" }\n"), "var.v, ".repeat(50_000))) => "limit";
    a_wide_object: using(&format!("{{{}}}", many(50_000, "k@ = @, ")), "") => "1 resources";
    a_wide_object_in_a_heredoc: using(&format!("\n<<E\n${{f({{{}}})}}\nE\n", many(50_000, "k@ = @, "))[1..], "") => "1 resources";
    a_long_line: project(&format!("resource t a {{ v = \"{}\" }}", "x".repeat(10_000_000))) => "1 resources";
    a_long_line_of_code: project(&format!("resource t a {{ v = [{}] }}", "\"abcdefg\",".repeat(1_000_000))) => "1 resources";
    a_long_line_of_prose: paste("a [0m\" ".repeat(1_400_000)) => "plain text";
    many_elisions: paste(format!("resource t a {{\n{}}}", many(100_000, "a@ = ...\n...\n"))) => "1 resources";
    many_no_break_spaces: paste(format!("resource t a {{\n{}}}", many(100_000, "\u{a0}a@\u{a0}=\u{a0}“b”\n"))) => "1 resources";
    many_errors_in_a_block: paste(format!("resource t a {{\n{}}}", many(100_000, "a@ = = 1\n"))) => "syntax-error";
    many_unclosed_blocks: paste(many(20_000, "locals {\n a@ = [\n")) => "syntax-error";
    many_unclosed_resources: paste(many(40_000, "resource \"t\" \"r@\" {\n")) => "40000 resources";
    unclosed_blocks_before_much_text: paste("locals {\n".repeat(60) + &"a b c d\n".repeat(500_000)) => "syntax-error";
    many_unclosed_heredocs: paste(many(20_000, "resource t r@ {\n a = <<E@\n /* \n}\n")) => "20000 resources";
    many_overrides: project(&format!("--- main.tf\n{0}{1}--- override.tf\n{0}{1}", many(20_000, "resource t r@ { v = 1 }\n"), locals(many(50_000, "a@ = 1\n")))) => "20000 resources";
    many_repeats: paste("resource t a {}\n".repeat(40_000)) => "1 resources";
    many_undeclared_names: project(&many(20_000, "resource a_b name@ { v = a_b.nane@.id }\n")) => "20000 resources";
    many_headings: paste(many(15_000, "# m@/main.tf\nmodule m { source = \"./x/m@y\" }\n# main.tf\nmodule m@ { source = \"./y@\" }\n")) => "0 resources";
    many_logged_errors: paste(many(30_000, "Error: context deadline exceeded\n with azurerm_key_vault.r@,\n")) => "error-log";
    too_many_blocks: paste(many(50_001, "resource t r@ {}\n")) => "50,000 blocks";
    too_many_files: project(&many(20_001, "--- f@.tf\n\n")) => "20,000 files";
    too_much_text: paste(" ".repeat(20_000_001)) => "20 MB";
}
