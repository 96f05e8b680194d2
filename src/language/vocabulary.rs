//! The CAD vocabulary: every token that the backbone writes, and those beside words that it reads.
//!
//! Trained weights depend on these ids, so new words go at the end of the list.

/// An id in the CAD vocabulary.
pub type Token = u16;

/// Ends an answer.
pub const END: Token = 0;
/// Opens the prompt for a new part.
pub const TEXT: Token = 1;
/// Opens the prompt for an edit.
pub const EDIT: Token = 2;
/// Stands in an edit's prompt for a part too large to encode.
pub const LARGE_PART: Token = 3;
/// Closes a prompt.
pub const ANSWER: Token = 4;

const FIRST_WORD: Token = 8;
const FIRST_POINTER: Token = 256;
const FIRST_LITERAL: Token = FIRST_POINTER + POINTERS as Token;
const FIRST_MAGNITUDE: Token = FIRST_LITERAL + LITERALS as Token;

/// How many numbers of a request can be pointed at.
pub const POINTERS: usize = 48;
/// The whole numbers from zero that a program can write by itself.
pub const LITERALS: usize = 25;
const MAGNITUDES: usize = 55;
/// The number of fixed ids. The VQ-VAE's codes follow them.
pub const WORDS: usize = FIRST_MAGNITUDE as usize + MAGNITUDES;

/// Points at the request's quantity of that index.
pub fn pointer(index: usize) -> Token {
    debug_assert!(index < POINTERS);
    FIRST_POINTER + index as Token
}

pub fn literal(number: usize) -> Token {
    debug_assert!(number < LITERALS);
    FIRST_LITERAL + number as Token
}

/// A number's rough size, in thirds of an octave: enough to tell a wall from a width, and too little to copy.
pub fn magnitude(value: f64) -> Token {
    FIRST_MAGNITUDE + (value.abs().log2() * 3.0 + 15.0).round().clamp(0.0, MAGNITUDES as f64 - 1.0) as Token
}

/// The token of a VQ-VAE code.
pub fn code(code: u16) -> Token {
    WORDS as Token + code
}

/// Several of a feature, as a report calls them.
pub(super) fn plural(noun: &str) -> String {
    match noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None => format!("{noun}{}", if noun.ends_with('s') || noun.ends_with("ch") { "es" } else { "s" }),
    }
}

/// What a token of an answer stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    End,
    Word(Word),
    Pointer(usize),
    Literal(usize),
    Code(u16),
}

/// `None` for a token that no answer holds.
pub fn meaning(token: Token) -> Option<Meaning> {
    match token {
        END => Some(Meaning::End),
        FIRST_WORD..FIRST_POINTER => Word::ALL.get(usize::from(token - FIRST_WORD)).copied().map(Meaning::Word),
        FIRST_POINTER..FIRST_LITERAL => Some(Meaning::Pointer(usize::from(token - FIRST_POINTER))),
        FIRST_LITERAL..FIRST_MAGNITUDE => Some(Meaning::Literal(usize::from(token - FIRST_LITERAL))),
        _ => token.checked_sub(WORDS as Token).map(Meaning::Code),
    }
}

/// The part that a word plays in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Head,
    /// A flag that names a profile. A step has at most one.
    Shape,
    Flag,
    /// Keys, by the kind of value that follows them.
    Length,
    Count,
    Angle,
    Any,
}

macro_rules! words {
    ($($role:ident: $($word:ident $name:literal),+;)+) => {
        /// A word of the programs that `docs/programs.md` describes. A step's arguments come in this order.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Word { $($($word,)+)+ }

        impl Word {
            pub const ALL: &[Word] = &[$($(Word::$word,)+)+];

            pub fn name(self) -> &'static str {
                match self { $($(Word::$word => $name,)+)+ }
            }

            pub fn role(self) -> Role {
                match self { $($(Word::$word)|+ => Role::$role,)+ }
            }
        }
    };
}

words! {
    Head: Skip "skip", Nonsense "nonsense", Conflict "conflict", Unsupported "unsupported", Body "body",
        Hollow "hollow", Round "round", Chamfer "chamfer", Add "add", Cut "cut", Notch "notch", Groove "groove",
        Keyway "keyway", Flat "flat", Slit "slit", Change "change", Move "move", Copy "copy", Remove "remove",
        Scale "scale", Target "target", Check "check", Shape "shape", Redraw "redraw", Drop "drop";
    Shape: Rect "rect", Cube "cube", Circle "circle", Slot "slot", Dee "dee", Semicircle "semicircle",
        Polygon "polygon", Triangle "triangle", Gusset "gusset", Trapezoid "trapezoid", Ell "ell", Tee "tee",
        Channel "channel", Beam "beam", Cross "cross";
    Flag: TheHole "the_hole", TheBore "the_bore", TheCounterbore "the_counterbore", TheSlot "the_slot",
        TheWindow "the_window", ThePocket "the_pocket", TheBoss "the_boss", TheFlange "the_flange",
        TheNotch "the_notch", TheKeyway "the_keyway", TheGroove "the_groove", TheCorners "the_corners",
        TheFeature "the_feature", Except "except", Largest "largest", Smallest "smallest", Middle "middle",
        Outer "outer", Leftmost "leftmost", Rightmost "rightmost", Frontmost "frontmost", Backmost "backmost",
        Topmost "topmost", Bottommost "bottommost", Selected "selected", Single "single", Blind "blind";
    Count: Many "many";
    Length: Sized "sized";
    Flag: More "more", Less "less", Times "times", Inside "inside", SquareEnd "square_end", FullWidth "full_width",
        Through "through";
    Count: Sides "sides";
    Length: Length "length", Centres "centres", TopLength "top_length", Width "width", Side "side", Flats "flats",
        Diameter "diameter", Radius "radius", Screw "screw", Foot "foot", Upright "upright", Web "web",
        Flange "flange", Size "size", SizeX "size_x", SizeY "size_y", Wall "wall", FlangeWall "flange_wall",
        Extrude "extrude", Overall "overall", Depth "depth", Floor "floor", Over "over", FromAxis "from_axis",
        CornerRadius "corner_radius", InnerRadius "inner_radius", Play "play", Counterbore "counterbore",
        CounterboreDepth "counterbore_depth";
    Flag: Counterbored "counterbored", BossOnly "boss_only", OnBottom "on_bottom", OnSide "on_side", OnEnd "on_end",
        OnLeft "on_left", OnRight "on_right", OnFront "on_front", OnBack "on_back", OnLargeEnd "on_large_end",
        OnSmallEnd "on_small_end", OnFoot "on_foot", OnUpright "on_upright", OnLongLeg "on_long_leg",
        OnShortLeg "on_short_leg", OnLegs "on_legs", OnWeb "on_web", OnFlange "on_flange", OnFlanges "on_flanges";
    Length: Leg "leg";
    Flag: Both "both", OneWall "one_wall", OnBoss "on_boss", Around "around", Corners "corners", Diagonal "diagonal",
        Ends "ends", AtEnd "at_end", AtFarEnd "at_far_end", AtSide "at_side", Circular "circular",
        Crosswise "crosswise", Vertical "vertical", Radial "radial", Centred "centred", Mirror "mirror",
        ToEdge "to_edge";
    Count: Count "count", Grid "grid", Along "along", Across "across";
    Length: Pitch "pitch", PitchAlong "pitch_along", PitchAcross "pitch_across", Span "span", Pcd "pcd",
        PcdRadius "pcd_radius", EachSide "each_side", Gap "gap", Inset "inset", InsetEnd "inset_end",
        InsetSide "inset_side", FromEnd "from_end", FromTip "from_tip", FromHeel "from_heel",
        FromFarEnd "from_far_end", FromSide "from_side", FromLeft "from_left",
        FromRight "from_right", FromFront "from_front", FromBack "from_back", FromTop "from_top",
        FromBottom "from_bottom", Offset "offset", OffsetAcross "offset_across", Left "left", Right "right",
        Forward "forward", Backward "backward", Up "up", Down "down", Inward "inward", Outward "outward";
    Angle: Angle "angle", StartAngle "start_angle", Turn "turn";
    Flag: KeepInset "keep_inset", KeepInside "keep_inside", KeepPitch "keep_pitch", KeepSpan "keep_span",
        KeepLeft "keep_left", KeepRight "keep_right", KeepFront "keep_front", KeepBack "keep_back";
    Any: Factor "factor", Value "value";
    Flag: Thread "thread", Countersink "countersink", Gear "gear", Dome "dome", Taper "taper",
        EdgeBreak "edge_break", Lettering "lettering", Knurl "knurl", Helix "helix", Bend "bend",
        Freeform "freeform", Standard "standard", Relation "relation", Pattern "pattern", Assembly "assembly";
    Flag: TheTab "the_tab", TheEnd "the_end", TheBody "the_body", RoundOne "round_one", SquareOne "square_one",
        OddOne "odd_one", KeepOverall "keep_overall", AllRound "all_round";
    Head: Relate "relate";
    Flag: Alike "alike";
    Length: FaceSize "face";
}

const _: () = assert!(Word::ALL.len() <= (FIRST_POINTER - FIRST_WORD) as usize);

impl Word {
    pub fn token(self) -> Token {
        FIRST_WORD + self as Token
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|word| word.name() == name)
    }

    pub fn takes_value(self) -> bool {
        !matches!(self.role(), Role::Head | Role::Shape | Role::Flag)
    }

    /// The name as it reads in a sentence.
    pub fn prose(self) -> String {
        self.name().trim_start_matches("the_").replace('_', " ")
    }
}
