//! The part's steps, carried out along a single line.

use super::model::Prism;
use crate::part::Operation;

/// The lower and upper end of a stretch of a line.
pub type Span = [f64; 2];

/// What each step does.
pub struct Recipe {
    pub operations: Vec<Operation>,
    /// The steps that intersect, which act even where they have no prism.
    intersections: Vec<usize>,
}

impl Recipe {
    pub fn new(operations: impl IntoIterator<Item = Operation>) -> Self {
        let operations: Vec<_> = operations.into_iter().collect();
        let intersections = (0..operations.len()).filter(|step| operations[*step] == Operation::Intersect).collect();
        Self { operations, intersections }
    }

    fn first_intersection(&self, from: usize, before: usize) -> Option<usize> {
        let index = self.intersections.partition_point(|step| *step < from);
        self.intersections.get(index).copied().filter(|step| *step < before)
    }
}

/// The spans of a line that are solid. It keeps its buffers from one line to the next.
#[derive(Default)]
pub struct Column {
    /// In order, and with gaps between them.
    pub solid: Vec<Span>,
    tool: Vec<Span>,
    face: Vec<Span>,
}

impl Column {
    /// Carries out the steps, given where the line is inside each prism, in the prisms' order. `changed` is told each
    /// step that acts on the line, with the length that it adds or removes.
    pub fn build<'a>(
        &mut self,
        recipe: &Recipe,
        covers: impl IntoIterator<Item = (&'a Prism, Span)>,
        mut changed: impl FnMut(usize, f64),
    ) {
        self.solid.clear();
        let mut covers = covers.into_iter().peekable();
        let mut done = 0;
        loop {
            let step = covers.peek().map_or(usize::MAX, |(prism, _)| prism.step);
            if let Some(missed) = recipe.first_intersection(done, step) {
                changed(missed, length(&self.solid));
                self.solid.clear();
            }
            if step == usize::MAX {
                return;
            }
            self.tool.clear();
            while let Some(face) = covers.peek().filter(|(prism, _)| prism.step == step).map(|(prism, _)| prism.face) {
                self.face.clear();
                while let Some((prism, span)) = covers.next_if(|(prism, _)| (prism.step, prism.face) == (step, face)) {
                    if prism.ring == 0 { add(&mut self.face, span) } else { remove(&mut self.face, span) }
                }
                self.face.iter().for_each(|span| add(&mut self.tool, *span));
            }
            let before = length(&self.solid);
            match recipe.operations[step] {
                Operation::Add => self.tool.iter().for_each(|span| add(&mut self.solid, *span)),
                Operation::Cut => self.tool.iter().for_each(|span| remove(&mut self.solid, *span)),
                Operation::Intersect => gaps(&self.tool).for_each(|gap| remove(&mut self.solid, gap)),
            }
            changed(step, (length(&self.solid) - before).abs());
            done = step + 1;
        }
    }

    pub fn remove(&mut self, span: Span) {
        remove(&mut self.solid, span);
    }
}

pub fn length(spans: &[Span]) -> f64 {
    spans.iter().map(|span| span[1] - span[0]).sum()
}

fn add(spans: &mut Vec<Span>, new: Span) {
    let first = spans.partition_point(|span| span[1] < new[0]);
    let last = spans.partition_point(|span| span[0] <= new[1]);
    if first >= last {
        return spans.insert(first, new);
    }
    spans[first] = [new[0].min(spans[first][0]), new[1].max(spans[last - 1][1])];
    spans.drain(first + 1..last);
}

fn remove(spans: &mut Vec<Span>, gone: Span) {
    let first = spans.partition_point(|span| span[1] <= gone[0]);
    let last = spans.partition_point(|span| span[0] < gone[1]);
    if first < last {
        let remains = [[spans[first][0], gone[0]], [gone[1], spans[last - 1][1]]];
        spans.splice(first..last, remains.into_iter().filter(|span| span[0] < span[1]));
    }
}

/// The rest of the line, from minus to plus infinity: one more span than was given.
pub fn gaps(spans: &[Span]) -> impl Iterator<Item = Span> + '_ {
    let starts = std::iter::once(f64::NEG_INFINITY).chain(spans.iter().map(|span| span[1]));
    starts.zip(spans.iter().map(|span| span[0]).chain([f64::INFINITY])).map(Span::from)
}

/// Visits the spans where just one of two lines is solid, with the index of that line.
pub fn differences(lines: [&[Span]; 2], mut visit: impl FnMut(Span, usize)) {
    let ends = lines.map(<[Span]>::as_flattened);
    let mut passed = [0, 0];
    let mut from = f64::NEG_INFINITY;
    while passed != ends.map(<[f64]>::len) {
        let next = [0, 1].map(|line| ends[line].get(passed[line]).copied().unwrap_or(f64::INFINITY));
        let to = next[0].min(next[1]);
        if passed[0] % 2 != passed[1] % 2 && from < to {
            visit([from, to], passed[1] % 2);
        }
        passed[usize::from(passed[0] == ends[0].len() || next[1] < next[0])] += 1;
        from = to;
    }
}
