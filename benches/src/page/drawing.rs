//! The few shapes that charts are made of, as SVG.

use super::escaped;

pub const WIDTH: f64 = 800.0;
const ABOUT_TICKS: f64 = 5.0;

#[derive(Default)]
pub struct Drawing(String);

impl Drawing {
    /// `tip` shows under the pointer.
    pub fn block(&mut self, across: [f64; 2], down: [f64; 2], color: &str, tip: &str) {
        let [(x, width), (y, height)] = [across, down].map(|[from, to]| (from.min(to), (to - from).abs()));
        self.0 += &format!(r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{color}">"#);
        self.0 += &format!("<title>{}</title></rect>\n", escaped(tip));
    }

    pub fn line(&mut self, [x1, x2]: [f64; 2], [y1, y2]: [f64; 2], color: &str) {
        self.0 += &format!("<path d=\"M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}\" stroke=\"{color}\"/>\n");
    }

    /// `anchor` is `start`, `middle` or `end`.
    pub fn text(&mut self, [x, y]: [f64; 2], anchor: &str, text: &str) {
        self.0 += &format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{}</text>\n", escaped(text));
    }

    pub fn finish(self, height: f64) -> String {
        format!("<svg viewBox=\"0 0 {WIDTH} {height}\" role=\"img\">\n{}</svg>\n", self.0)
    }
}

/// Maps values to places, between round numbers.
pub struct Scale {
    step: f64,
    /// The ends, in steps.
    steps: [i32; 2],
    pub places: [f64; 2],
}

impl Scale {
    /// It takes in 0 and all of `values`.
    pub fn new(values: impl IntoIterator<Item = f64>, places: [f64; 2]) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let [low, high] = finite.fold([0.0_f64, 1e-3], |[low, high], value| [low.min(value), high.max(value)]);
        let rough = (high - low) / ABOUT_TICKS;
        let decade = 10_f64.powf(rough.log10().floor());
        let step = decade * [1.0, 2.0, 5.0].into_iter().find(|factor| factor * decade >= rough).unwrap_or(10.0);
        Self { step, steps: [(low / step).floor() as i32, (high / step).ceil() as i32], places }
    }

    /// Values past an end stay at that end.
    pub fn place(&self, value: f64) -> f64 {
        let ([low, high], [from, to]) = (self.steps.map(f64::from), self.places);
        from + (to - from) * ((value / self.step - low) / (high - low)).clamp(0.0, 1.0)
    }

    /// Each round number's place and label.
    pub fn ticks(&self, unit: &str) -> impl Iterator<Item = (f64, String)> {
        let decimals = (-self.step.log10()).ceil().max(0.0) as usize;
        let values = (self.steps[0]..=self.steps[1]).map(|steps| f64::from(steps) * self.step);
        values.map(move |value| (self.place(value), format!("{value:.decimals$}{unit}")))
    }
}
