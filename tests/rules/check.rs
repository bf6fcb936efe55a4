//! The few questions that every test asks.
//!
//! A fixture is written short: `; `, and the space inside a brace, each stand for a line break. A line
//! `--- path` starts another file. Expected addresses leave out `azurerm_`, and name the subject first.

use unknot::engine::Session;
use unknot::report::{Finding, Severity};
use unknot::source::{File, Kind, Workspace};

pub struct Rule(pub &'static str);

/// The pieces of one fixture.
pub type Text<'a> = &'a [&'a str];

pub fn project(pieces: Text<'_>) -> Session {
    let text = pieces.join("\n").replace("; ", "\n").replace("{ ", "{\n").replace(" }", "\n}");
    let file = |part: &str| {
        let (path, text) = part.split_once('\n').unwrap();
        File { path: path.into(), text: format!("{text}\n") }
    };
    let files = format!("main.tf\n{text}").split("\n--- ").map(file).collect();
    Session::new(Workspace { kind: Kind::Project, files, ..Workspace::default() }).unwrap()
}

pub fn paste(text: &str) -> Session {
    Session::new(Workspace::paste("paste.txt", text)).unwrap()
}

/// Each finding that `keep` takes, as "severity rule addresses".
pub fn summary(session: &Session, keep: impl Fn(&Finding) -> bool) -> Vec<String> {
    let line =
        |it: &Finding| format!("{:?} {} {}", it.severity, it.rule, it.addresses.join(" ").replace("azurerm_", ""));
    session.report().findings.iter().filter(|finding| keep(finding)).map(line).collect()
}

pub fn shown(session: &Session) -> String {
    let text: String = session.workspace().files.iter().map(|file| file.text.as_str()).collect();
    format!("{text}\n{:#?}", summary(session, |_| true))
}

impl Rule {
    #[track_caller]
    pub fn errs(&self, text: Text<'_>, addresses: &str) -> Finding {
        self.finds(&project(text), Severity::Error, addresses)
    }

    #[track_caller]
    pub fn warns(&self, text: Text<'_>, addresses: &str) -> Finding {
        self.finds(&project(text), Severity::Warning, addresses)
    }

    #[track_caller]
    pub fn notes(&self, text: Text<'_>, addresses: &str) -> Finding {
        self.finds(&project(text), Severity::Note, addresses)
    }

    /// Nothing of this rule, and no error or warning of any other.
    #[track_caller]
    pub fn quiet(&self, text: Text<'_>) {
        let session = project(text);
        assert!(summary(&session, |it| it.rule == self.0 || it.is_loud()).is_empty(), "{}", shown(&session));
    }

    /// Nothing of this rule, in a configuration whose fault is another's.
    #[track_caller]
    pub fn leaves(&self, text: Text<'_>, to: &str) {
        let session = project(text);
        let rules: Vec<&str> = session.report().findings.iter().map(|it| it.rule.as_str()).collect();
        assert!(!rules.contains(&self.0) && rules.contains(&to), "{}", shown(&session));
    }

    /// Exactly one finding of this rule that is at least so grave, and its first rewrite passes verification.
    #[track_caller]
    pub fn finds(&self, session: &Session, severity: Severity, addresses: &str) -> Finding {
        let all = session.report().findings.iter().enumerate();
        let found: Vec<_> =
            all.filter(|(_, it)| it.rule == self.0 && it.severity <= severity.max(Severity::Warning)).collect();
        let [(index, finding)] = found[..] else { panic!("{} findings in\n{}", found.len(), shown(session)) };
        let named: Vec<String> = finding.addresses.iter().map(|it| it.replace("azurerm_", "")).collect();
        let wanted: Vec<String> = addresses.split_whitespace().map(str::to_owned).collect();
        let fits = named.first() == wanted.first() && wanted.iter().all(|it| named.contains(it));
        assert!(fits && finding.severity == severity, "wanted {severity:?} on {addresses} in\n{}", shown(session));
        assert!(
            self.0 == "syntax-error" || summary(session, |it| it.rule == "syntax-error").is_empty(),
            "{}",
            shown(session)
        );
        if !finding.fixes.is_empty()
            && let Err(declined) = session.preview(index, 0)
        {
            panic!("{}: {}\n{}", finding.fixes[0].title, declined.reason, shown(session));
        }
        finding.clone()
    }
}
