//! What the command line asks for.

use std::collections::BTreeMap;
use std::env;
use std::path::PathBuf;

use lexopt::prelude::*;

use super::{Failure, help};
use crate::diagram::Diagram;
use crate::export::{dot, mermaid, svg};
use crate::manual::{self, Entry};
use crate::report::FixOptions;

pub enum Command {
    /// Help, the version or a page of the manual.
    Print(String),
    Check(Source, CheckFormat),
    Graph(Source, GraphFormat),
    Fix {
        source: Source,
        options: FixOptions,
        write: bool,
    },
    Link {
        source: Source,
        base: String,
        keep_secrets: bool,
    },
}

/// What to analyse, and how to read it.
#[derive(Default)]
pub struct Source {
    pub path: PathBuf,
    pub var_files: Vec<PathBuf>,
    pub variables: BTreeMap<String, String>,
    pub logs: Vec<PathBuf>,
    pub provider_version: Option<String>,
}

#[derive(Clone, Copy)]
pub enum CheckFormat {
    Text,
    Json,
    Sarif,
}

#[derive(Clone, Copy)]
pub enum GraphFormat {
    Json,
    Picture(fn(&Diagram) -> String),
}

const CHECK_FORMATS: &[(&str, CheckFormat)] =
    &[("text", CheckFormat::Text), ("json", CheckFormat::Json), ("sarif", CheckFormat::Sarif)];
const GRAPH_FORMATS: &[(&str, GraphFormat)] = &[
    ("json", GraphFormat::Json),
    ("svg", GraphFormat::Picture(svg::render)),
    ("mermaid", GraphFormat::Picture(mermaid::render)),
    ("dot", GraphFormat::Picture(dot::render)),
];

/// Where `scripts/serve` serves the page.
const LOCAL_PAGE: &str = "http://127.0.0.1:8080/";

/// Reads the process's arguments.
pub fn parse() -> Result<Command, Failure> {
    let mut parser = lexopt::Parser::from_env();
    let misuse = |usage: &str, cause: lexopt::Error| Failure(format!("{cause}. See `{usage} --help`."));
    let name = match parser.next().map_err(|cause| misuse("unknot", cause))? {
        Some(Short('V') | Long("version")) => {
            return Ok(Command::Print(concat!("unknot ", env!("CARGO_PKG_VERSION"), "\n").to_owned()));
        }
        Some(Short('h') | Long("help")) => "help".to_owned(),
        Some(Value(name)) => name.to_string_lossy().into_owned(),
        Some(other) => return Err(misuse("unknot", other.unexpected())),
        None => return Err(misuse("unknot", "No command was given; `unknot check .` checks this folder".into())),
    };
    if name == "help" {
        let topic = parser.value().ok().and_then(|topic| help::command(topic.to_str()?));
        return Ok(Command::Print(topic.unwrap_or_else(|| help::OVERVIEW.to_owned())));
    }
    let Some(help) = help::command(&name) else {
        let cause = format!("`{name}` is not a command. They are check, graph, fix, link and explain");
        return Err(misuse("unknot", cause.into()));
    };
    options(&name, help, parser).map_err(|cause| misuse(&format!("unknot {name}"), cause))
}

fn options(name: &str, help: String, mut parser: lexopt::Parser) -> Result<Command, lexopt::Error> {
    let mut source = Source::default();
    let mut options = FixOptions::default();
    let (mut path, mut format, mut base) = (None, None, None);
    let (mut write, mut keep_secrets) = (false, false);
    while let Some(argument) = parser.next()? {
        match (name, argument) {
            (_, Short('h') | Long("help")) => return Ok(Command::Print(help)),
            ("explain", Value(id)) => return Ok(Command::Print(help::entry(rule(&id.string()?)?))),
            (_, Value(value)) if path.is_none() => path = Some(value),
            (_, Long("var-file")) => source.var_files.push(parser.value()?.into()),
            (_, Long("log")) => source.logs.push(parser.value()?.into()),
            (_, Long("var")) => {
                let assignment = parser.value()?.string()?;
                let (variable, value) = assignment.split_once('=').ok_or("--var takes NAME=VALUE")?;
                source.variables.insert(variable.to_owned(), value.to_owned());
            }
            (_, Long("provider-version")) => source.provider_version = Some(version(&parser.value()?.string()?)?),
            ("check" | "graph", Long("format")) => format = Some(parser.value()?.string()?),
            ("fix", Long("write")) => write = true,
            ("fix", Long("review")) => options.review = true,
            ("fix", Long("rule")) => options.rule = Some(rule(&parser.value()?.string()?)?.id.to_owned()),
            ("link", Long("base")) => base = Some(parser.value()?.string()?),
            ("link", Long("keep-secrets")) => keep_secrets = true,
            (_, other) => return Err(other.unexpected()),
        }
    }
    if name == "explain" {
        return Ok(Command::Print(help::rules()));
    }
    source.path = path.ok_or("PATH is missing: give a folder such as `.`, a file, or `-` for standard input")?.into();
    Ok(match name {
        "check" => Command::Check(source, choose(format, CHECK_FORMATS)?),
        "graph" => Command::Graph(source, choose(format, GRAPH_FORMATS)?),
        "link" => {
            let base = base.or_else(|| env::var("UNKNOT_URL").ok()).unwrap_or_else(|| LOCAL_PAGE.to_owned());
            Command::Link { source, base, keep_secrets }
        }
        _ => Command::Fix { source, options, write },
    })
}

/// The format of that name or, with no name, the first.
fn choose<T: Copy>(name: Option<String>, formats: &[(&str, T)]) -> Result<T, String> {
    let name = name.as_deref().unwrap_or(formats[0].0);
    formats.iter().find(|format| format.0 == name).map(|format| format.1).ok_or_else(|| {
        let names: Vec<&str> = formats.iter().map(|format| format.0).collect();
        format!("`{name}` is not a format here. They are {}", names.join(", "))
    })
}

fn rule(id: &str) -> Result<&'static Entry, String> {
    manual::entry(id).ok_or_else(|| {
        let ids: Vec<&str> = manual::ENTRIES.iter().map(|entry| entry.id).collect();
        match similar::get_close_matches(id, &ids, 1, 0.6).first() {
            Some(near) => format!("`{id}` is not a rule, but `{near}` is"),
            None => format!("`{id}` is not a rule; `unknot explain` lists them"),
        }
    })
}

/// The version in `azurerm=3.73.0`.
fn version(choice: &str) -> Result<String, String> {
    let (provider, version) = choice.split_once('=').unwrap_or(("azurerm", choice));
    let version = version.strip_prefix('v').unwrap_or(version);
    if provider != "azurerm" {
        Err(format!("Only azurerm's version changes a verdict, so none can be chosen for `{provider}`"))
    } else if version.split('.').count() > 3 || version.split('.').any(|part| part.parse::<u16>().is_err()) {
        Err(format!("`{version}` is not a version. Write --provider-version azurerm=3.73.0"))
    } else {
        Ok(version.to_owned())
    }
}
