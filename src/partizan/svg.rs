//! What the drawings share.

use crate::text::file::excerpt;

pub const BLUE: &str = "#1f5fd0";
pub const RED: &str = "#d62f2f";
pub const GREEN: &str = "#1f9d55";
pub const INK: &str = "#222222";

/// The most characters of a text that fit on the page.
const LONGEST_TEXT: usize = 44;

/// An SVG document on a white page.
pub struct Svg(String);

impl Svg {
    pub fn new(width: f64, height: f64) -> Self {
        // Viewers refuse enormous pages, so a large drawing is shown scaled down.
        let scale = (4000.0 / width.max(height)).min(1.0);
        Self(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{:.0}\" height=\"{:.0}\" \
             viewBox=\"0 0 {width:.0} {height:.0}\" font-family=\"sans-serif\" font-size=\"13\" \
             stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
             <rect width=\"{width:.0}\" height=\"{height:.0}\" fill=\"white\"/>\n",
            (width * scale).ceil(),
            (height * scale).ceil(),
        ))
    }

    /// A stroke along the path data `path`.
    pub fn path(&mut self, class: &str, colour: &str, width: f64, path: &str) {
        self.0 += &format!(
            "<path class=\"{class}\" d=\"{path}\" fill=\"none\" stroke=\"{colour}\" \
             stroke-width=\"{width}\"/>\n"
        );
    }

    /// Straight strokes through `points`.
    pub fn line(&mut self, class: &str, colour: &str, width: f64, points: &[(f64, f64)]) {
        let points: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1} {y:.1}")).collect();
        self.path(class, colour, width, &format!("M{}", points.join(" L")));
    }

    pub fn dot(&mut self, (x, y): (f64, f64)) {
        self.0 += &format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"4\" fill=\"{INK}\"/>\n");
    }

    /// Text whose `anchor` (start, middle or end) is at the given point.
    pub fn text(&mut self, (x, y): (f64, f64), anchor: &str, text: &str) {
        let text = excerpt(text, LONGEST_TEXT)
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;");
        self.0 +=
            &format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{text}</text>\n");
    }

    pub fn finish(self) -> String {
        self.0 + "</svg>\n"
    }
}
