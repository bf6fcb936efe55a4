//! A name that is used and never declared: a typing slip, or the edge of a fragment.

use super::context::{code, listed};
use super::{Context, Finding, Intent, Remedy};
use crate::config::{Decl, DeclKind, Module, Reference, ScopeId};
use crate::report::Severity;
use crate::source::{Kind, Span};
use crate::syntax::{Body, Expr, ExprKind};

/// Comparisons of names in one module, at most.
const EFFORT: usize = 200_000;
const MOST_LISTED: usize = 6;

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let mut seen = vec![false; cx.config.modules.len()];
    let firsts =
        cx.config.scope_ids().filter(|&scope| !std::mem::replace(&mut seen[cx.config.scope(scope).module], true));
    firsts.flat_map(|scope| [in_module(cx, scope), outputs(cx, scope)]).flatten().collect()
}

/// Whether every declaration of a module is sure to have been read.
fn is_whole(cx: &Context<'_>, module: &Module<'_>) -> bool {
    let mut chunks = module.units.iter().flat_map(|unit| &unit.chunks);
    cx.config.workspace.kind == Kind::Project && chunks.all(|chunk| chunk.error.is_none() && chunk.elisions.is_empty())
}

fn in_module(cx: &Context<'_>, scope: ScopeId) -> Vec<Finding> {
    let module = cx.config.module(scope);
    let mut findings = Vec::new();
    let mut others = Vec::new();
    let undeclared =
        module.decls.iter().zip(0..).filter(|(decl, _)| !decl.is_declared() && decl.kind != DeclKind::CallEnd);
    for (count, (decl, index)) in undeclared.enumerate() {
        let Some(meant) = (count * module.decls.len() < EFFORT).then(|| near_miss(module, decl)).flatten() else {
            others.push(decl);
            continue;
        };
        let mentions = module.decls.iter().flat_map(|it| &it.references).filter(|reference| reference.target == index);
        let reached = module
            .decls
            .iter()
            .any(|user| user.references.iter().any(|it| it.target == index && !is_in_dynamic(user.body(), it.span)));
        let quoted = |at: Span| cx.text(at).starts_with('"');
        let intents = mentions.filter(|it| !quoted(it.address) || it.member.is_none()).map(|it| Intent::Replace {
            at: it.address,
            text: if quoted(it.address) { format!("\"{}\"", meant.address()) } else { meant.address() },
        });
        let finding =
            slip(is_whole(cx, module) && reached, &decl.address(), &meant.address(), decl.span, intents.collect());
        findings.push(
            finding
                .showing(meant.header(), "this is declared")
                .about(decl.kind.is_resource().then(|| cx.config.node(scope, index))),
        );
    }
    if let Some(first) = others.first() {
        let more = (others.len() > MOST_LISTED).then(|| format!("{} more", others.len() - MOST_LISTED));
        let names = listed(others.iter().take(MOST_LISTED).map(|decl| code(&decl.address())).chain(more));
        let finding = Finding::new(
            Severity::Note,
            format!("{names} {} not declared here", if others.len() == 1 { "is" } else { "are" }),
            first.span,
            "not declared",
        );
        let finding =
            others.iter().take(MOST_LISTED).fold(finding, |finding, decl| finding.showing(decl.span, "not declared"));
        findings.push(finding.telling("What is out of view is taken to be fine, so a fault that involves it cannot be found. Add its declaration for a fuller verdict."));
    }
    findings
}

/// `module.x.name`, where the module is in view and has an output that is nearly called that.
fn outputs(cx: &Context<'_>, scope: ScopeId) -> Vec<Finding> {
    let references =
        cx.config.module(scope).decls.iter().flat_map(|decl| decl.references.iter().map(move |it| (decl, it)));
    let finding = |(user, reference): (&Decl<'_>, &Reference<'_>)| {
        let name = reference.member?;
        let callee = cx.config.module(cx.config.callee(cx.config.node(scope, reference.target))?);
        if callee.find((DeclKind::Output, "output", name)).is_some() {
            return None;
        }
        let meant = callee.decls.iter().find(|decl| decl.kind == DeclKind::Output && is_near(decl.name, name))?;
        let start = reference.address.end
            + cx.text(Span { start: reference.address.end, ..reference.span }).find(&format!(".{name}"))? as u32
            + 1;
        let at = Span { start, end: start + name.len() as u32, ..reference.span };
        let finding = slip(
            is_whole(cx, callee) && !is_tried(user, at) && !is_in_dynamic(user.body(), at),
            name,
            meant.name,
            at,
            vec![Intent::Replace { at, text: meant.name.to_owned() }],
        );
        Some(finding.showing(meant.header(), "the module has this output"))
    };
    references.filter_map(finding).collect()
}

/// Terraform looks at a `dynamic` block's content only once the block has an element.
fn is_in_dynamic(body: &Body, at: Span) -> bool {
    let mut around = body.blocks.iter().filter(|block| block.span.contains(at));
    around.any(|block| block.is_dynamic() && block.content().span.contains(at) || is_in_dynamic(&block.body, at))
}

/// `try` and `can` swallow a missing output, though not a missing declaration.
fn is_tried(user: &Decl<'_>, at: Span) -> bool {
    let mut tried = false;
    let mut look = |expr: &Expr| {
        tried |= expr.span.contains(at)
            && matches!(&expr.kind, ExprKind::Call(call) if call.name == "try" || call.name == "can");
    };
    user.expr.into_iter().for_each(|expr| expr.walk(&mut look));
    user.body().walk(None, &mut |_, attribute| attribute.value.walk(&mut look));
    tried
}

fn slip(certain: bool, written: &str, meant: &str, at: Span, intents: Vec<Intent>) -> Finding {
    let (written, meant) = (code(written), code(meant));
    Finding::new(
        if certain { Severity::Error } else { Severity::Note },
        format!("{written} is not declared. Did you mean {meant}?"),
        at,
        "not declared",
    )
    .mended_by([Remedy::review(format!("Use {meant}"), "It is a guess at what was meant.", intents)])
}

fn near_miss<'m, 'a>(module: &'m Module<'a>, wanted: &Decl<'a>) -> Option<&'m Decl<'a>> {
    let is_value = |decl: &Decl<'_>| matches!(decl.kind, DeclKind::Variable | DeclKind::Local);
    let alike = |decl: &&Decl<'a>| match (
        decl.kind == wanted.kind,
        decl.type_name == wanted.type_name,
        decl.name == wanted.name,
    ) {
        (true, true, _) => is_near(decl.name, wanted.name),
        (true, _, true) => is_near(decl.type_name, wanted.type_name),
        (false, same_type, true) => same_type && decl.kind.is_resource() || is_value(decl) && is_value(wanted),
        _ => false,
    };
    module
        .decls
        .iter()
        .filter(|decl| decl.is_declared())
        .filter(alike)
        .min_by_key(|decl| strsim::osa_distance(decl.name, wanted.name))
}

fn is_near(a: &str, b: &str) -> bool {
    let allowed = (a.len().min(b.len()) / 4).clamp(1, 2);
    a.len().abs_diff(b.len()) <= allowed
        && (3..100).contains(&a.len().max(b.len()))
        && (a.eq_ignore_ascii_case(b) || strsim::osa_distance(a, b) <= allowed)
}
