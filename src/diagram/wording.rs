//! What the parts of a diagram are called, in every format.

use super::{Form, Frame, Node, Wave, enclosing_modules};
use crate::report::NodeKind;

impl Node {
    /// Its name. The apply-order view has no module boxes, so there the name carries its module's.
    pub fn short_name(&self) -> String {
        match enclosing_modules(&self.address).last().filter(|_| self.wave.is_some()) {
            Some(module) => format!("{} / {}", module.rsplit('.').next().unwrap_or(module), self.name),
            None => self.name.clone(),
        }
    }

    /// Its name and, unless there is exactly one, its number of instances.
    pub fn title(&self) -> String {
        counted(self.short_name(), self.instances)
    }

    /// What it is.
    pub fn subtitle(&self) -> String {
        match self.form {
            Form::Closed(inside) => format!("module, {inside} inside"),
            Form::Single(NodeKind::Data) => format!("data {}", self.type_name),
            Form::Single(NodeKind::Ephemeral) => format!("ephemeral {}", self.type_name),
            Form::Single(_) => self.type_name.clone(),
        }
    }
}

impl Frame {
    pub fn title(&self) -> String {
        counted(format!("module.{}", self.name), self.instances)
    }
}

impl Wave {
    pub fn title(&self) -> String {
        format!("Wave {}", self.number)
    }
}

/// `×3`, or `×?` for an unknown number. One instance goes without saying.
pub fn times(instances: Option<u32>) -> Option<String> {
    match instances {
        Some(1) => None,
        Some(count) => Some(format!("×{count}")),
        None => Some("×?".to_owned()),
    }
}

fn counted(name: String, instances: Option<u32>) -> String {
    match times(instances) {
        Some(times) => format!("{name} {times}"),
        None => name,
    }
}
