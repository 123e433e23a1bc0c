//! The kernels against each other.

use super::*;
use trilude_core::job::derive_seed;

const INPUTS: usize = 40;

/// Small weights keep the outputs off their limits; large ones reach every clip and overflow.
fn kernels_agree<const G: usize, const A: usize, const B: usize>() {
    for shrink in [0, 4, 6] {
        let count = Net::<G, A, B>::shape(INPUTS).weights() as u64;
        let weights: Vec<_> = (0..count).map(|i| derive_seed(1, i) as i16 >> shrink).collect();
        let net = Net::<G, A, B>::new(INPUTS, &weights).unwrap();
        assert!(Net::<G, A, B>::new(INPUTS, &weights[1..]).is_none());
        let inputs: Vec<_> = (0..INPUTS as u16)
            .map(|row| Input { row, value: derive_seed(2, row.into()) as i16 })
            .collect();
        for split in 0..INPUTS {
            let (early, late) = inputs[split / 2..].split_at(split / 2);
            let whole = portable::run(&net, net.bias(), &inputs[split / 2..]);
            assert_eq!(net.run(&net.add(net.bias(), early), late), whole);
        }
    }
}

#[test]
fn simd_in_two_steps_equals_plain_rust_in_one() {
    kernels_agree::<32, 16, 16>();
    kernels_agree::<64, 32, 16>();
    kernels_agree::<256, 64, 32>();
}

#[test]
fn the_logistic_function_is_accurate() {
    for step in -4000..4000 {
        let exact = 1.0 / (1.0 + (-step as f32 / 64.0).exp());
        assert!((logistic(step << (UNIT_BITS + DENSE_BITS - 6)) - exact).abs() < 2e-5, "{step}");
    }
}
