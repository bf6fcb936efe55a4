//! Says what a text looks like when there is no Terraform in it.

use super::Refusal;

/// Each kind of text, by words that are all found in it, with what to do instead.
const LOOKS: [(&[&str], &str); 11] = [
    (&["deploymentTemplate"], "an ARM template"),
    (&["\"contentVersion\"", "\"resources\""], "an ARM template"),
    (&["resource ", "'Microsoft.", "@20"], "Bicep"),
    (&["module ", ".bicep'"], "Bicep"),
    (&["targetScope = '"], "Bicep"),
    (&["\"format_version\"", "\"terraform_version\""], "a Terraform plan in JSON. Paste the .tf files that made it"),
    (&["\"lineage\"", "\"terraform_version\""], "a Terraform state file. Paste the .tf files that made it"),
    (
        &["Terraform will perform the following"],
        "the output of a plan, with no error. Paste the .tf files that made it",
    ),
    (&["AWSTemplateFormatVersion"], "a CloudFormation template"),
    (&["apiVersion:", "kind:"], "a Kubernetes manifest"),
    (&["digraph"], "a Graphviz graph. Paste the .tf files that made it"),
];

/// The message for a text that holds neither a Terraform block nor a Terraform error.
pub fn not_terraform(text: &str) -> Refusal {
    let text = text.trim_matches(super::lexer::is_blank);
    let first = text
        .lines()
        .find(|line| !line.trim().is_empty() && !line.starts_with('#') && !line.starts_with("//"))
        .unwrap_or_default();
    let assigns = first.trim_start().trim_start_matches(super::lexer::is_word).trim_start().starts_with('=');
    let looks = if text.is_empty() {
        return Refusal("There is no text to read. Paste Terraform, or the error that it gave.".into());
    } else if text.contains('\0') || text.matches('\u{fffd}').count() * 20 > text.len() {
        "a binary file. For a saved plan, paste the .tf files that made it"
    } else if let Some((_, looks)) = LOOKS.iter().find(|(words, _)| words.iter().all(|word| text.contains(word))) {
        looks
    } else if text.starts_with(['{', '[']) {
        "JSON that is not a .tf.json file"
    } else if text.starts_with('<') {
        "HTML or XML"
    } else if first.is_empty() {
        "a file that holds only comments"
    } else if assigns {
        "variable values, or the inside of a block. Paste whole blocks, from `resource` to its closing brace"
    } else {
        "plain text, with no `resource`, `module` or other block, and no `Error:` from Terraform"
    };
    Refusal(format!("No Terraform was found. This looks like {looks}."))
}
