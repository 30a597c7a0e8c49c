//! Drawing a picture.
//!
//! A vertex stands as high as it is far from the ground, above the middle of the branches that a
//! breadth-first search hangs on it. Edges outside that tree are bent, so that they hide nothing,
//! and loops go into the gaps that the other edges leave round their vertex.

use std::f64::consts::{FRAC_PI_2, TAU};

use rustc_hash::FxHashMap;

use super::blocks::Graph;
use super::picture::{Colour, GROUND, Picture};
use crate::partizan::svg::{BLUE, GREEN, INK, RED, Svg};

/// The distance between neighbouring branches, and between levels.
const GAP: f64 = 80.0;
/// The most vertices that are given their names.
const MAX_NAMED: usize = 500;
/// The most that a loop opens to each side of its direction, in radians.
const PETAL_SPREAD: f64 = 0.6;
const HIGHLIGHT: &str = "#ffe27a";

type Point = (f64, f64);

/// A cubic curve: its start, two control points, and its end. `y` grows upwards from the ground.
type Curve = [Point; 4];

struct Layout {
    /// The vertices that reach the ground, the lowest first.
    order: Vec<u32>,
    places: Vec<Point>,
    /// The edge that each vertex was reached by.
    stems: Vec<Option<u32>>,
    width: f64,
}

impl Layout {
    fn new(graph: &Graph) -> Self {
        let mut stems = vec![None; graph.vertex_count()];
        let mut order = vec![GROUND.1];
        let mut next = 0;
        while let Some(&vertex) = order.get(next) {
            next += 1;
            for &edge in graph.edges_at(vertex) {
                let end = graph.links[edge as usize].other_end(vertex);
                if end != GROUND.1 && stems[end as usize].is_none() {
                    stems[end as usize] = Some(edge);
                    order.push(end);
                }
            }
        }
        let parent = |vertex: u32| {
            stems[vertex as usize].map_or(0, |edge| graph.links[edge as usize].other_end(vertex))
                as usize
        };
        let mut widths = vec![0.0; stems.len()];
        for &vertex in order[1..].iter().rev() {
            widths[vertex as usize] = GAP.max(widths[vertex as usize]);
            widths[parent(vertex)] += widths[vertex as usize];
        }
        let (mut places, mut free) = (vec![(0.0, 0.0); stems.len()], vec![0.0; stems.len()]);
        for &vertex in &order[1..] {
            let (below, vertex) = (parent(vertex), vertex as usize);
            free[vertex] = free[below];
            free[below] += widths[vertex];
            places[vertex] = (free[vertex] + widths[vertex] / 2.0, places[below].1 + GAP);
        }
        Self { order, places, stems, width: widths[0] }
    }

    /// The curve of each edge that reaches the ground.
    fn curves(&self, graph: &Graph) -> Vec<(usize, Curve)> {
        let mut drawn = FxHashMap::<[u32; 2], u32>::default();
        let (mut curves, mut loops) = (Vec::new(), FxHashMap::<u32, Vec<usize>>::default());
        for (edge, link) in graph.links.iter().enumerate() {
            let [low, high] = [link.ends[0].min(link.ends[1]), link.ends[0].max(link.ends[1])];
            if high != GROUND.1 && self.stems[high as usize].is_none() {
                continue;
            }
            if low == high && high != GROUND.1 {
                loops.entry(high).or_default().push(edge);
                continue;
            }
            // How many edges with these ends have come before. The first may be a stem.
            let count = drawn.entry([low, high]).or_default();
            let before = f64::from(std::mem::replace(count, *count + 1));
            let (from, to) = (self.places[low as usize], self.places[high as usize]);
            let side = if before % 2.0 == 0.0 { 1.0 } else { -1.0 };
            let spread = side * (before / 2.0).ceil();
            let is_stem = |end: u32| {
                self.stems[end as usize].is_some_and(|stem| {
                    graph.links[stem as usize].other_end(end) == low ^ high ^ end
                })
            };
            curves.push((
                edge,
                match (low, high) {
                    (0, 0) => {
                        let foot = (self.width + (before + 0.5) * GAP * 0.6, 0.0);
                        petal(foot, FRAC_PI_2, PETAL_SPREAD, GAP)
                    }
                    (0, _) => bent((to.0 + 30.0 * spread / (1.0 + before / 8.0), 0.0), to, 0.0),
                    _ if is_stem(low) || is_stem(high) => bent(from, to, 20.0 * spread),
                    _ => {
                        let (left, right) = if from.0 < to.0 { (from, to) } else { (to, from) };
                        let clearance = (0.15 * (right.0 - left.0)).min(GAP * 0.6);
                        bent(left, right, clearance + 16.0 * before)
                    }
                },
            ));
        }
        let mut petals = Vec::new();
        for (vertex, edges) in loops {
            let at = self.places[vertex as usize];
            let others = graph.edges_at(vertex).iter().filter_map(|&edge| {
                let place = curves.binary_search_by_key(&(edge as usize), |curve| curve.0).ok()?;
                let [start, first, second, _] = curves[place].1;
                let (x, y) = if start == at { first } else { second };
                Some((y - at.1).atan2(x - at.0))
            });
            petals.extend(edges.iter().copied().zip(flower(at, others.collect(), edges.len())));
        }
        curves.extend(petals);
        curves.sort_unstable_by_key(|curve| curve.0);
        curves
    }
}

/// `count` loops at a vertex, clear of each other and of the edges that leave in the `taken`
/// directions. Each gap between those edges gets a share of the loops by its width.
fn flower(at: Point, mut taken: Vec<f64>, count: usize) -> Vec<Curve> {
    taken.sort_unstable_by(f64::total_cmp);
    let first = taken.first().copied().unwrap_or_default();
    taken.push(first + TAU);
    let loops_before = |angle: f64| ((angle - first) / TAU * count as f64).round() as usize;
    let mut petals = Vec::new();
    for gap in taken.windows(2) {
        let share = loops_before(gap[1]) - loops_before(gap[0]);
        let step = (gap[1] - gap[0]) / (share + 1) as f64;
        let spread = PETAL_SPREAD.min(step / 2.0);
        petals.extend((1..=share).map(|k| petal(at, gap[0] + step * k as f64, spread, 0.65 * GAP)));
    }
    petals
}

/// A curve that bulges to the left of the straight line by about `bulge`.
fn bent(from: Point, to: Point, bulge: f64) -> Curve {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let aside = bulge / dx.hypot(dy);
    let control = |t: f64| (from.0 + t * dx - aside * dy, from.1 + t * dy + aside * dx);
    [from, control(0.25), control(0.75), to]
}

/// A loop that points `angle` radians anticlockwise from the right, and opens `spread` to each side.
fn petal(at: Point, angle: f64, spread: f64, size: f64) -> Curve {
    let control = |angle: f64| (at.0 + size * angle.cos(), at.1 + size * angle.sin());
    [at, control(angle - spread), control(angle + spread), at]
}

impl Picture {
    /// About the most memory that [`Picture::to_svg`] takes.
    pub(crate) fn drawing_bytes(&self) -> u64 {
        320 * self.links.len() as u64 + 130 * self.names.len() as u64
    }

    /// The part that reaches the ground as an SVG document, under the lines of a `caption`, with
    /// the edges numbered in `marked` highlighted.
    pub fn to_svg(&self, caption: &[&str], marked: &[usize]) -> String {
        let graph = Graph::new(self);
        let layout = Layout::new(&graph);
        let curves = layout.curves(&graph);
        let points = || curves.iter().flat_map(|(_, curve)| curve);
        let left = points().fold(0.0, |least: f64, point| least.min(point.0));
        let right = points().fold(layout.width, |most, point| most.max(point.0));
        let top = points().fold(0.0, |most: f64, point| most.max(point.1));
        let width = (right - left + GAP).max(360.0);
        let ground = top + 40.0 + 20.0 * caption.len() as f64;
        let on_page = |(x, y): Point| (x + (width - left - right) / 2.0, ground - y);

        let mut svg = Svg::new(width, ground + 30.0);
        for (index, line) in caption.iter().enumerate() {
            svg.text((width / 2.0, 24.0 + 20.0 * index as f64), "middle", line);
        }
        let path = |curve: &Curve| {
            let [a, b, c, d] = curve.map(on_page).map(|(x, y)| format!("{x:.1} {y:.1}"));
            format!("M{a} C{b} {c} {d}")
        };
        for edge in marked {
            if let Ok(place) = curves.binary_search_by_key(edge, |curve| curve.0) {
                svg.path("marked", HIGHLIGHT, 13.0, &path(&curves[place].1));
            }
        }
        for (edge, curve) in &curves {
            let (class, colour) = match self.links[*edge].colour {
                Colour::Blue => ("blue", BLUE),
                Colour::Red => ("red", RED),
                Colour::Green => ("green", GREEN),
            };
            svg.path(class, colour, 4.0, &path(curve));
        }
        svg.line("ground", INK, 3.0, &[(12.0, ground), (width - 12.0, ground)]);
        for &vertex in &layout.order[1..] {
            let (x, y) = on_page(layout.places[vertex as usize]);
            svg.dot((x, y));
            if layout.order.len() <= MAX_NAMED {
                svg.text((x + 10.0, y + 15.0), "start", &self.names[vertex as usize]);
            }
        }
        svg.finish()
    }
}
