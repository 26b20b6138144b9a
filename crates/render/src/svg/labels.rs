//! Finds room for names, clear of the figures and of each other. One with no room is left out.

use super::style::{BOLD_WIDTH, INK, PAPER, SERIF, shortened, text_width};
use super::xml::{Element, element, group, line};
use crate::geometry::{Outline, Rect, Xy, spread_along, xy};

const WIDEST: f64 = 260.0;
/// Keeps two labels from reading as one.
const ELBOW_ROOM: Xy = xy(12.0, 0.0);
/// How far from its subject a label may stand, nearest first.
const GAPS: [f64; 6] = [2.0, 9.0, 18.0, 30.0, 45.0, 64.0];
/// Beyond this gap a line leads from the label to its subject.
const PLAINLY_BESIDE: f64 = 5.0;
/// Below, above, to the sides, then between those.
const BEARINGS: [f64; 12] =
    [180.0, 0.0, 90.0, 270.0, 150.0, 210.0, 30.0, 330.0, 120.0, 240.0, 60.0, 300.0];

#[derive(Clone, Copy)]
pub struct Lettering {
    size: f64,
    colour: &'static str,
    is_place: bool,
}

impl Lettering {
    pub fn place(size: f64, colour: &'static str) -> Self {
        Self { size, colour, is_place: true }
    }

    pub fn unit(colour: &'static str) -> Self {
        Self { size: 10.5, colour, is_place: false }
    }
}

/// Words set in one or two lines, across the page or up it.
struct Setting {
    lines: Vec<String>,
    lettering: Lettering,
    is_upright: bool,
}

impl Setting {
    fn new(lines: &[&str], lettering: Lettering) -> Self {
        let lines = lines.iter().map(|words| shortened(words, lettering.size, WIDEST)).collect();
        Self { lines, lettering, is_upright: false }
    }

    /// Broken at the space nearest to the middle.
    fn in_two_lines(words: &str, lettering: Lettering) -> Option<Self> {
        let spaces = words.match_indices(' ').map(|(index, _)| index);
        let (first, second) = words.split_at(spaces.min_by_key(|at| at.abs_diff(words.len() / 2))?);
        Some(Self::new(&[first, second.trim_start()], lettering))
    }

    fn size(&self) -> Xy {
        let Lettering { size, is_place, .. } = self.lettering;
        let widest = self.lines.iter().map(|words| text_width(words, size)).fold(0.0, f64::max);
        let long = widest * if is_place { 1.0 } else { BOLD_WIDTH } + 3.0;
        let short = size * 1.1 * self.lines.len() as f64 + 1.0;
        if self.is_upright { xy(short, long) } else { xy(long, short) }
    }

    fn draw(&self, centre: Xy) -> Element {
        let Lettering { size, colour, is_place } = self.lettering;
        let top = 0.33 - 0.55 * (self.lines.len() as f64 - 1.0);
        let rows = self.lines.iter().enumerate().map(|(row, words)| {
            element("text").number("y", size * (top + 1.1 * row as f64)).words(words)
        });
        let turn = if self.is_upright { "rotate(-90)" } else { "" };
        let label = group().set("transform", &format!("translate({centre}){turn}"));
        let label = label.number("font-size", size).fill(colour).children(rows);
        match is_place {
            true => label.set("font-family", SERIF).set("font-style", "italic"),
            false => label.bold(),
        }
    }
}

pub struct Labeller {
    map: Rect,
    /// Figures and labels, which must never be covered.
    taken: Vec<Rect>,
    /// Points along walls and the like, which are covered only if nothing else will do.
    lines: Vec<Xy>,
    labels: Vec<Element>,
    leaders: Vec<Element>,
}

impl Labeller {
    pub fn new(map: Rect) -> Self {
        Self { map, taken: Vec::new(), lines: Vec::new(), labels: Vec::new(), leaders: Vec::new() }
    }

    pub fn keep_clear(&mut self, centre: Xy, radius: f64) {
        self.taken.push(Rect::around(centre, xy(2.0, 2.0) * radius));
    }

    pub fn avoid_line(&mut self, corners: &[Xy]) {
        self.lines.extend(spread_along(corners, 8.0));
    }

    /// Names a place from inside it if there is room, and otherwise from beside it.
    pub fn name_place(&mut self, words: &str, lettering: Lettering, outline: &Outline) {
        let (bounds, middle) = (outline.bounds(), outline.middle());
        let mut settings = vec![Setting::new(&[words], lettering)];
        settings.extend(Setting::in_two_lines(words, lettering));
        if bounds.size().y > 2.0 * bounds.size().x {
            settings.push(Setting { is_upright: true, ..Setting::new(&[words], lettering) });
        }
        let spots = spots_in(bounds);
        for setting in settings.iter().filter(|_| !outline.is_line()) {
            let mut areas = spots.iter().map(|&spot| Rect::around(spot, setting.size()));
            let is_inside = |area: Rect| area.corners().into_iter().all(|at| outline.contains(at));
            if let Some(area) = areas.find(|&area| is_inside(area) && self.is_clear(area)) {
                return self.write(setting, area);
            }
        }
        // Beside a large or straggling place, a label would seem to name something else.
        let is_compact = !outline.is_line() && bounds.size().x.max(bounds.size().y) < 180.0;
        let subject = if is_compact { bounds } else { Rect::around(middle, xy(8.0, 8.0)) };
        self.name_beside(words, lettering, subject);
    }

    /// Writes at a spot if it is free, and otherwise near it.
    pub fn name_at(&mut self, words: &str, lettering: Lettering, spot: Xy) {
        let setting = Setting::new(&[words], lettering);
        let nudged = [0.0, 0.5, 1.0].map(|lines| spot - xy(0.0, lines * lettering.size));
        let areas = nudged.map(|centre| Rect::around(centre, setting.size()));
        match areas.into_iter().find(|&area| self.is_free(area)) {
            Some(area) => self.write(&setting, area),
            None => self.name_beside(words, lettering, Rect::around(spot, Xy::default())),
        }
    }

    pub fn name_beside(&mut self, words: &str, lettering: Lettering, subject: Rect) {
        let setting = Setting::new(&[words], lettering);
        let size = setting.size();
        let mut choices = Vec::new();
        for gap in GAPS {
            let reach = (subject.size() + size) * 0.5 + xy(gap, gap);
            for way in BEARINGS.map(Xy::heading) {
                // Stretched from a circle to a square, so that the label clears the corners.
                let way = way * (1.0 / way.x.abs().max(way.y.abs()));
                let centre = subject.centre() + xy(way.x * reach.x, way.y * reach.y);
                choices.push((gap, Rect::around(centre, size)));
            }
        }
        choices.retain(|&(_, area)| self.is_free(area));
        let leader_to = |area: Rect| {
            let start = area.nearest_to(subject.centre());
            [start, subject.nearest_to(start)]
        };
        // The first of the least untidy is also the nearest.
        let untidiness = |&(gap, area): &(f64, Rect)| {
            let crossings = if gap > PLAINLY_BESIDE { self.crossings(leader_to(area)) } else { 0 };
            2 * crossings + usize::from(!self.is_clear(area))
        };
        let Some((gap, area)) = choices.into_iter().min_by_key(untidiness) else { return };
        if gap > PLAINLY_BESIDE {
            let leader = leader_to(area);
            self.leaders.push(line(&leader));
            self.avoid_line(&leader);
        }
        self.write(&setting, area);
    }

    pub fn finish(self) -> Element {
        let halos =
            group().stroke(PAPER, 2.6).number("opacity", 0.8).children(self.leaders.clone());
        let leaders = group().stroke(INK, 0.9).children(self.leaders);
        let haloed = group().centred().stroke(PAPER, 3.0).number("stroke-opacity", 0.85);
        group().rows([halos, leaders, haloed.set("paint-order", "stroke").rows(self.labels)])
    }

    fn is_free(&self, area: Rect) -> bool {
        self.map.contains(area.low)
            && self.map.contains(area.high)
            && !self.taken.iter().any(|taken| taken.overlaps(area))
    }

    fn is_clear(&self, area: Rect) -> bool {
        self.is_free(area) && !self.lines.iter().any(|&point| area.contains(point))
    }

    /// How many figures and labels a leading line would run over.
    fn crossings(&self, leader: [Xy; 2]) -> usize {
        let points: Vec<Xy> = spread_along(&leader, 5.0).collect();
        self.taken.iter().filter(|taken| points.iter().any(|&point| taken.contains(point))).count()
    }

    fn write(&mut self, setting: &Setting, area: Rect) {
        self.taken.push(Rect::around(area.centre(), area.size() + ELBOW_ROOM));
        self.labels.push(setting.draw(area.centre()));
    }
}

/// A lattice over the bounds, from the middle outwards.
fn spots_in(bounds: Rect) -> Vec<Xy> {
    const EACH_WAY: i32 = 9;
    let step = bounds.size() * (0.5 / f64::from(EACH_WAY + 1));
    let steps = || (-EACH_WAY..=EACH_WAY).rev().map(f64::from);
    let mut offsets: Vec<Xy> = steps()
        .flat_map(|down| steps().map(move |east| xy(east * step.x, down * step.y)))
        .collect();
    offsets.sort_by(|a, b| a.length().total_cmp(&b.length()));
    offsets.into_iter().map(|offset| bounds.centre() + offset).collect()
}
