//! Drawing a thermograph.

use super::thermograph::Thermograph;
use crate::partizan::player::Player;
use crate::partizan::rational::Rational;
use crate::partizan::svg::{BLUE, INK, RED, Svg};

const WIDTH: f64 = 640.0;
const HEIGHT: f64 = 460.0;
/// The height on the page of the axis, and of the top of the mast.
const FOOT: f64 = 400.0;
const TOP: f64 = 70.0;
/// The place on the page of the axis of temperatures.
const AXIS: f64 = 80.0;
/// The room for the walls.
const SPAN: (f64, f64) = (440.0, 270.0);
const GRID: &str = "#dddddd";

impl Thermograph {
    /// The thermograph as an SVG document. As is the custom, values grow to the left.
    pub fn to_svg(&self, title: &str) -> String {
        let [left, right] = Player::BOTH.map(|player| self.wall(player));
        let heat = self.temperature().max(&left[0].0);
        let middle = &(&left[0].1 + &right[0].1) * &Rational::dyadic(1, 1);
        // Both axes have one scale. It is found exactly, since the numbers may not fit in floats.
        let shrink = Rational::dyadic(1, heat.numerator().bits());
        let grow = Rational::integer(heat.denominator().clone());
        let float = |length: &Rational| (&(length * &shrink) * &grow).to_f64();
        let scale = if heat.is_zero() {
            0.0
        } else {
            (SPAN.0 / float(&(&left[0].1 - &right[0].1))).min(SPAN.1 / float(heat))
        };
        let x = |value: &Rational| (WIDTH + AXIS - 20.0) / 2.0 - scale * float(&(value - &middle));
        let y = |t: &Rational| FOOT - scale * float(t);

        let mut svg = Svg::new(WIDTH, HEIGHT);
        svg.text((WIDTH / 2.0, 26.0), "middle", title);
        let facts =
            format!("mean {}, temperature {}", label(self.mean()), label(self.temperature()));
        svg.text((WIDTH / 2.0, 46.0), "middle", &facts);

        // The most telling labels come first, and one that would overlap another is left out.
        let corners = || left.iter().chain(right);
        let mut taken: Vec<(f64, f64)> = Vec::new();
        let values = [&left[0].1, &right[0].1, self.mean()];
        for value in values.into_iter().chain(corners().map(|(_, value)| value)) {
            let (at, text) = (x(value), label(value));
            let reach = 4.0 * text.len() as f64 + 3.0;
            if taken.iter().all(|(other, width)| (at - other).abs() > reach + width) {
                taken.push((at, reach));
                svg.line("grid", GRID, 1.0, &[(at, FOOT + 5.0), (at, TOP)]);
                svg.text((at, FOOT + 20.0), "middle", &text);
            }
        }
        let mut taken: Vec<f64> = Vec::new();
        for t in [heat].into_iter().chain(corners().map(|(t, _)| t)) {
            if taken.iter().all(|other| (y(t) - other).abs() > 14.0) {
                taken.push(y(t));
                svg.line("grid", GRID, 1.0, &[(AXIS - 5.0, y(t)), (WIDTH - 20.0, y(t))]);
                svg.text((AXIS - 9.0, y(t) + 4.0), "end", &label(t));
            }
        }
        svg.line("axis", INK, 1.0, &[(AXIS, TOP), (AXIS, FOOT), (WIDTH - 20.0, FOOT)]);
        svg.text((AXIS, TOP - 8.0), "middle", "tax");
        svg.text((x(&middle), FOOT + 44.0), "middle", "value (larger to the left)");

        let (mast, base) = (x(self.mean()), y(heat));
        for (class, colour, wall) in [("left", BLUE, left), ("right", RED, right)] {
            let corners = wall.iter().map(|(t, value)| (x(value), y(t)));
            svg.line(class, colour, 2.5, &corners.chain([(mast, base)]).collect::<Vec<_>>());
        }
        svg.line("mast", INK, 2.5, &[(mast, base), (mast, TOP)]);
        let arrow = [(mast - 5.0, TOP + 9.0), (mast, TOP), (mast + 5.0, TOP + 9.0)];
        svg.line("arrow", INK, 2.5, &arrow);
        svg.finish()
    }
}

fn label(number: &Rational) -> String {
    let text = number.to_string();
    // A longer one would run off the page, and the first digits alone would mislead.
    match number.to_f64() {
        _ if text.len() <= 10 => text,
        near if near.is_normal() => format!("≈{near:.2e}"),
        _ => "...".to_owned(),
    }
}
