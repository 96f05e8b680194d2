//! Flat faces, each arranged with the sections of the prisms around it.

use glam::{DAffine3, DVec2};

use super::section::Section;
use super::{Cover, Sides, Surface};
use crate::Result;
use crate::geometry::arrangement::Arrangement;
use crate::geometry::boxes::Bounds;
use crate::geometry::curve::{Curve, sector};

impl Surface<'_> {
    /// Adds a face that lies in the xy plane of `frame`, with its own prism on the given side.
    pub(super) fn add_flat(&mut self, owner: usize, sides: Sides, frame: &DAffine3, outline: &[Curve]) -> Result<()> {
        let model = self.model;
        let bounds = Bounds::around(outline.iter().map(Curve::bounds));
        let mut section = Section::new(bounds, model.tolerance, self.ellipse_arcs);
        section.regions.push((owner, sides, 0..0));
        for neighbour in self.neighbours(owner, frame, &bounds)? {
            self.budget.spend(section.add(&neighbour))?;
        }
        section.regions.sort_by_key(|region| region.0);

        // The regions that cover the whole face, and the region of each ring.
        let mut everywhere = Vec::new();
        let mut region_of = vec![0; section.rings.len()];
        for (index, (prism, sides, rings)) in section.regions.iter().enumerate() {
            region_of[rings.clone()].fill(index);
            if rings.is_empty() {
                everywhere.push(Cover { prism: *prism, sides: *sides, span: [0.0, model.size] });
            }
        }
        join_sides(&mut everywhere);
        let has_rings = |prism: usize| {
            let from = section.regions.partition_point(|region| region.0 < prism);
            section.regions[from..].iter().take_while(|region| region.0 == prism).any(|region| !region.2.is_empty())
        };
        if everywhere.iter().any(|cover| cover.outranks(owner) && !has_rings(cover.prism)) {
            return Ok(());
        }
        let to_world = model.to_world * *frame;
        if section.rings.is_empty() {
            let anchor = bounds.centre().truncate();
            let sectors = outline.iter().map(|curve| sector(&curve.edge, anchor));
            let (area, moment) = sectors.fold((0.0, DVec2::ZERO), |sum, next| (sum.0 + next.0, sum.1 + next.1));
            let telling = bounds.size().truncate().min_element() > 20.0 * model.tolerance;
            if self.add_patch(&everywhere, frame, area, moment + area * anchor, telling) && telling {
                outline.iter().for_each(|curve| self.tally.enclose(&curve.edge, [0.0; 2], &to_world));
            }
            return Ok(());
        }

        let rings: Vec<_> = section.rings.iter().map(Vec::as_slice).chain([outline]).collect();
        let arrangement = Arrangement::new(&rings, model.tolerance, self.budget)?;
        let mut bounding = vec![false; arrangement.cells.len()];
        let mut covers = Vec::new();
        for (index, cell) in arrangement.cells.iter().enumerate() {
            let Some((_, cover)) = arrangement.cover(index).split_last().filter(|(last, _)| last.0 == rings.len() - 1)
            else {
                continue;
            };
            covers.clone_from(&everywhere);
            for held in cover.chunk_by(|a, b| region_of[a.0] == region_of[b.0]) {
                let (prism, sides, rings) = &section.regions[region_of[held[0].0]];
                if held.len() == rings.len() {
                    covers.push(Cover { prism: *prism, sides: *sides, span: [0.0, model.size] });
                }
            }
            self.budget.spend(10 * covers.len())?;
            covers.sort_by_key(|cover| cover.prism);
            join_sides(&mut covers);
            if !covers.iter().any(|cover| cover.outranks(owner)) {
                let telling = !cell.is_sliver(model.tolerance);
                bounding[index] = self.add_patch(&covers, frame, cell.area, cell.moment, telling) && telling;
            }
        }
        for side in (0..arrangement.cell_of.len()).filter(|side| bounding[arrangement.cell_of[*side]]) {
            self.tally.enclose(&arrangement.edge(side), [0.0; 2], &to_world);
        }
        Ok(())
    }

    /// Adds a region that has the same covers throughout, if it bounds the solid, and returns whether it does.
    fn add_patch(&mut self, covers: &[Cover], frame: &DAffine3, area: f64, moment: DVec2, telling: bool) -> bool {
        self.build_columns(covers, telling);
        let [behind, in_front] = self.columns.each_ref().map(|column| !column.solid.is_empty());
        if behind != in_front {
            let origin = frame.translation - self.model.anchor;
            let height = origin.dot(if behind { frame.z_axis } else { -frame.z_axis });
            self.tally.area += area;
            self.tally.volume += height * area / 3.0;
            self.tally.moment += height * (area * origin + frame.transform_vector3(moment.extend(0.0))) / 4.0;
        }
        behind != in_front
    }
}

/// Leaves one cover for each prism. One that crosses the face may have a region behind it and another in front.
fn join_sides(covers: &mut Vec<Cover>) {
    covers.dedup_by(|next, kept| {
        if next.prism == kept.prism {
            kept.sides = [0, 1].map(|side| kept.sides[side] || next.sides[side]);
        }
        next.prism == kept.prism
    });
}
