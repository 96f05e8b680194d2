//! Adaptive Gauss–Kronrod integration.

/// The 15-point Kronrod rule on -1 to 1, from its end to its middle: a node, its weight, and its weight in the 7-point
/// Gauss rule.
const RULE: [[f64; 3]; 8] = [
    [0.991_455_371_120_812_6, 0.022_935_322_010_529_224, 0.0],
    [0.949_107_912_342_758_5, 0.063_092_092_629_978_56, 0.129_484_966_168_869_7],
    [0.864_864_423_359_769_1, 0.104_790_010_322_250_19, 0.0],
    [0.741_531_185_599_394_5, 0.140_653_259_715_525_92, 0.279_705_391_489_276_64],
    [0.586_087_235_467_691_1, 0.169_004_726_639_267_9, 0.0],
    [0.405_845_151_377_397_2, 0.190_350_578_064_785_42, 0.381_830_050_505_118_9],
    [0.207_784_955_007_898_48, 0.204_432_940_075_298_89, 0.0],
    [0.0, 0.209_482_141_084_727_82, 0.417_959_183_673_469_4],
];
const NARROWEST: f64 = 1e-4;

/// Integrates several functions over a range, halving it until the first two err by less than `error` on each part.
pub fn integrate<const N: usize>(
    [from, to]: [f64; 2],
    error: f64,
    functions: &mut impl FnMut(f64) -> [f64; N],
) -> [f64; N] {
    let (middle, half) = (from.midpoint(to), (to - from) / 2.0);
    let (mut fine, mut coarse) = ([0.0; N], [0.0; 2]);
    for [node, fine_weight, coarse_weight] in RULE {
        for side in &[-1.0, 1.0][usize::from(node == 0.0)..] {
            let values = functions(middle + side * node * half);
            fine.iter_mut().zip(values).for_each(|(sum, value)| *sum += fine_weight * half * value);
            coarse.iter_mut().zip(values).for_each(|(sum, value)| *sum += coarse_weight * half * value);
        }
    }
    if half > NARROWEST && fine.iter().zip(coarse).any(|(fine, coarse)| (fine - coarse).abs() > error) {
        let [first, second] = [[from, middle], [middle, to]].map(|part| integrate(part, error, functions));
        return std::array::from_fn(|index| first[index] + second[index]);
    }
    fine
}
