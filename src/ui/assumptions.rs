//! What the analysis took for granted, with a control to change each.

use leptos::prelude::*;
use web_sys::Event;

use super::app::App;
use super::widgets::{button, numbered, prose};
use crate::report::Variable;
use crate::sorting::Arrange;

/// Rows of one kind that are drawn.
const ROWS: usize = 200;

#[component]
pub fn Assumptions(app: App) -> impl IntoView {
    // A choice can make the engine refuse, so this must not depend on there being a report.
    let has_choices = move || app.project.read().settings != Default::default();
    let reset =
        move || button("button", "Reset all choices", move || app.configure(|settings| *settings = Default::default()));
    view! {
        <div class="assumptions">
            <ProviderVersion app />
            <RootModule app />
            <VariableFiles app />
            <Variables app />
            {move || has_choices().then(reset)}
        </div>
    }
}

/// A version as numbers, for ordering.
fn numbers(version: &str) -> [u32; 3] {
    let mut parts = version.split('.').map(|part| part.parse().unwrap_or(0));
    [(); 3].map(|()| parts.next().unwrap_or(0))
}

#[component]
fn ProviderVersion(app: App) -> impl IntoView {
    let provider = Memo::new(move |_| app.report()?.basis.provider.clone());
    let is_used = Memo::new(move |_| provider.read().is_some());
    let with =
        move |read: fn(&crate::report::Provider) -> String| provider.read().as_ref().map(read).unwrap_or_default();
    let milestones = Memo::new(move |_| provider.get().map(|provider| provider.milestones).unwrap_or_default());
    // The choice shows at once, or the slider would spring back while the engine works.
    let version =
        move || app.project.read().settings.provider_version.clone().unwrap_or_else(|| with(|it| it.version.clone()));
    let stop = move || milestones.read().iter().rposition(|stop| numbers(stop) <= numbers(&version())).unwrap_or(0);
    let choose = move |version: Option<String>| app.configure(|settings| settings.provider_version = version);
    let slide = move |event: Event| {
        let stop = event_target_value(&event).parse().unwrap_or(0_usize);
        choose(milestones.read_untracked().get(stop).cloned());
    };
    let typed =
        move |event: Event| choose(Some(event_target_value(&event).trim().to_owned()).filter(|it| !it.is_empty()));
    move || {
        is_used.get().then(|| {
            view! {
                <h3>"azurerm version"</h3>
                <div class="version">
                    <input type="text" aria-label="azurerm version" prop:value=version on:change=typed />
                    <input
                        type="range"
                        aria-label="Move the azurerm version"
                        aria-valuetext=version
                        max=move || milestones.read().len().saturating_sub(1).to_string()
                        prop:value=move || stop().to_string()
                        on:input=slide
                    />
                </div>
                <p class="muted">
                    {move || prose(&with(|it| format!("azurerm {}, {}.", it.version, it.reason.trim_end_matches('.'))))}
                    " Each stop is a release at which some verdict changes."
                </p>
            }
        })
    }
}

#[component]
fn RootModule(app: App) -> impl IntoView {
    let roots = Memo::new(move |_| app.report().map(|report| report.basis.roots.clone()).unwrap_or_default());
    let root = move || app.report().map(|report| report.basis.root.clone());
    let choose = move |event: Event| app.configure(|settings| settings.root = Some(event_target_value(&event)));
    move || {
        let (roots, chosen) = (roots.get(), untrack(root));
        let option = |root: &String| {
            let is_chosen = chosen.as_ref() == Some(root);
            view! { <option value=root.clone() selected=is_chosen>{format!("./{root}")}</option> }
        };
        let options = roots.iter().map(option).collect_view();
        (roots.len() > 1).then(|| {
            view! {
                <h3>"Root module"</h3>
                <select aria-label="Root module" prop:value=move || root().unwrap_or_default() on:change=choose>
                    {options}
                </select>
            }
        })
    }
}

#[component]
fn VariableFiles(app: App) -> impl IntoView {
    // Each path, and whether Terraform reads it unasked. The order holds still as files are chosen.
    let files = Memo::new(move |_| {
        let (report, project) = (app.report().unwrap_or_default(), app.project.read_untracked());
        let (read, others) = (&report.basis.var_files, &report.basis.other_var_files);
        let is_automatic = |path: &String| read.contains(path) && !project.settings.var_files.contains(path);
        let mut files: Vec<_> = read.iter().chain(others).map(|path| (!is_automatic(path), path.clone())).collect();
        files.arrange();
        files.dedup();
        files
    });
    let entry = move |(is_optional, path): (bool, String)| {
        let path = StoredValue::new(path);
        let is_read = move || !is_optional || app.project.read().settings.var_files.contains(&path.read_value());
        let toggle = move |event: Event| {
            app.configure(|settings| {
                settings.var_files.retain(|chosen| *chosen != *path.read_value());
                settings.var_files.extend(event_target_checked(&event).then(|| path.get_value()));
            });
        };
        view! {
            <label class="check">
                <input type="checkbox" disabled=!is_optional prop:checked=is_read on:change=toggle />
                <code>{path.get_value()}</code>
                {(!is_optional).then(|| view! { <span class="muted">"always read"</span> })}
            </label>
        }
    };
    move || {
        let entries: Vec<_> = files.get().into_iter().map(entry).collect();
        (!entries.is_empty()).then(|| view! { <h3>"Variable files"</h3><div class="checks">{entries}</div> })
    }
}

#[component]
fn Variables(app: App) -> impl IntoView {
    let count = Memo::new(move |_| app.report().map_or(0, |report| report.basis.variables.len()));
    let row = move |index: usize| {
        let variable = Memo::new(move |_| app.report()?.basis.variables.get(index).cloned());
        let with = move |read: fn(&Variable) -> &str| variable.read().as_ref().map_or("", read).to_owned();
        let name = move || with(|variable| &variable.name);
        let choose = move |event: Event| {
            let (name, value) = (untrack(name), event_target_value(&event));
            app.configure(|settings| {
                _ = if value.is_empty() {
                    settings.variables.remove(&name)
                } else {
                    settings.variables.insert(name, value)
                };
            });
        };
        view! {
            <label class="variable">
                <code>{name}</code>
                <input
                    type="text"
                    autocomplete="off"
                    placeholder=move || with(|variable| variable.value.as_deref().unwrap_or("unknown"))
                    prop:value=move || app.project.read().settings.variables.get(&name()).cloned().unwrap_or_default()
                    on:change=choose
                />
                <span class="muted">{move || with(|variable| &variable.origin)}</span>
            </label>
        }
    };
    let shown = RwSignal::new(ROWS);
    let listed = move || count.get().min(shown.get());
    let more =
        move || (count.get() > shown.get()).then(|| button("button", "List more", move || *shown.write() += ROWS));
    view! {
        {move || (count.get() > 0).then(|| view! { <h3>"Variables"</h3> })}
        <div class="variables">{numbered(listed, move |index| row(index).into_any())}</div>
        {more}
    }
}
