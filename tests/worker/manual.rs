use regex_lite::Regex;
use unknot::manual::{ENTRIES, Entry};
use unknot::worker::manual::html;

#[test]
fn each_kind_of_block_is_rendered() {
    let text = "\n## H\n\nSee [a](https://b/) or [c](c.md), `<d>`.\n\n- e\n  f\n- g\n\n| h |\n|---|\n| i |\n\n```hcl\n# j\n\nk\n```\n";
    let expected = "<h3>T</h3><h4>H</h4>\
        <p>See <a href=\"https://b/\" target=\"_blank\" rel=\"noreferrer\">a</a> or c, <code>&lt;d></code>.</p>\
        <ul><li>e\n  f</li><li>g</li></ul><table><tr><th>h</th></tr><tr><td>i</td></tr></table><pre># j\n\nk\n</pre>";
    assert_eq!(html(&Entry { id: "t", title: "T", text }), expected);
}

#[test]
fn the_manual_uses_no_other_markdown() {
    let code = Regex::new(r"(?s)<pre>.*?</pre>|<code>.*?</code>").unwrap();
    let left_over = Regex::new(r"\*|\]\(|\||`|\\|(\n|<p>) *(#|- |\d+\. |>)").unwrap();
    for entry in ENTRIES {
        let html = html(entry);
        let prose = code.replace_all(&html, "");
        assert_eq!(left_over.find(&prose).map(|found| &prose[found.start()..]), None, "{}", entry.id);
    }
}
