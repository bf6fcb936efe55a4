//! An entry of the rule manual as HTML.
//!
//! It reads only the Markdown that the manual uses, and a test holds the manual to that. That keeps
//! a whole CommonMark parser out of the download.

use crate::manual::Entry;

pub fn html(entry: &Entry) -> String {
    let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    let mut html = element("h3", &inline(&escape(entry.title)));
    for (index, stretch) in escape(&entry.text.replace('\r', "")).split("```").enumerate() {
        if index % 2 == 1 {
            html += &element("pre", stretch.split_once('\n').unwrap_or_default().1);
        } else {
            html.extend(stretch.split("\n\n").map(str::trim).filter(|text| !text.is_empty()).map(block));
        }
    }
    html
}

fn element(name: &str, content: &str) -> String {
    format!("<{name}>{content}</{name}>")
}

fn block(text: &str) -> String {
    let each = |name, parts: &mut dyn Iterator<Item = &str>| -> String {
        parts.map(|part| element(name, &inline(part.trim()))).collect()
    };
    if text.starts_with('#') {
        element("h4", &inline(text.trim_start_matches(['#', ' '])))
    } else if let Some(items) = text.strip_prefix("- ") {
        element("ul", &each("li", &mut items.split("\n- ")))
    } else if text.starts_with('|') {
        let rows = text.lines().enumerate().filter(|&(index, _)| index != 1).map(|(index, row)| {
            element("tr", &each(if index == 0 { "th" } else { "td" }, &mut row.trim_matches('|').split('|')))
        });
        element("table", &rows.collect::<String>())
    } else {
        element("p", &inline(text))
    }
}

fn inline(text: &str) -> String {
    let piece = |(index, piece)| if index % 2 == 1 { element("code", piece) } else { links(piece) };
    text.split('`').enumerate().map(piece).collect()
}

/// A link to another page of the docs becomes its text, since the page has nowhere to lead it.
fn links(text: &str) -> String {
    let linked = || {
        let (before, rest) = text.split_once("](")?;
        let ((before, label), (target, after)) = (before.rsplit_once('[')?, rest.split_once(')')?);
        let link = format!("<a href=\"{target}\" target=\"_blank\" rel=\"noreferrer\">{label}</a>");
        Some([before, if target.starts_with("https://") { &link } else { label }, &links(after)].concat())
    };
    linked().unwrap_or_else(|| text.to_owned())
}
