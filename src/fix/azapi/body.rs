//! A block's arguments as an ARM body. Expressions are carried over as text, so every input keeps its meaning.

use super::mapping::{Field, Shape};
use crate::config::Version;
use crate::eval::{Env, Value, quote};
use crate::fix::lift::with_comments_above;
use crate::fix::ops::Op;
use crate::fix::plan::Plan;
use crate::fix::{Refused, writer};
use crate::source::Span;
use crate::syntax::{Block, Expr, ExprKind};

/// An object being written.
#[derive(Default)]
pub(super) struct Tree(Vec<Entry>);

struct Entry {
    key: String,
    /// Lines, each ending in a line break.
    comments: String,
    value: Option<String>,
    inner: Tree,
}

impl Tree {
    fn entry(&mut self, path: &str) -> &mut Entry {
        let (key, rest) = path.split_once('.').unwrap_or((path, ""));
        let at = self.0.iter().position(|entry| entry.key == key).unwrap_or_else(|| {
            self.0.push(Entry { key: key.to_owned(), comments: String::new(), value: None, inner: Self::default() });
            self.0.len() - 1
        });
        if rest.is_empty() { &mut self.0[at] } else { self.0[at].inner.entry(rest) }
    }

    /// The first value given for a path stands: a default never overrides the other spelling of its argument.
    pub fn set(&mut self, path: &str, value: String) {
        self.entry(path).value.get_or_insert(value);
    }

    pub fn text(&self) -> String {
        let line = |entry: &Entry| {
            let value = match &entry.value {
                Some(value) if entry.inner.0.is_empty() => value.clone(),
                Some(value) => format!("merge({value}, {})", entry.inner.text()),
                None => entry.inner.text(),
            };
            format!("{}{} = {value}\n", entry.comments, entry.key)
        };
        // Short lines first, so that they line up.
        let (short, long): (Vec<_>, Vec<_>) =
            self.0.iter().partition(|entry| entry.value.as_ref().is_some_and(|value| !value.contains('\n')));
        format!("{{\n{}}}", short.into_iter().chain(long).map(line).collect::<String>())
    }
}

pub(super) struct Translator<'t, 'p, 'a> {
    pub plan: &'t Plan<'p, 'a>,
    pub version: Version,
    /// Where the resource's first instance is evaluated.
    pub env: Option<Env>,
    /// The edits that turn the iterators of the enclosing `dynamic` blocks into `for` variables.
    pub renames: Vec<Op>,
}

impl Translator<'_, '_, '_> {
    pub fn text(&self, expr: &Expr) -> Result<String, Refused> {
        self.plan.copy(expr.span, &self.renames)
    }

    /// The text of an expression, fit to stand inside a string.
    pub fn interpolated(&self, expr: &Expr) -> Result<String, Refused> {
        Ok(match expr.as_str().map(quote) {
            Some(quoted) => quoted[1..quoted.len() - 1].to_owned(),
            None => format!("${{{}}}", self.text(expr.bare())?),
        })
    }

    /// Maps every argument of a block but those in `aside`, or names the first that has no mapping.
    pub fn translate(
        &mut self,
        block: &Block,
        fields: &[Field],
        aside: &[&str],
        tree: &mut Tree,
    ) -> Result<(), Refused> {
        let names = block
            .body
            .attributes
            .iter()
            .map(|it| it.name.as_str())
            .chain(block.body.blocks.iter().map(Block::generates));
        if let Some(name) =
            names.into_iter().find(|name| !aside.contains(name) && fields.iter().all(|field| field.argument != *name))
        {
            return Err(format!(
                "`{name}` has no azapi mapping, and is never dropped. Move it to a resource of its own, or take another rewrite."
            ));
        }
        for field in fields {
            let default =
                field.defaults.iter().find(|(versions, _)| versions.has(self.version)).map(|(_, default)| *default);
            let (attribute, nested) =
                (block.body.attribute(field.argument), block.body.nested(field.argument).collect::<Vec<_>>());
            let value = match (field.shape, attribute) {
                (Shape::Elsewhere, _) => continue,
                (Shape::Blocks(_), Some(it)) if it.value.kind == ExprKind::Tuple(Vec::new()) => Some("[]".to_owned()),
                (Shape::Block(_) | Shape::Blocks(_), Some(_)) => {
                    return Err(format!(
                        "`{}` is written as an argument, and only its block form is mapped.",
                        field.argument
                    ));
                }
                (Shape::Block(inner), None) => match nested[..] {
                    [] => None,
                    [only] if !only.is_dynamic() => {
                        self.translate(only, inner, &[], &mut tree.entry(field.path).inner)?;
                        None
                    }
                    _ => Some(format!("one({})", self.objects(&nested, inner)?)),
                },
                (Shape::Blocks(inner), None) => {
                    (!nested.is_empty()).then(|| self.objects(&nested, inner)).transpose()?
                }
                (shape, Some(it)) if it.value.kind != ExprKind::Null => self.shaped(shape, &it.value, default)?,
                (shape, _) => default.and_then(|default| literal(shape, default, &[])),
            };
            if let Some(value) = value {
                tree.set(field.path, value);
                tree.entry(field.path).comments +=
                    &attribute.map(|it| self.comments(it.span, it.value.span)).unwrap_or_default();
            }
        }
        Ok(())
    }

    /// The comments above and beside an argument, as lines.
    pub fn comments(&self, argument: Span, value: Span) -> String {
        let texts = &self.plan.texts;
        let around = with_comments_above(texts, argument).until(texts.line_end(argument.file, argument.end));
        texts
            .comments(around)
            .into_iter()
            .filter(|&comment| !value.contains(comment))
            .flat_map(|comment| [texts.at(comment), "\n"])
            .collect()
    }

    /// Nested blocks as one list.
    fn objects(&mut self, blocks: &[&Block], fields: &[Field]) -> Result<String, Refused> {
        let mut lists = Vec::new();
        for run in blocks.chunk_by(|a, b| !a.is_dynamic() && !b.is_dynamic()) {
            let outer = self.renames.len();
            let intro = run[0]
                .body
                .get("for_each")
                .filter(|_| run[0].is_dynamic())
                .map(|over| self.iterate(run[0], over))
                .transpose()?;
            let mut objects = Vec::new();
            for block in run {
                let mut tree = Tree::default();
                self.translate(block.content(), fields, &[], &mut tree)?;
                objects.push(if block.is_dynamic() {
                    tree.text()
                } else {
                    self.comments(block.span, block.span) + &tree.text()
                });
            }
            self.renames.truncate(outer);
            lists.push(intro.map_or_else(
                || format!("[\n{},\n]", objects.join(",\n")),
                |intro| format!("[{intro} : {}]", objects[0]),
            ));
        }
        Ok(if lists.len() == 1 { lists.remove(0) } else { format!("concat(\n{},\n)", lists.join(",\n")) })
    }

    /// `for key, item in …`, with the edits that make a `dynamic` block's content use those names.
    fn iterate(&mut self, block: &Block, over: &Expr) -> Result<String, Refused> {
        let (name, collection) = (block.iterator(), self.text(over)?);
        let (mut keyed, mut whole) = (false, 0_i32);
        block.content().body.walk(None, &mut |_, attribute| {
            attribute.value.walk(&mut |expr| match expr.traversal() {
                Some((root, [step, ..])) if root == name => {
                    let key = step.name() == Some("key");
                    self.renames.push(Op::Replace {
                        at: expr.span.until(step.end),
                        text: if key { format!("{name}_key") } else { name.to_owned() },
                    });
                    (keyed, whole) = (keyed || key, whole - 1);
                }
                Some((root, _)) if root == name => whole += 1,
                _ => {}
            });
        });
        if whole > 0 {
            return Err(format!("The iterator `{name}` is used whole, which has no mapping."));
        }
        Ok(format!("for {}{name} in {collection}", if keyed { format!("{name}_key, ") } else { String::new() }))
    }

    fn shaped(&self, shape: Shape, expr: &Expr, default: Option<&str>) -> Result<Option<String>, Refused> {
        let mut text = self.text(expr)?;
        if let Shape::Formula(formula) = shape {
            return Ok(Some(formula.replace('@', &text)));
        }
        let items = expr.items().iter().map(|item| self.text(item)).collect::<Result<Vec<_>, _>>()?;
        let boolean = matches!(shape, Shape::Bool | Shape::Switch | Shape::TrueOrAbsent);
        match &expr.kind {
            ExprKind::String(word) if boolean => return Ok(literal(shape, word, &[])),
            ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) | ExprKind::Tuple(_) => {
                return Ok(literal(shape, &text, &items));
            }
            _ => {}
        }
        // azurerm converts a string and fills a null in. azapi sends what it is given.
        let value = self.env.as_ref().map(|env| self.plan.eval.evaluate(expr, env).0);
        if boolean && matches!(value, Some(Value::String(_))) {
            text = format!("tobool({text})");
        }
        let listed = matches!(shape, Shape::List | Shape::Wrapped(_) | Shape::Joined);
        let may_be_null =
            !matches!(expr.kind, ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Template(_) | ExprKind::For(_));
        text = match default
            .or(listed.then_some("[]"))
            .or((boolean && !matches!(shape, Shape::Bool)).then_some("false"))
            .filter(|_| may_be_null)
        {
            Some(default) => format!("coalesce({text}, {default})"),
            None => text,
        };
        Ok(Some(match shape {
            Shape::Switch => format!("{text} ? \"Enabled\" : \"Disabled\""),
            Shape::TrueOrAbsent => format!("{text} ? true : null"),
            Shape::Wrapped(key) => format!("[for item in {text} : {{ {key} = item }}]"),
            Shape::Joined => format!("coalesce(join(\", \", {text}), \"None\")"),
            _ => text,
        }))
    }
}

/// A value that is written out, with its elements if it is a list.
fn literal(shape: Shape, text: &str, items: &[String]) -> Option<String> {
    Some(match shape {
        Shape::Switch => quote(if text == "true" { "Enabled" } else { "Disabled" }),
        Shape::TrueOrAbsent => return (text == "true").then(|| text.to_owned()),
        Shape::Wrapped(key) => {
            writer::list(&items.iter().map(|item| format!("{{ {key} = {item} }}")).collect::<Vec<_>>())
        }
        Shape::Joined if text == "[]" => quote("None"),
        Shape::Joined => format!("join(\", \", {text})"),
        _ => text.to_owned(),
    })
}
