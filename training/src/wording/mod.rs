//! Requests with exact answers, generated from the files of `training/wording`.

mod book;
mod canonical;
mod check;
mod compose;
mod evaluate;
mod expand;
mod noise;
mod sample;
mod sources;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Context, Result, bail};
use billet::language::grammar::Task;
use rand::Rng;

use book::Book;
pub use check::{Command, run};
pub use evaluate::evaluate;
use expand::Expander;
use noise::Noise;
pub use sample::Sample;
pub use sources::{changed, sized};

/// Where the wording is, from the repository's root.
pub const FOLDER: &str = "training/wording";
/// The folder, inside the wording folder, of families that are never trained on.
pub const HELD_OUT: &str = "held-out";
/// Feature edits name no step, so their grammar does not depend on the part.
pub const EDIT: Task = Task::Edit { encoded_steps: 0 };

/// The generator of training requests.
pub struct Wording {
    book: Book,
    noise: Noise,
}

impl Wording {
    pub fn read(folder: &Path) -> Result<Self> {
        Ok(Self::new(Book::read(&book::files_in(folder)?)?))
    }

    fn new(mut book: Book) -> Self {
        book.keep_idle_words();
        Self { noise: Noise::new(&book), book }
    }

    pub fn draw(&self, task: Task, rng: &mut impl Rng) -> Result<Sample> {
        let mut fault = None;
        // Joining and rewording now and then run two numbers together; such a draw is thrown away.
        for _ in 0..100 {
            match self.try_draw(task, rng) {
                Ok(sample) => return Ok(sample),
                Err(error) => fault = Some(error),
            }
        }
        bail!("the wording gives no valid request: {fault:?}")
    }

    fn try_draw(&self, task: Task, rng: &mut impl Rng) -> Result<Sample> {
        let mut expander = Expander::new(&self.book, rng);
        let mut draft = if task == Task::Text { compose::text(&mut expander) } else { compose::edit(&mut expander) }?;
        draft.text = self.noise.apply(&draft.text, expander.rng);
        Sample::new(&draft, &expander.numbers, task)?.varied(task, rng)
    }
}

/// Each whole request of the held-out families, as it was written.
pub fn held_out(folder: &Path, task: Task, rng: &mut impl Rng) -> Result<Vec<Sample>> {
    let book = Book::read(&book::files_in(&folder.join(HELD_OUT))?)?;
    let rules = book.section(if task == Task::Text { "text" } else { "edit" });
    rules.iter().map(|rule| Sample::of_rule(&book, rule, task, rng).with_context(|| rule.origin.clone())).collect()
}
