//! The drawing of a Hackenbush picture.

use sprague::partizan::Picture;

/// Points along each edge, away from its ends.
fn strokes(svg: &str) -> Vec<Vec<(f64, f64)>> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let paths = document.descendants().filter_map(|node| node.attribute("d"));
    let stroke = |path: &str| {
        let numbers: Vec<f64> = path.split(['M', 'C', ' ']).flat_map(str::parse).collect();
        let at = |t: f64, axis: usize| -> f64 {
            let s = 1.0 - t;
            let weights = [s * s * s, 3.0 * s * s * t, 3.0 * s * t * t, t * t * t];
            weights.iter().zip(numbers[axis..].iter().step_by(2)).map(|(w, x)| w * x).sum()
        };
        (15..=45).map(|k| f64::from(k) / 60.0).map(|t| (at(t, 0), at(t, 1))).collect()
    };
    paths.filter(|path| path.contains('C')).map(stroke).collect()
}

#[test]
fn no_petal_covers_another_edge() {
    for others in ["", "a b red\n", "a b red\na c red\nb c green\n", "ground a red\nb a red\n"] {
        for petals in 1..=6 {
            let text = format!("ground a green\n{others}{}", "a a blue\n".repeat(petals));
            let picture: Picture = text.parse().unwrap();
            let strokes = strokes(&picture.to_svg(&[], &[]));
            assert_eq!(strokes.len(), picture.edge_count());
            for (index, petal) in strokes.iter().enumerate().rev().take(petals) {
                for other in strokes[..index].iter().flatten() {
                    // A stroke is 4 wide.
                    assert!(
                        petal.iter().all(|p| (p.0 - other.0).hypot(p.1 - other.1) > 4.0),
                        "{text}"
                    );
                }
            }
        }
    }
}
