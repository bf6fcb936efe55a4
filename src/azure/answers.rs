//! Questions whose answers rest on one another, in a text that may lead them in a circle.

use std::cell::{Cell, RefCell};
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Questions of one kind that are open at once, at most.
const LONGEST_CHAIN: usize = 16;

pub(super) struct Answers<Question, Answer> {
    known: RefCell<FxHashMap<Question, Answer>>,
    open: Cell<usize>,
}

impl<Question, Answer> Default for Answers<Question, Answer> {
    fn default() -> Self {
        Self { known: RefCell::default(), open: Cell::new(0) }
    }
}

impl<Question: Clone + Eq + Hash, Answer: Clone> Answers<Question, Answer> {
    /// Works an answer out once. A question that leads back to itself, or lies too deep, gets `cannot_tell`.
    pub fn ask(&self, question: Question, cannot_tell: Answer, work: impl FnOnce() -> Answer) -> Answer {
        if let Some(known) = self.known.borrow().get(&question) {
            return known.clone();
        }
        if self.open.get() == LONGEST_CHAIN {
            return cannot_tell;
        }
        self.known.borrow_mut().insert(question.clone(), cannot_tell);
        self.open.update(|open| open + 1);
        let answer = work();
        self.open.update(|open| open - 1);
        self.known.borrow_mut().insert(question, answer.clone());
        answer
    }
}
