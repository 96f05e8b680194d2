//! A depth-buffered rasteriser that takes several samples for each pixel.

use glam::{DVec2, DVec3};

use super::Picture;

pub(super) const BACKGROUND: [u8; 3] = [255, 255, 255];
const INK: [u8; 3] = [24, 34, 48];
const SHADOW: DVec3 = DVec3::new(52.0, 76.0, 108.0);
const HIGHLIGHT: DVec3 = DVec3::new(214.0, 229.0, 244.0);

// A sample holds a shade: one of these two, or a brightness below them.
const EMPTY: u8 = 255;
const LINE: u8 = 254;
const BRIGHTEST: f64 = 253.0;

/// Bounds the memory for a large picture, which then takes fewer samples a pixel.
const MOST_SAMPLES: usize = 10_000_000;
/// How far behind a face, in samples, a line still counts as on it.
const DEPTH_SLACK: f64 = 1.5;

/// Coordinates are in samples, with y up and z towards the viewer.
pub(super) struct Canvas {
    width: usize,
    height: usize,
    /// Samples along each side of a pixel.
    density: usize,
    shades: Vec<u8>,
    depths: Vec<f32>,
}

impl Canvas {
    pub fn new(size: [u32; 2]) -> Self {
        let [width, height] = size.map(|side| side as usize);
        let density = (MOST_SAMPLES / (width * height)).isqrt().clamp(1, 3);
        let (width, height) = (width * density, height * density);
        Self { width, height, density, shades: vec![EMPTY; width * height], depths: vec![f32::MIN; width * height] }
    }

    pub fn size(&self) -> DVec2 {
        DVec2::new(self.width as f64, self.height as f64)
    }

    /// Fills a triangle, blending the corners' brightnesses, which run from 0 to 1.
    pub fn fill(&mut self, corners: [DVec3; 3], brightness: [f64; 3]) {
        let mut corners = [0, 1, 2].map(|at| (corners[at], brightness[at] * BRIGHTEST));
        corners.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
        let [bottom, middle, top] = corners;
        for y in bottom.0.y.ceil() as usize..(top.0.y.ceil() as usize).min(self.height) {
            // The x, depth and shade where a side crosses this row.
            let crossing = |low: (DVec3, f64), high: (DVec3, f64)| {
                let fraction = (y as f64 - low.0.y) / (high.0.y - low.0.y);
                DVec3::new(low.0.x, low.0.z, low.1).lerp(DVec3::new(high.0.x, high.0.z, high.1), fraction)
            };
            let long = crossing(bottom, top);
            let short = if (y as f64) < middle.0.y { crossing(bottom, middle) } else { crossing(middle, top) };
            let (left, right) = if long.x < short.x { (long, short) } else { (short, long) };
            let slope = (right - left) / (right.x - left.x);
            for x in left.x.ceil() as usize..(right.x.ceil() as usize).min(self.width) {
                let (along, sample) = (x as f64 - left.x, y * self.width + x);
                let depth = (left.y + slope.y * along) as f32;
                if depth > self.depths[sample] {
                    self.depths[sample] = depth;
                    self.shades[sample] = (left.z + slope.z * along).min(BRIGHTEST) as u8;
                }
            }
        }
    }

    /// Draws the stretches of a line that no face hides.
    pub fn stroke(&mut self, [start, end]: [DVec3; 2]) {
        let pixels = (self.width.min(self.height) / self.density) as f64;
        let radius = self.density as f64 * (0.42 + pixels / 1800.0);
        let steps = (1.5 * (end - start).truncate().length()).ceil().max(1.0) as usize;
        for at in (0..=steps).map(|step| start.lerp(end, step as f64 / steps as f64)) {
            // A line borders the faces that it belongs to, so it shows if any sample beside it is no nearer.
            if self.samples_near(at, 1.2).any(|sample| f64::from(self.depths[sample]) <= at.z + DEPTH_SLACK) {
                self.samples_near(at, radius).for_each(|sample| self.shades[sample] = LINE);
            }
        }
    }

    fn samples_near(&self, at: DVec3, radius: f64) -> impl Iterator<Item = usize> + use<> {
        let around = |centre: f64, reach: f64, end: usize| {
            (centre - reach).ceil() as usize..((centre + reach + 1.0) as usize).min(end)
        };
        let width = self.width;
        around(at.y, radius, self.height).flat_map(move |y| {
            let half_chord = (radius * radius - (y as f64 - at.y).powi(2)).max(0.0).sqrt();
            around(at.x, half_chord, width).map(move |x| y * width + x)
        })
    }

    pub fn into_picture(self) -> Picture {
        let palette: [[u16; 3]; 256] = std::array::from_fn(|shade| match shade as u8 {
            EMPTY => BACKGROUND.map(u16::from),
            LINE => INK.map(u16::from),
            _ => SHADOW.lerp(HIGHLIGHT, shade as f64 / BRIGHTEST).to_array().map(|level| level as u16),
        });
        let (width, height) = (self.width / self.density, self.height / self.density);
        let samples = self.density.pow(2) as u16;
        let mut pixels = Vec::with_capacity(width * height);
        for band in self.shades.chunks(self.width * self.density).rev() {
            let mut sums = vec![[0; 3]; width];
            for row in band.chunks(self.width) {
                for (sum, shades) in sums.iter_mut().zip(row.chunks(self.density)) {
                    for colour in shades.iter().map(|shade| palette[usize::from(*shade)]) {
                        *sum = [sum[0] + colour[0], sum[1] + colour[1], sum[2] + colour[2]];
                    }
                }
            }
            pixels.extend(sums.into_iter().map(|sum| sum.map(|level| (level / samples) as u8)));
        }
        Picture { width: width as u32, height: height as u32, pixels }
    }
}
