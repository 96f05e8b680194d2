//! Chooses how to mesh a model, and holds the result against the exact measures.

use std::collections::BTreeMap;

use super::chords::{Chords, Fineness};
use super::extrude::extrude;
use super::{Mesh, boolean, separate};
use crate::geometry::Measures;
use crate::geometry::budget::Budget;
use crate::geometry::column::Recipe;
use crate::geometry::model::Model;
use crate::geometry::stack::Stack;
use crate::part::Operation;
use crate::{Error, Result};

/// The work allowed for arranging all the steps along one axis together, and more for each curve.
const SHARING_WORK: [usize; 2] = [3_000_000, 2_000];
/// In a part with more arcs than this, all but this many of the largest start with fewer chords.
const MAJOR_ARCS: usize = 100;
/// Overlap moves faces by up to nine times this, out of what the chords leave of the deviation. More is a last resort.
const MOST_OVERLAP_MM: f64 = 2e-4;
/// The most chords that refining gives a circle.
const MOST_PER_TURN: f64 = 16_384.0;

#[derive(Clone, Copy)]
pub struct Quality {
    per_turn: f64,
    deviation: f64,
    /// The error in area and in volume at which to stop refining, and the most that may be returned.
    errors: [f64; 2],
}

impl Quality {
    /// A little inside the promised 0.02 mm and 0.1%, which leaves room for rounding to single precision.
    pub const FINE: Self = Self { per_turn: 128.0, deviation: 0.018, errors: [8e-4, 1e-3] };
    pub const COARSE: Self = Self { per_turn: 32.0, deviation: f64::INFINITY, errors: [0.02, 0.5] };
}

/// Steps that are meshed together exactly, and what is then done with their mesh.
struct Batch {
    stack: usize,
    operation: Operation,
    steps: Vec<usize>,
}

pub struct Mesher<'a> {
    model: &'a Model,
    exact: Measures,
    stacks: Vec<Stack<'a>>,
    /// The first is the starting body, whose steps each keep their own operation.
    batches: Vec<Batch>,
}

impl<'a> Mesher<'a> {
    /// `whole` is the stack of all the model's prisms, if that is at hand.
    pub fn new(model: &'a Model, exact: Measures, whole: Option<Stack<'a>>) -> Result<Self> {
        let steps = model.recipe.operations.len();
        if let Some(whole) = whole {
            let batches = vec![Batch { stack: 0, operation: Operation::Add, steps: (0..steps).collect() }];
            return Ok(Self { model, exact, stacks: vec![whole], batches });
        }
        // Steps in one stack share their chords, so that their walls coincide exactly where their curves do.
        let (mut stacks, mut stack_of) = (Vec::new(), vec![0; steps]);
        let mut prisms: Vec<_> = model.prisms.iter().collect();
        prisms.sort_by_key(|prism| prism.axis);
        let budget = Budget::full();
        for parallel in prisms.chunk_by(|a, b| a.axis == b.axis) {
            let curves: usize = parallel.iter().map(|prism| prism.outline.curves.len()).sum();
            let allowance = Budget::new(SHARING_WORK[0] + SHARING_WORK[1] * curves);
            // The circles of a shaft never cross, however many lie within one another.
            let centre = parallel[0].outline.curves[0].centre;
            let mut curves = parallel.iter().flat_map(|prism| &prism.outline.curves);
            let is_shaft = curves.all(|curve| curve.is_arc() && curve.centre.abs_diff_eq(centre, model.tolerance));
            let allowance = if is_shaft { &budget } else { &allowance };
            if let Ok(stack) = Stack::new(parallel.iter().copied(), model.tolerance, allowance) {
                stacks.push(stack);
                continue;
            }
            for step in parallel.chunk_by(|a, b| a.step == b.step) {
                stacks.push(Stack::new(step.iter().copied(), model.tolerance, &budget)?);
            }
        }
        for (index, stack) in stacks.iter().enumerate() {
            stack.prisms.iter().for_each(|prism| stack_of[prism.step] = index);
        }
        Ok(Self { model, exact, stacks, batches: batches(model, &stack_of, &budget)? })
    }

    /// A mesh in world space, whose vertices stay apart in single precision.
    pub fn mesh(&self, quality: Quality) -> Result<Mesh> {
        let mut mesh = self.in_model_space(quality)?;
        mesh.transform(&self.model.to_world);
        separate::separate(&mut mesh);
        Ok(mesh)
    }

    pub fn topology(&self) -> Result<(usize, usize)> {
        Ok(self.in_model_space(Quality::COARSE)?.topology())
    }

    pub fn in_model_space(&self, quality: Quality) -> Result<Mesh> {
        let reach = self.exact.bounds[0].abs().max(self.exact.bounds[1].abs()).max_element();
        let Quality { per_turn, deviation, errors: [aim, limit] } = quality;
        let minor_radius = if per_turn > 64.0 { self.minor_radius() } else { 0.0 };
        let mut fineness = Fineness { per_turn, minor_radius, deviation, shortest: 4.0 * separate::resolution(reach) };
        let mut best: Option<(f64, Mesh)> = None;
        let budget = Budget::full();
        let mut setbacks = 0;
        while setbacks < 3 && fineness.per_turn <= MOST_PER_TURN {
            let least = |best: &Option<(f64, Mesh)>| best.as_ref().map_or(f64::INFINITY, |best| best.0);
            let before = least(&best);
            let mut meshes = self.extrude_batches(fineness, &budget)?.unwrap_or_default();
            let overlap = (4.0 * self.model.tolerance).min(if setbacks < 2 { MOST_OVERLAP_MM } else { f64::INFINITY });
            for overlap in [0.0, overlap].into_iter().take(meshes.len()) {
                let mesh = match meshes.len() {
                    1 => meshes.pop().map(|only| only.1),
                    _ => boolean::combine(meshes.clone(), self.model.tolerance, overlap, &budget)?,
                };
                let Some(([in_area, in_volume], mesh)) = mesh.map(|mesh| (self.errors(&mesh), mesh)) else { continue };
                let error = in_area.max(in_volume);
                if error <= aim {
                    return Ok(mesh);
                }
                if error < least(&best) {
                    best = Some((error, mesh));
                }
                // Overlap removes films, which show in the area.
                if in_area < in_volume && setbacks == 0 {
                    break;
                }
            }
            // The error of chords falls with the square of their number. Any other error does not.
            setbacks += usize::from(least(&best) >= 0.7 * before);
            fineness.per_turn *= if best.is_some() && setbacks == 0 && least(&best) > 9.0 * aim { 4.0 } else { 2.0 };
            fineness.shortest /= 4.0;
        }
        let failed = || Error::InvalidPart("the part has faces too nearly coincident to mesh".into());
        best.filter(|best| best.0 <= limit).map(|best| best.1).ok_or_else(failed)
    }

    /// Many circles are mostly small holes, which err little beside the whole.
    fn minor_radius(&self) -> f64 {
        let curves = self.model.prisms.iter().flat_map(|prism| &prism.outline.curves);
        let mut radii: Vec<_> = curves.filter(|curve| curve.is_arc()).map(|arc| arc.radius).collect();
        radii.sort_unstable_by(|a, b| b.total_cmp(a));
        radii.get(MAJOR_ARCS).map_or(0.0, |radius| 1.001 * radius)
    }

    fn errors(&self, mesh: &Mesh) -> [f64; 2] {
        let Measures { area, volume, .. } = mesh.measures();
        [area / self.exact.area, volume / self.exact.volume].map(|ratio| (ratio - 1.0).abs())
    }

    fn extrude_batches(&self, fineness: Fineness, budget: &Budget) -> Result<Option<Vec<(Operation, Mesh)>>> {
        let model = self.model;
        let chords = self.stacks.iter().map(|stack| Chords::new(&stack.arrangement, fineness, model.tolerance, budget));
        let chords = chords.collect::<Result<Vec<_>>>()?;
        let mut meshes = Vec::new();
        for (index, batch) in self.batches.iter().enumerate() {
            let stack = &self.stacks[batch.stack];
            let chosen = |step: usize| batch.steps.binary_search(&step).is_ok();
            let operation =
                |(step, own): (usize, &Operation)| if index == 0 && chosen(step) { *own } else { Operation::Add };
            let recipe = Recipe::new(model.recipe.operations.iter().enumerate().map(operation));
            budget.spend(10 * stack.arrangement.pieces.len())?;
            let columns = stack.columns(&recipe, chosen, |_, _, _| ());
            let Some(mut mesh) = extrude(&stack.arrangement, &chords[batch.stack], &columns, budget)? else {
                return Ok(None);
            };
            budget.spend(10 * mesh.triangles.len())?;
            mesh.transform(&model.axes[stack.prisms[0].axis]);
            meshes.push((batch.operation, mesh));
        }
        Ok(Some(meshes))
    }
}

/// Gathers steps into few batches. Two steps may change places if they do the same thing or lie apart.
fn batches(model: &Model, stack_of: &[usize], budget: &Budget) -> Result<Vec<Batch>> {
    let tree = model.prism_tree();
    // Rank 0 is the starting body. Any other step ranks after the earlier ones that it must follow.
    let mut ranks = vec![0; stack_of.len()];
    let (mut lowest, mut highest) = (0, 0);
    let mut batches = BTreeMap::new();
    for prisms in model.prisms.chunk_by(|a, b| a.step == b.step) {
        let (step, operation) = (prisms[0].step, model.operation(&prisms[0]));
        let after = |rank: usize| rank + usize::from(rank > 0);
        let mut rank = lowest.max(usize::from(stack_of[step] != stack_of[0]));
        for prism in prisms.iter().filter(|prism| prism.ring == 0) {
            budget.spend(tree.search(&model.bounds(prism), |other| {
                let other = &model.prisms[other];
                if other.step < step && model.operation(other) != operation {
                    rank = rank.max(after(ranks[other.step]));
                }
            }))?;
        }
        if operation == Operation::Intersect {
            rank = rank.max(after(highest));
            lowest = after(rank);
        }
        (ranks[step], highest) = (rank, highest.max(rank));
        let operation = if rank == 0 { Operation::Add } else { operation };
        let batch = || Batch { stack: stack_of[step], operation, steps: Vec::new() };
        batches.entry((rank, operation as u8, stack_of[step])).or_insert_with(batch).steps.push(step);
    }
    Ok(batches.into_values().collect())
}
