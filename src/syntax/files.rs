//! A whole workspace, parsed.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::cache::Cache;
use super::parse::{Chunk, Form, TooDeep};
use crate::source::log::Log;
use crate::source::path::{self, Role};
use crate::source::{self, File, Kind, LineIndex, Piece, PieceKind, Refusal, Span, Workspace};

/// One file as Terraform would see it: a workspace file, or one headed part of a paste.
#[derive(Debug)]
pub struct Unit {
    pub path: String,
    pub role: Role,
    pub span: Span,
    /// Empty for a file of variables that is not in use.
    pub chunks: Vec<Arc<Chunk>>,
    /// Text between blocks that is neither code nor comment.
    pub stray: Vec<Span>,
}

#[derive(Debug, Default)]
pub struct Parsed {
    pub units: Vec<Unit>,
    pub log: Log,
}

/// Text that needs a tree, and the unit that it belongs to.
struct Job<'a> {
    unit: usize,
    text: &'a str,
    span: Span,
    form: Form,
    cached: Option<Arc<Chunk>>,
}

impl Parsed {
    pub fn new(workspace: &Workspace, mut cache: Cache) -> Result<Self, Refusal> {
        Refusal::check_size(workspace.files.len(), workspace.files.iter().map(|file| file.text.len()).sum())?;
        let mut parsed = Self::default();
        let mut jobs = Vec::new();
        let paths: FxHashSet<&str> = workspace.files.iter().map(|file| file.path.as_str()).collect();
        for (index, file) in workspace.files.iter().enumerate() {
            // OpenTofu reads `x.tofu` in place of `x.tf`.
            let twin = |(tf, tofu): (&str, &str)| {
                file.path.strip_suffix(tf).is_some_and(|stem| paths.contains(format!("{stem}{tofu}").as_str()))
            };
            if ![(".tf", ".tofu"), (".tf.json", ".tofu.json")].into_iter().any(twin) {
                parsed.cut(workspace, index as u32, file, &mut cache, &mut jobs);
            }
        }
        if jobs.len() > source::limits::BLOCKS {
            return Err(Refusal("The input has more than 50,000 blocks, which is the limit.".into()));
        }
        let fresh: Vec<&Job<'_>> = jobs.iter().filter(|job| job.cached.is_none()).collect();
        let mut fresh = parse_all(&fresh)
            .map_err(|TooDeep(span)| {
                let file = &workspace.files[span.file as usize];
                let line = LineIndex::new(&file.text).line(span.start);
                Refusal(format!(
                    "The block at {}:{line} is nested more than 64 levels deep, which is the limit.",
                    file.path
                ))
            })?
            .into_iter();
        for job in jobs {
            let cached = job.cached.map(|mut chunk| {
                if chunk.span != job.span {
                    Arc::make_mut(&mut chunk).move_to(job.span);
                }
                chunk
            });
            parsed.units[job.unit].chunks.extend(cached.or_else(|| fresh.next()));
        }
        Ok(parsed)
    }

    /// The unit that a position is in. Units are in the order of files and text.
    pub fn unit_at(&self, at: Span) -> Option<&Unit> {
        let after = self.units.partition_point(|unit| (unit.span.file, unit.span.start) <= (at.file, at.start));
        self.units.get(after.checked_sub(1)?).filter(|unit| unit.span.touches(at.file, at.start))
    }

    /// The top-level block, or the file of variables or JSON, that a position is in.
    pub fn chunk_at(&self, at: Span) -> Option<&Chunk> {
        let chunks = &self.unit_at(at)?.chunks;
        let chunk = &chunks[chunks.partition_point(|chunk| chunk.span.start <= at.start).checked_sub(1)?];
        chunk.span.touches(at.file, at.start).then_some(chunk)
    }

    /// Adds a file's units, and the jobs that will fill them.
    fn cut<'a>(
        &mut self,
        workspace: &Workspace,
        index: u32,
        file: &'a File,
        cache: &mut Cache,
        jobs: &mut Vec<Job<'a>>,
    ) {
        let text = file.text.as_str();
        let paste = workspace.kind == Kind::Paste;
        let named = workspace.settings.var_files.contains(&file.path);
        let role = match path::role(&file.path) {
            _ if named => Role::Variables,
            Some(Role::Log) | None if paste => Role::Config,
            Some(role) => role,
            None => return,
        };
        let whole = Span::new(index, 0..text.len());
        // A single file is the root module, wherever it was kept.
        let alone = paste
            && workspace
                .files
                .iter()
                .filter(|file| !workspace.settings.var_files.contains(&file.path))
                .nth(1)
                .is_none();
        let unit_path = if alone && !named { path::file_name(&file.path) } else { &file.path };
        let role = if alone && role == Role::Override { Role::Config } else { role };
        self.units.push(Unit { path: unit_path.to_owned(), role, span: whole, chunks: Vec::new(), stray: Vec::new() });
        if role == Role::Log {
            return self.log.read(index, text, 0..text.len());
        }
        let mut recalled = VecDeque::new();
        let undivided =
            role == Role::Variables || !paste && file.path.ends_with(".json") || paste && is_json_configuration(text);
        let pieces = match undivided {
            true => vec![Piece { kind: PieceKind::Whole, range: 0..text.len() }],
            false => source::split(text, paste, &mut |start| {
                let (chunk, wide) = cache.take_leading(&text[start..])?;
                let length = chunk.span.range().len();
                recalled.push_back((start, chunk));
                Some((length, wide))
            }),
        };
        let mut add = |units: &[Unit], range: Range<usize>, block: Option<Form>| {
            let unit = &units[units.len() - 1];
            let json = || {
                text[range.clone()].trim_start_matches(source::lexer::is_blank).starts_with('{')
                    || unit.path.ends_with(".json")
            };
            let form = block.unwrap_or_else(|| match (unit.role, json()) {
                (Role::Variables | Role::Manifest, true) => Form::JsonVariables,
                (Role::Variables, false) => Form::Variables,
                _ => Form::Json,
            });
            if unit.role != Role::Variables
                || path::auto_rank(&unit.path).is_some()
                || workspace.settings.var_files.contains(&unit.path)
            {
                let recalled = recalled.pop_front_if(|(start, _)| *start == range.start).map(|(_, chunk)| chunk);
                let text = &text[range.clone()];
                let cached = recalled.or_else(|| cache.take(text, form));
                jobs.push(Job { unit: units.len() - 1, text, span: Span::new(index, range), form, cached });
            }
        };
        for piece in pieces {
            let span = Span::new(index, piece.range.clone());
            let last = self.units.len() - 1;
            match piece.kind {
                PieceKind::Block { wide } => {
                    // Blocks after a part that holds variables are configuration again.
                    if self.units[last].role == Role::Variables {
                        self.start_part(path::join(path::folder(&self.units[last].path), "main.tf"), span);
                    }
                    add(&self.units, piece.range, Some(Form::Block { wide }));
                }
                PieceKind::Whole => add(&self.units, piece.range, None),
                PieceKind::Heading(path) => self.start_part(path, span),
                PieceKind::Other => {
                    self.log.read(index, text, piece.range);
                    self.units[last].stray.push(span);
                }
            }
        }
    }

    fn start_part(&mut self, path: String, heading: Span) {
        let Some(previous) = self.units.last_mut() else { return };
        let span = heading.until(previous.span.end);
        previous.span.end = heading.start;
        let role = path::role(&path).unwrap_or(Role::Config);
        self.units.push(Unit { path, role, span, chunks: Vec::new(), stray: Vec::new() });
    }
}

/// Whether a paste is one JSON object that starts as only a `.tf.json` file does.
fn is_json_configuration(text: &str) -> bool {
    let Some(rest) = text.trim_start_matches(source::lexer::is_blank).strip_prefix('{') else { return false };
    let first = rest.trim_start().strip_prefix('"').and_then(|rest| rest.split_once('"'));
    first.is_some_and(|(key, _)| {
        ["//", "resource", "data", "module", "variable", "locals", "output", "provider", "terraform"].contains(&key)
    })
}

/// Parses the jobs, on every core where there are threads and enough text to repay starting them.
fn parse_all(jobs: &[&Job<'_>]) -> Result<Vec<Arc<Chunk>>, TooDeep> {
    const BYTES_PER_THREAD: usize = 32_000;
    let parse = |jobs: &[&Job<'_>]| -> Result<Vec<_>, _> {
        jobs.iter().map(|job| Chunk::parse(job.text, job.span, job.form).map(Arc::new)).collect()
    };
    let wanted = jobs.iter().map(|job| job.text.len()).sum::<usize>() / BYTES_PER_THREAD;
    if cfg!(target_family = "wasm") || wanted < 2 {
        return parse(jobs);
    }
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(wanted);
    let mut shares = jobs.chunks(jobs.len().div_ceil(threads));
    let own = shares.next().unwrap_or_default();
    std::thread::scope(|scope| {
        let others: Vec<_> = shares.map(|share| scope.spawn(move || parse(share))).collect();
        let mut chunks = parse(own)?;
        for other in others {
            chunks.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Ok(chunks)
    })
}
