//! The one-line text of a SkexGen model.

use std::fmt::{self, Display};
use std::mem::take;
use std::str::FromStr;

use super::{Curve, Extrusion, Model, Pair, TOP_LEVEL};
use crate::part::Operation;
use crate::{Error, Result};

const OPERATIONS: [(&str, Operation); 3] =
    [("add", Operation::Add), ("cut", Operation::Cut), ("intersect", Operation::Intersect)];

impl Display for Model {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (index, pair) in self.pairs.iter().enumerate() {
            out.write_str(if index == 0 { "" } else { " " })?;
            for face in &pair.faces {
                for curves in face {
                    curves.iter().try_for_each(|curve| write!(out, "{curve} <curve_end> "))?;
                    out.write_str("<loop_end> ")?;
                }
                out.write_str("<face_end> ")?;
            }
            write!(out, "<sketch_end> {} <extrude_end>", pair.extrusion)?;
        }
        Ok(())
    }
}

fn write_numbers(out: &mut fmt::Formatter, numbers: &[impl Display]) -> fmt::Result {
    numbers.iter().try_for_each(|number| write!(out, ",{number}"))
}

impl Display for Curve {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Line { .. } => "line",
            Self::Arc { .. } => "arc",
            Self::Circle(_) => "circle",
        })?;
        write_numbers(out, self.points().as_flattened())
    }
}

impl Display for Extrusion {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(OPERATIONS.iter().find(|known| known.1 == self.operation).map_or("", |known| known.0))?;
        write_numbers(out, &self.span)?;
        write_numbers(out, &self.origin)?;
        write_numbers(out, self.axes.as_flattened())?;
        write_numbers(out, &[self.scale, self.offset[0], self.offset[1]])
    }
}

impl FromStr for Model {
    type Err = Error;

    /// Items may be separated by any white space.
    fn from_str(text: &str) -> Result<Self> {
        let mut items = text.split_whitespace().peekable();
        let (mut pairs, mut faces, mut loops, mut curves) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut previous = "";
        while let Some(item) = items.next() {
            match item {
                "<loop_end>" if !curves.is_empty() => loops.push(take(&mut curves)),
                "<face_end>" if previous == "<loop_end>" => faces.push(take(&mut loops)),
                "<sketch_end>" if previous == "<face_end>" => {
                    let extrusion = parse_extrusion(items.next().unwrap_or_default())?;
                    // The CAD-Tokenizer paper uses the longer spelling.
                    let end = items.next_if(|end| ["<extrude_end>", "<extrusion_end>"].contains(end));
                    end.ok_or_else(|| damaged(&extrusion.to_string(), "is not followed by <extrude_end>"))?;
                    pairs.push(Pair { faces: take(&mut faces), extrusion });
                }
                marker if marker.starts_with('<') => return Err(damaged(marker, "is out of place")),
                _ => {
                    curves.push(parse_curve(item)?);
                    items.next_if_eq(&"<curve_end>").ok_or_else(|| damaged(item, "is not followed by <curve_end>"))?;
                }
            }
            previous = item;
        }
        if previous != "<sketch_end>" {
            return Err(Error::Format("damaged SkexGen text: it does not end with an extrusion".into()));
        }
        Ok(Self { pairs })
    }
}

fn damaged(item: &str, cause: &str) -> Error {
    let shown: String = item.chars().take(80).collect();
    Error::Format(format!("damaged SkexGen text: {shown:?} {cause}"))
}

fn fields(item: &str) -> Result<(&str, Vec<i8>)> {
    let mut fields = item.split(',');
    let name = fields.next().unwrap_or_default();
    let numbers = fields.map(str::parse).collect::<Result<_, _>>();
    Ok((name, numbers.map_err(|_| damaged(item, "has a field that is not a whole number up to 63"))?))
}

fn levels(item: &str, numbers: &[i8]) -> Result<Vec<u8>> {
    let level = |number: &i8| u8::try_from(*number).ok().filter(|level| *level <= TOP_LEVEL);
    numbers.iter().map(level).collect::<Option<_>>().ok_or_else(|| damaged(item, "has a number outside 0 to 63"))
}

fn parse_curve(item: &str) -> Result<Curve> {
    let (name, numbers) = fields(item)?;
    match (name, levels(item, &numbers)?.as_chunks()) {
        ("line", (&[start], [])) => Ok(Curve::Line { start }),
        ("arc", (&[start, middle], [])) => Ok(Curve::Arc { start, middle }),
        ("circle", (&[top, bottom, right, left], [])) => Ok(Curve::Circle([top, bottom, right, left])),
        _ => Err(damaged(item, "is not a line with 2 numbers, an arc with 4 or a circle with 8")),
    }
}

fn parse_extrusion(item: &str) -> Result<Extrusion> {
    let (name, numbers) = fields(item)?;
    let operation = OPERATIONS.iter().find(|known| known.0 == name && numbers.len() == 17);
    let operation = operation.ok_or_else(|| damaged(item, "is not add, cut or intersect with 17 numbers"))?.1;
    let (place, axes, sketch) = (levels(item, &numbers[..5])?, &numbers[5..14], levels(item, &numbers[14..])?);
    if axes.iter().any(|component| !(-1..=1).contains(component)) {
        return Err(damaged(item, "has an axis component other than -1, 0 or 1"));
    }
    Ok(Extrusion {
        operation,
        span: [place[0], place[1]],
        origin: [place[2], place[3], place[4]],
        axes: [0, 3, 6].map(|at| [axes[at], axes[at + 1], axes[at + 2]]),
        scale: sketch[0],
        offset: [sketch[1], sketch[2]],
    })
}
