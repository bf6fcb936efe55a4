//! A search box over every address, drawn or not.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::{Pane, shown};
use crate::diagram::Diagram;
use crate::ui::widgets::flag;

const MOST_MATCHES: usize = 30;

pub fn finder(pane: Pane, id: &'static str, label: &'static str, choose: fn(Pane, String)) -> AnyView {
    let (query, active) = (RwSignal::new(String::new()), RwSignal::new(0));
    let found = Memo::new(move |_| {
        if query.read().trim().is_empty() { None } else { Some(search(&pane.diagram.read(), &query.read())) }
    });
    let choose = move |index: usize| {
        if let Some(address) =
            found.get_untracked().and_then(|(mut found, _)| (index < found.len()).then(|| found.swap_remove(index)))
        {
            query.set(String::new());
            choose(pane, address);
        }
    };
    let on_key = move |event: KeyboardEvent| {
        let Some(count) = found.read_untracked().as_ref().map(|(found, _)| found.len().max(1)) else { return };
        match event.key().as_str() {
            "ArrowDown" => active.set((active.get_untracked() + 1) % count),
            "ArrowUp" => active.set((active.get_untracked() + count - 1) % count),
            "Enter" => choose(active.get_untracked()),
            "Escape" => query.set(String::new()),
            _ => return,
        }
        event.prevent_default();
        if let Some(option) = crate::ui::browser::find(&format!("#{id}-{}", active.get_untracked())) {
            _ = option.parent_element().map(|list| list.set_scroll_top(option.offset_top() - list.client_height() / 2));
        }
    };
    let list = move || {
        let (found, total) = found.get()?;
        let note = match total {
            0 => "No address matches.".to_owned(),
            _ if total > found.len() => format!("{total} match. Type more to narrow them."),
            _ => String::new(),
        };
        let option = |(index, address): (usize, &String)| {
            let is_active = move || flag(active.get() == index);
            view! { <li id=format!("{id}-{index}") role="option" aria-selected=is_active on:click=move |_| choose(index)>{shown(address)}</li> }
        };
        // A press on the list must not take the focus, whose loss hides it.
        Some(view! {
            <div class="matches" on:mousedown=|event| event.prevent_default()>
                <ul id=format!("{id}-list") role="listbox" aria-label="Matches" tabindex="-1">{found.iter().enumerate().map(option).collect_view()}</ul>
                <p role="status">{note}</p>
            </div>
        })
    };
    let has_matches = move || found.read().as_ref().is_some_and(|(_, total)| *total > 0);
    view! {
        <div class="graph-finder">
            <input
                id=id
                type="text"
                role="combobox"
                placeholder=label
                aria-label=label
                autocomplete="off"
                spellcheck="false"
                aria-controls=format!("{id}-list")
                aria-expanded=move || flag(has_matches())
                aria-activedescendant=move || has_matches().then(|| format!("{id}-{}", active.get()))
                prop:value=query
                on:input=move |event| {
                    active.set(0);
                    query.set(event_target_value(&event));
                }
                on:keydown=on_key
            />
            {list}
        </div>
    }
    .into_any()
}

/// The best addresses that hold every word of the query, and how many do. Those that end in the last word come first.
fn search(diagram: &Diagram, query: &str) -> (Vec<String>, usize) {
    let query = query.to_ascii_lowercase();
    let words: Vec<&str> = query.split_ascii_whitespace().collect();
    let (mut found, mut total, mut lower) = ([Vec::new(), Vec::new()], 0, String::new());
    for address in diagram.drawn().map(|(address, _)| address).chain(&diagram.unseen) {
        lower.clone_from(address);
        lower.make_ascii_lowercase();
        if words.iter().all(|word| lower.contains(word)) {
            total += 1;
            let rank = &mut found[usize::from(!words.last().is_some_and(|word| lower.ends_with(word)))];
            rank.extend((rank.len() < MOST_MATCHES).then(|| address.clone()));
        }
    }
    (found.into_iter().flatten().take(MOST_MATCHES).collect(), total)
}
