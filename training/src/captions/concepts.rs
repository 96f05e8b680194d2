//! The gist of a caption as a set of terms, by which captions that have no part find one to be trained with.
//!
//! This only labels training data. Billet itself never matches words.

use std::hash::{DefaultHasher, Hash, Hasher};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Class {
    /// A kind of outline.
    Form,
    /// A solid, or a kind of feature.
    Thing,
    /// A place or proportion.
    Detail,
    /// Something that must agree, wherever it is said.
    Trait,
}

type Entry = (Class, &'static str, &'static str);

/// A class, the term, and the beginnings of the words that say it. A closing `.` asks for the whole word.
#[rustfmt::skip]
const LEXICON: &[Entry] = &[
    (Class::Form, "half-round", "semi half-cyl half-round half-circ half-ring"),
    (Class::Form, "round", "circular round. cylindrical concentric"),
    (Class::Form, "rectangular", "rectangular square"),
    (Class::Form, "triangular", "triang wedge v-shape"),
    (Class::Form, "trapezoidal", "trapez"),
    (Class::Form, "hexagonal", "hexagon six-sided"),
    (Class::Form, "pentagonal", "pentagon five-sided house"),
    (Class::Form, "octagonal", "octagon eight-sided"),
    (Class::Form, "slanted", "parallelogram rhomb diamond"),
    (Class::Form, "capsule", "capsule oblong oval ellip stadium round-ended"),
    (Class::Form, "arc", "arc. arc-shape curved concave"),
    (Class::Form, "fan", "fan-shape fan. sector quarter pie-"),
    (Class::Form, "irregular", "irregular polygonal quadrilateral"),
    (Class::Trait, "L", "l-shape l. l-bracket l-beam"),
    (Class::Trait, "U", "u-shape u. channel-shape horseshoe"),
    (Class::Trait, "C", "c-shape c."),
    (Class::Trait, "T", "t-shape t."),
    (Class::Trait, "H", "h-shape h. i-shape i-beam"),
    (Class::Trait, "Z", "z-shape z. s-shape zigzag"),
    (Class::Trait, "E", "e-shape e. comb."),
    (Class::Trait, "cross", "cross-shape cross. plus-shape cruciform x-shape"),
    (Class::Trait, "stepped", "stepped stair step-like steps."),
    (Class::Trait, "star", "star. star-"),
    (Class::Trait, "gear", "gear cog teeth toothed saw serrated ratchet"),
    (Class::Trait, "arch", "arch. arch- arched archway bridge"),
    (Class::Trait, "drop", "teardrop pear-shape drop-shape"),
    (Class::Trait, "arrow", "arrow. arrow-"),
    (Class::Trait, "heart", "heart"),
    (Class::Trait, "crescent", "crescent moon"),
    (Class::Trait, "bent", "bent folded"),
    (Class::Trait, "table", "table. stool"),
    (Class::Trait, "dumbbell", "dumbbell spool dog-bone"),
    (Class::Trait, "rounded", "rounded fillet round-cornered"),
    (Class::Trait, "chamfered", "chamfer bevel truncated cut-off"),
    (Class::Trait, "sloped", "slant slop inclined"),
    (Class::Trait, "hollow", "hollow frame. frames. ring. rings. tube pipe washer annul torus toroid sleeve"),
    (Class::Trait, "apart", "image picture separate."),
    (Class::Thing, "hole", "hole through-hole bore. bores. perforation opening window void"),
    (Class::Thing, "cut", "notch groove cutout cut-out cut. cuts. removed missing incision indentation slot recess depression pocket cavity channel"),
    (Class::Thing, "tab", "protrusion projection bulge platform bump extension tab. tabs. prong boss"),
    (Class::Thing, "round", "cylinder disc. discs. disk ring. rings. tube pipe washer annulus torus rod. rods. shaft sleeve"),
    (Class::Thing, "rectangular", "cube cuboid rectangle"),
    (Class::Thing, "", "prism. prisms. plate block sheet panel slab bar. bars. beam column box. container body. frame. frames. base. bracket post. posts. pillar strip piece object."),
    (Class::Detail, "thin", "thin. flat. flattened plate sheet panel disc. disk. washer"),
    (Class::Detail, "long", "long. elongated slender rod. bar. beam pipe tube strip"),
    (Class::Detail, "tall", "tall. column"),
    (Class::Detail, "cube", "cube"),
    (Class::Detail, "square", "square cube"),
    (Class::Detail, "centre", "center centre central middle"),
    (Class::Detail, "corner", "corner"),
    (Class::Detail, "end", "end. ends."),
    (Class::Detail, "large", "large"),
    (Class::Detail, "small", "small"),
    (Class::Detail, "top", "top. atop stacked"),
    (Class::Detail, "row", "row. evenly aligned"),
    (Class::Detail, "around", "around pattern radial"),
    (Class::Detail, "grid", "grid rows."),
    (Class::Detail, "right-angled", "right-angle"),
    (Class::Detail, "equilateral", "equilateral regular."),
    (Class::Detail, "upright", "perpendicular vertically standing"),
    (Class::Detail, "shallow", "shallow recess indentation depression pocket"),
];
const COUNTS: &str = "a two three four five six seven eight nine ten eleven twelve";
/// The weight of a term that is only a detail, beside one for those that must agree.
const DETAIL: f32 = 0.3;

/// Hashed terms with their weights, in order.
#[derive(Clone, Debug, Default)]
pub struct Concepts {
    pub terms: Vec<(u64, f32)>,
    /// A hash of the main body's outline and of the number of holes, on which a match must agree.
    pub key: u64,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The entries of the lexicon that a word says.
fn entries(word: &str) -> impl Iterator<Item = (Class, &'static str)> {
    static STEMS: std::sync::LazyLock<Vec<Vec<Entry>>> = std::sync::LazyLock::new(|| {
        let stems =
            || LEXICON.iter().flat_map(|&(class, term, stems)| stems.split(' ').map(move |stem| (class, term, stem)));
        (0..=u8::MAX).map(|initial| stems().filter(|entry| entry.2.as_bytes()[0] == initial).collect()).collect()
    });
    let says = move |stem: &str| stem.strip_suffix('.').map_or(word.starts_with(stem), |whole| word == whole);
    STEMS[usize::from(word.as_bytes()[0])].iter().filter(move |entry| says(entry.2)).map(|entry| (entry.0, entry.1))
}

impl Concepts {
    pub fn of(caption: &str) -> Self {
        // The data often has no space before a number.
        let mut lower = caption.to_lowercase();
        let is_glued =
            |at: &usize| lower.as_bytes()[at - 1].is_ascii_alphabetic() && lower.as_bytes()[*at].is_ascii_digit();
        let glued: Vec<usize> = (1..lower.len()).rev().filter(is_glued).collect();
        glued.into_iter().for_each(|at| lower.insert(at, ' '));
        let (mut terms, mut body, mut holes) = (Vec::new(), None, 0);
        // What has been said since the last article or number.
        let (mut count, mut form) = (None, "");
        for word in lower.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| !word.is_empty()) {
            let numeral = word
                .parse()
                .ok()
                .or_else(|| COUNTS.split(' ').position(|number| number == word).map(|index| index + 1));
            match word {
                "an" | "one" | "another" => (count, form) = (Some(1), ""),
                "the" | "its" | "these" | "this" | "each" | "both" | "of" if body.is_some() => {
                    (count, form) = (None, "")
                }
                "with" | "has" | "multiple" | "several" => (count, form) = (Some(0), ""),
                _ if numeral.is_some() => (count, form) = (numeral, ""),
                _ => {}
            }
            if word.ends_with("-shaped") && entries(word).next().is_none() {
                form = "other";
                terms.push((hash(word), 1.0));
            }
            let half = word.starts_with("semi-cylinder") || word.starts_with("half-cylinder");
            for (class, term) in entries(word).chain(half.then_some((Class::Thing, ""))) {
                match (class, count) {
                    (Class::Form, _) if form.is_empty() || form == "irregular" => form = term,
                    (Class::Detail, _) => terms.push((hash(term), DETAIL)),
                    (Class::Trait, _) => terms.push((hash(term), 1.0)),
                    (Class::Thing, Some(number)) => {
                        let feature = ["hole", "cut", "tab"].contains(&term);
                        let outline = if form.is_empty() && !feature { term } else { form };
                        let outline = if outline.is_empty() {
                            if term == "hole" { "round" } else { "rectangular" }
                        } else {
                            outline
                        };
                        let kind = if term == "cut" && outline == "round" {
                            "hole"
                        } else if feature {
                            term
                        } else if body.is_some() {
                            "tab"
                        } else {
                            "body"
                        };
                        holes += if kind == "hole" { number } else { 0 };
                        body = body.or((kind == "body").then_some(outline));
                        // "Two prisms that make an L" are one body, and "a cutout" may be a hole.
                        let loose = if kind == "hole" && outline != "round" { "cut" } else { kind };
                        terms.extend([
                            (hash((loose, outline)), 1.0),
                            (hash((loose, outline, number)), if kind == "body" { DETAIL } else { 1.0 }),
                        ]);
                        terms.extend((!feature && kind == "tab").then(|| (hash("second solid"), 0.5)));
                        count = None;
                    }
                    _ => {}
                }
            }
        }
        terms.sort_by_key(|term| term.0);
        terms.dedup_by_key(|term| term.0);
        Self { terms, key: hash((body.unwrap_or("rectangular"), holes)) }
    }

    pub fn says(&self, term: &str) -> bool {
        self.terms.binary_search_by_key(&hash(term), |term| term.0).is_ok()
    }

    /// Whether it says nothing of shape.
    pub fn is_vague(&self) -> bool {
        self.terms.iter().all(|term| term.1 <= DETAIL)
    }

    /// The weight of the terms that both have, against that of those that either has.
    pub fn likeness(&self, other: &Self) -> f32 {
        let (mut shared, mut rest) = (0.0, other.terms.iter().peekable());
        for (term, weight) in &self.terms {
            while rest.next_if(|other| other.0 < *term).is_some() {}
            shared += rest.next_if(|other| other.0 == *term).map_or(0.0, |_| *weight);
        }
        shared / (self.terms.iter().chain(&other.terms).map(|term| term.1).sum::<f32>() - shared).max(DETAIL)
    }
}
